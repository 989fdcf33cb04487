"""Relation prediction on FewRel: CoLAKE beside the same encoder, on the same sentences, without the graph.

python -m pipelines.score_colake DATA [--split dev] [--seeds 0 1 2]

The graph holds the training sentences' triples, Wikidata's context triples and the entities' types. No edge
in it joins the two entities of a dev or test sentence, and in training a sentence's own edge is masked.
"""

import argparse
import gzip
import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from giant.cli.output import print_scores
from giant.embeddings.colake.model import Colake
from giant.embeddings.colake.sentences import Sentence, cut
from giant.embeddings.colake.training import Course, find_encoder, train_on
from giant.embeddings.graph import Graph
from giant.text.encoder import ModelFolder

SPLITS = {"train": 0.4, "dev": 0.15, "test": 0.45}
ARMS: dict[str, dict[str, Any]] = {
    "colake": {"tuning": 0.5},
    "text": {"neighbours": 0, "masked": 0},  # plain fine-tuning, with the relation's loss alone
    "masked-text": {"neighbours": 0, "tuning": 0.5},
}
RATE = 3e-4
_ENDS = ["head", "relation", "tail"]


def _json(data: Path, name: str) -> Any:
    return json.loads(gzip.decompress((data / "graphs" / f"fewrel_{name}.json.gz").read_bytes()))


def _pairs(table: pd.DataFrame) -> pd.Series:
    return pd.Series(map(frozenset, table[["head", "tail"]].to_numpy()), table.index)


def split_by_pair(examples: pd.DataFrame) -> pd.DataFrame:
    """All sentences about two entities fall into one split."""
    numbers, pairs = pd.factorize(_pairs(examples))
    drawn = np.random.default_rng(0).choice(list(SPLITS), len(pairs), p=list(SPLITS.values()))
    return examples.assign(split=drawn[numbers])


def known_edges(examples: pd.DataFrame, context: pd.DataFrame) -> pd.DataFrame:
    """The training triples, and the context but for edges between the two entities of any sentence."""
    others = context[~_pairs(context).isin(set(_pairs(examples)))]
    return pd.concat([examples.loc[examples["split"] == "train", _ENDS], others])


def read_fewrel(data: Path) -> tuple[pd.DataFrame, Graph]:
    records = [
        each | {"head": each["h"][1], "relation": relation, "tail": each["t"][1]}
        for relation, some in _json(data, "sentences").items()
        for each in some
        if each["h"][1] != each["t"][1]
    ]
    examples, types = split_by_pair(pd.DataFrame(records)), _json(data, "entity_types")
    context = pd.read_csv(data / "graphs" / "fewrel_context_triples.tsv.gz", sep="\t", names=_ENDS)
    typed = pd.DataFrame([(id, "P31", type) for id in types for type, _ in types[id]], columns=_ENDS)
    edges = known_edges(examples, pd.concat([context, typed]))
    labels = {type: label for some in types.values() for type, label in some}
    labels |= {id: label for label, id, _ in [*examples["h"], *examples["t"]]}
    ids = pd.unique(np.concatenate([list(labels), edges["head"], edges["tail"]]))
    nodes = pd.DataFrame({"id": ids, "label": [labels.get(id, "") for id in ids]})
    names = {id: name for id, (name, _) in _json(data, "relations").items()}
    examples, edges = (table.assign(relation=table["relation"].replace(names)) for table in (examples, edges))
    return examples, Graph.of(edges, nodes)


def sentences_of(examples: pd.DataFrame, graph: Graph, encoder: ModelFolder) -> list[Sentence]:
    texts, mentions, node = [], [], pd.Index(graph.nodes["id"]).get_loc
    for words, *ends in examples[["tokens", "h", "t"]].to_numpy():
        spans = [(node(id), places[0][0], places[0][-1] + 1) for _, id, places in ends]
        skipped = max(0, min(min(start for _, start, _ in spans), max(end for _, _, end in spans) - 30))
        starts = np.cumsum([0, *(len(word) + 1 for word in words[skipped:])]).tolist()
        texts.append(" ".join(words[skipped:]))
        mentions.append([(id, starts[low - skipped], starts[high - skipped] - 1) for id, low, high in spans])
    return cut(encoder.tokenizer, texts, mentions)


def hits(examples: pd.DataFrame, graph: Graph, model: Colake) -> np.ndarray:
    """Whether each sentence gets its relation, of the 16. One that is cut too short is a miss."""
    sentences = sentences_of(examples, graph, model.encoder)
    right = np.array([len(sentence.mentions) == 2 for sentence in sentences])
    sentences = [sentence for sentence in sentences if len(sentence.mentions) == 2]
    scores = model.relation_scores(graph, sentences, [[node for node, _, _ in s.mentions] for s in sentences])
    choices = np.flatnonzero(np.isin(graph.relations, examples["relation"].unique()))
    guesses = np.array(graph.relations)[choices[scores[:, choices].argmax(1)]]
    right[right.copy()] = guesses == examples["relation"].to_numpy()[right]
    return right


def trial(examples: pd.DataFrame, graph: Graph, course: Course) -> dict[str, Any]:
    encoder, splits = find_encoder(None, graph), dict(list(examples.groupby("split")))
    model = train_on(graph, sentences_of(splits.pop("train"), graph, encoder), encoder, course)
    return {split: hits(some, graph, model) for split, some in splits.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--arms", nargs="+", default=list(ARMS), choices=list(ARMS))
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1])
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--sentences", type=int, help="Train on so few; the graph stays whole.")
    parser.add_argument("--keep", type=Path, help="A folder for each run's result, to go on from later.")
    options = parser.parse_args()
    examples, graph = read_fewrel(options.data)
    if options.sentences:
        train = examples[examples["split"] == "train"]
        examples = examples.drop(train.sample(len(train) - options.sentences, random_state=0).index)
    print(examples["split"].value_counts().to_dict(), f"{len(graph.triples):,} edges")

    def run(arm: str, seed: int) -> np.ndarray:
        file = options.keep and options.keep / f"{arm}-{options.steps}-{options.sentences}-{seed}.npz"
        if file and file.exists():
            return np.load(file)[options.split]
        found = trial(examples, graph, Course(options.steps, seed, rate=RATE, pairing=0, **ARMS[arm]))
        if file:
            file.parent.mkdir(parents=True, exist_ok=True)
            np.savez(file, **found)
        return found[options.split]

    results = {arm: np.array([run(arm, seed) for seed in options.seeds]) for arm in options.arms}
    rows = {}
    for arm, found in results.items():
        behind = results[options.arms[0]].mean(0) - found.mean(0)  # sentence by sentence
        rows[arm] = {"accuracy": found.mean(), "behind_the_first": behind.mean()}
        rows[arm]["±95%"] = 1.96 * behind.std() / len(behind) ** 0.5
        rows[arm] |= dict(zip((f"seed {seed}" for seed in options.seeds), found.mean(1), strict=True))
    print_scores({arm: {key: round(value, 4) for key, value in row.items()} for arm, row in rows.items()})


if __name__ == "__main__":
    main()
