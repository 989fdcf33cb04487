"""Train and score the bundled key element model: python -m pipelines.train_elements DATA [--score-only]"""

import argparse
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch.nn import functional

from giant.cli.output import print_scores
from giant.events import elements
from giant.events.elements import ElementNetwork, Word, find_elements, in_batches, load_network
from giant.events.naming import opening
from giant.learning.graphs import graph_device
from giant.learning.training import fit
from giant.learning.weights import BUNDLED, save_weights
from giant.phrases.occurrences import WORDS
from giant.text.analysis import Analyzer
from giant.text.analyzers import load_analyzer
from giant.text.normalize import is_chinese, normalize
from giant.text.words import split_words
from pipelines.phrase_data import labelled_groups

BATCH, EPOCHS, WORD_BATCHES = 32, 7, 4
# DuEE's roles for places, and for amounts. All others but the time are taken as entities.
_PLACES = ("地点", "震中")
_AMOUNTS = re.compile("人数|金额|价格|年龄|幅度|时长|轮次|刑期|震级|深度")


def duee_events(data: Path) -> pd.DataFrame:
    """The sentences that have one event and are as short as a headline. Even rows are for training."""
    rows = []
    for sentence in pd.read_json(data / "news" / "zh_event_elements.jsonl.gz", lines=True).itertuples():
        event, *others = sentence.event_list
        if not others and len(split_words(normalize(sentence.text))) <= WORDS:
            roles = [(each["role"], each["argument"]) for each in event["arguments"]]
            named = [
                text for role, text in roles if role not in (*_PLACES, "时间") and not _AMOUNTS.search(role)
            ]
            location = next((text for role, text in roles if role in _PLACES), "")
            when = next((text for role, text in roles if role == "时间"), "")
            rows.append((sentence.text, [sentence.text], named, event["trigger"], location, when))
    return pd.DataFrame(rows, columns=["phrase", "titles", *elements.COLUMNS])


def _letters(text: str) -> str:
    return "".join(split_words(normalize(text)))


def word_labels(words: list[Word], entities: list[str], trigger: str, location: str) -> list[int]:
    """A word takes the label of an element that covers at least half of it."""
    text, lengths = "".join(word.text for word in words), np.array([len(word.text) for word in words])
    ends, labels = lengths.cumsum(), np.full(len(words), elements.OTHER)
    kinds = [elements.ENTITY] * len(entities) + [elements.LOCATION, elements.TRIGGER]
    for element, label in zip(map(_letters, [*entities, location, trigger]), kinds, strict=True):
        starts = [found.start() for found in re.finditer(re.escape(element), text)] if element else []
        if starts:
            start = min(starts, key=lambda start: start not in ends - lengths)
            shared = np.minimum(ends, start + len(element)) - np.maximum(ends - lengths, start)
            covered = np.flatnonzero((2 * shared >= lengths) | (shared == len(element)))
            labels[covered] = elements.MORE if label == elements.ENTITY else label
            labels[covered[:1]] = label
    return labels.tolist()


def variants(events: pd.DataFrame) -> pd.DataFrame:
    """Each event again with one headline, as most of a stream have; and with a headline for its phrase."""
    rows = []
    for event in events[events.titles.map(len) > 1].to_dict("records"):
        wanted = [*map(_letters, [*event["entities"], event["trigger"], event["location"]])]
        whole = [text for text in map(opening, event["titles"]) if all(w in _letters(text) for w in wanted)]
        rows.append(event | {"titles": event["titles"][:1]})
        rows += [event | {"phrase": text, "titles": [text]} for text in whole[:1]]
    return pd.DataFrame(rows)


def train(events: pd.DataFrame, analyzer: Analyzer) -> ElementNetwork:
    events = pd.concat([events, variants(events)])
    english = events[~events.phrase.map(is_chinese)]  # a sixth of the labels, so they are taught twice
    events = pd.concat([events, english]).sample(frac=1, random_state=0)
    gold = events[["entities", "trigger", "location"]].to_numpy()
    lessons = []
    for phrases in in_batches(events, analyzer, BATCH):
        pairs = zip(phrases.rows, phrases.words, strict=True)
        labels = [label for row, words in pairs for label in word_labels(words, *gold[row])]
        lessons.append((phrases, torch.tensor(labels, device=graph_device())))
    torch.manual_seed(0)
    network = ElementNetwork()
    network.rgcn.words.admit_frequent([phrases.inputs.keys for phrases, _ in lessons], WORD_BATCHES)
    network.to(graph_device())
    fit(
        network,
        lessons,
        lambda lesson: functional.cross_entropy(network(lesson[0]), lesson[1], label_smoothing=0.05),
        epochs=EPOCHS,
        rate=6e-3,
        decay=0.1,
    )
    return network


def _f1(ours: pd.Series, gold: pd.Series) -> float:
    """Over the characters (Chinese) or words (English) of all events together."""

    def bag(value: str | list[str]) -> Counter[str]:
        words = split_words(normalize(value if isinstance(value, str) else " ".join(value)))
        return Counter(
            part for word in words for part in (word if is_chinese(word) else [word.removesuffix("'s")])
        )

    pairs = list(zip(map(bag, ours), map(bag, gold), strict=True))
    return round(2 * sum((a & b).total() for a, b in pairs) / sum((a + b).total() for a, b in pairs), 3)


def score(gold: pd.DataFrame, analyzer: Analyzer, network: ElementNetwork) -> dict[str, float | None]:
    ours = find_elements(gold[["phrase", "titles"]], analyzer, network)
    exact = (ours.trigger.map(_letters) == gold.trigger.map(_letters)).mean()
    scores = {
        f"{name}_F1": _f1(ours[name], gold[name]) if name in gold else None for name in elements.COLUMNS
    }
    return {"events": len(gold), "exact_trigger": round(exact, 3), **scores}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, default=BUNDLED / "elements")
    parser.add_argument("--score-only", action="store_true")
    options = parser.parse_args()
    analyzer, duee = load_analyzer(), duee_events(options.data)
    if not options.score_only:
        groups = labelled_groups(options.data)
        groups = groups[groups.kind.eq("event") & groups.trigger.fillna("").ne("")].fillna({"location": ""})
        events = pd.concat([groups, duee[::2].assign(source="duee")])
        print(events.source.value_counts().to_string())
        arrays = {name: tensor.cpu() for name, tensor in train(events, analyzer).state_dict().items()}
        save_weights(options.out, arrays, {"model": "elements"})
    tests = {"zh_event_elements, odd rows": duee[1::2]}
    for name in ("zh_events_test", "en_events_test"):
        tests[name] = pd.read_json(options.data / "phrases" / f"{name}.jsonl", lines=True).query(
            "kind == 'event'"
        )
    print_scores({name: score(gold, analyzer, load_network(options.out)) for name, gold in tests.items()})


if __name__ == "__main__":
    main()
