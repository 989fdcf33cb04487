"""Train the built-in tagger-parser, then score it.

python -m pipelines.train_parser DATA --teacher PYTHON_WITH_SPACY
"""

import argparse
import json
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from giant.learning.training import fit
from giant.learning.weights import BUNDLED, save_weights
from giant.text.analysis import Analyzer
from giant.text.parser import MODEL, Batches, BuiltInAnalyzer
from giant.text.parser_features import WORD_FEATURES, gap_features, word_features
from giant.text.parser_network import REACH, Batch, ParserNetwork
from giant.text.trees import as_syntax
from giant.text.words import Tokens, tokenize
from pipelines.parser_logs import log_lessons
from pipelines.parser_treebanks import Lesson, noun_phrases, read_treebank

FEATURES = 39_000  # with the layers, just under 3 MB
BATCH_TOKENS = 1500
IGNORED = -100
# How often each feature of a word is hidden, so that the network learns to read unknown words.
_HIDDEN = torch.tensor([0.35] + [0.2] * (WORD_FEATURES - 3) + [0.0] * 4)

Example = tuple[Batch, torch.Tensor, torch.Tensor, torch.Tensor]  # with tags, steps to heads and relations


def commonest_features(tokens: Tokens, limit: int) -> np.ndarray:
    words, gaps = word_features(tokens.vocabulary), gap_features(tokens.separators)
    features, counts = np.unique(np.hstack([words[tokens.words], gaps[tokens.gaps]]), return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:limit]
    return np.sort(features[commonest[counts[commonest] > 1]])


def _loss(network: ParserNetwork, example: Example) -> torch.Tensor:
    batch, tags, steps, relations = example
    batch = replace(batch, features=batch.features * (torch.rand(batch.features.shape) >= _HIDDEN))
    vectors, near = network(batch), steps.abs() <= REACH
    relation_scores = network.relation_scores(vectors, torch.arange(len(steps)) + steps * near)
    return (
        functional.cross_entropy(network.tag(vectors), tags)
        + functional.cross_entropy(network.arc_scores(vectors, batch), (steps + REACH).where(near, IGNORED))
        + functional.cross_entropy(relation_scores, relations.where(near, IGNORED)) / 2
    )


def train(lessons: Sequence[Lesson], out: Path, epochs: int) -> None:
    torch.manual_seed(0)
    lessons = [lessons[place] for place in np.random.default_rng(0).permutation(len(lessons))]
    tokens, gold = tokenize([lesson.text for lesson in lessons]), as_syntax(lesson.arcs for lesson in lessons)
    known = commonest_features(tokens, FEATURES)
    answers = (gold.tags, np.where(gold.heads < 0, 0, gold.heads - tokens.positions), gold.relations)
    tags, steps, relations = map(torch.from_numpy, answers)
    batches = Batches(tokens, known, BATCH_TOKENS)
    examples = [(batches.batch(at), tags[at], steps[at], relations[at]) for at in batches.stretches]
    network = ParserNetwork(len(known))
    fit(network, examples, lambda example: _loss(network, example), epochs=epochs, rate=8e-3, decay=0.2)
    save_weights(out, {**network.state_dict(), "known": known}, {"model": MODEL})


def score(analyzer: Analyzer, lessons: Sequence[Lesson]) -> dict[str, float]:
    """The shares of words with the right tag, head, and head and relation, and of roots found."""
    ours = analyzer.parse(tokenize([lesson.text for lesson in lessons]))
    gold = as_syntax(lesson.arcs for lesson in lessons)
    attached = ours.heads == gold.heads
    right = {
        "tags": ours.tags == gold.tags,
        "heads": attached,
        "labelled": attached & (ours.relations == gold.relations),
        "roots": attached[gold.heads < 0],
    }
    return {"texts": len(lessons)} | {name: round(float(hits.mean()), 3) for name, hits in right.items()}


def _taught(data: Path, teacher: Path, saved: Path | None) -> dict[str, list[Lesson]]:
    if saved and saved.exists():
        return {name: [Lesson(*row) for row in rows] for name, rows in json.loads(saved.read_text()).items()}
    lessons = log_lessons(data, teacher)
    if saved:
        saved.write_text(
            json.dumps({name: [(x.text, x.arcs) for x in rows] for name, rows in lessons.items()})
        )
    return lessons


def _is_held_out(lesson: Lesson) -> bool:
    return zlib.crc32(lesson.text.encode()) % 20 == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with treebanks/, logs/ and phrases/")
    parser.add_argument(
        "--teacher", type=Path, required=True, help="a Python with spaCy and its small models"
    )
    parser.add_argument("--lessons", type=Path, help="a file that keeps the teachers' parses between runs")
    parser.add_argument("--out", type=Path, default=BUNDLED / MODEL)
    parser.add_argument("--epochs", type=int, default=16)
    parser.add_argument("--test", action="store_true", help="also score on the test treebanks")
    options = parser.parse_args()

    def treebank(name: str) -> list[Lesson]:
        return read_treebank(options.data / "treebanks" / f"{name}.conllu.gz")

    taught, english = _taught(options.data, options.teacher, options.lessons), treebank("en_ewt_train")
    phrases = {phrase.text: phrase for sentence in english for phrase in noun_phrases(sentence)}
    logs = [lesson for lessons in taught.values() for lesson in lessons if not _is_held_out(lesson)]
    train([*english, *phrases.values(), *treebank("zh_gsdsimp_dev"), *logs], options.out, options.epochs)

    sets = {name: list(filter(_is_held_out, lessons)) for name, lessons in taught.items()}
    for name in ("en_ewt_dev", *(("en_ewt_test", "zh_gsdsimp_test") if options.test else ())):
        sets[name] = treebank(name)
    analyzer = BuiltInAnalyzer(options.out)
    for name, lessons in sets.items():
        print(json.dumps({"set": name, **score(analyzer, lessons)}))


if __name__ == "__main__":
    main()
