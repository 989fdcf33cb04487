"""Key elements: the miner's R-GCN labels an event's words as entity, trigger, location or other."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import nn

from giant.learning.embedding import restore
from giant.learning.graphs import graph_device
from giant.learning.weights import BUNDLED, load_weights
from giant.learning.workers import in_parallel
from giant.phrases.context import Context
from giant.phrases.corpus import analyse
from giant.phrases.counts import Counts
from giant.phrases.lexicon import load_lexicon
from giant.phrases.miner import BATCH, Batch
from giant.phrases.occurrences import LEAD
from giant.phrases.patterns import Patterns, Wording
from giant.phrases.rgcn import RGCN, WIDTH
from giant.phrases.spelling import Speller
from giant.text.analysis import Analyzer
from giant.text.normalize import normalize
from giant.text.stopwords import STOP_WORDS

# MORE continues an entity, so that two names side by side stay two.
OTHER, ENTITY, MORE, TRIGGER, LOCATION = LABELS = range(5)
COLUMNS = ["entities", "trigger", "location", "when"]

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?"
_WHEN = re.compile(
    r"(?:(?:19|20)\d\d年|[今去明]年)?(?:1?\d|[本上下])月(?:份|[1-3]?\d[日号])?|(?:19|20)\d\d年|(?<!\d)[1-3]?\d日"
    r"|[今昨明][天日晚]|[今去明]年|近日|日前"
    rf"|\b(?:{_MONTH}\.? [1-3]?\d(?:, \d{{4}})?|(?:mon|tues|wednes|thurs|fri|satur|sun)day|yesterday|tonight"
    rf"|(?<=\bin )(?:{_MONTH}|(?:19|20)\d\d))\b"
)


class Word(NamedTuple):
    gap: str  # what stands before it
    text: str


class Phrases:
    """A batch of interaction graphs, each with an event's phrase as its query."""

    def __init__(self, batch: Batch) -> None:
        graph, self.inputs = batch.graph, batch.inputs
        found, gaps = graph.found, graph.corpus.tokens.separators
        lead = np.flatnonzero(found.role == LEAD)
        self.rows, self.nodes = graph.groups, torch.as_tensor(graph.node[lead], device=graph_device())
        self.starts = np.searchsorted(found.group[lead], np.arange(len(self.rows) + 1)).tolist()
        words = [Word(gaps[found.gap[n]], graph.words[found.word[n]]) for n in lead.tolist()]
        self.words = [words[start:end] for start, end in pairwise(self.starts)]


class ElementNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.rgcn, self.head = RGCN(), nn.Linear(WIDTH, len(LABELS))

    def forward(self, phrases: Phrases) -> torch.Tensor:
        return self.head(self.rgcn(phrases.inputs).states[phrases.nodes])


@cache
def load_network(folder: Path = BUNDLED / "elements") -> ElementNetwork:
    network = ElementNetwork()
    restore(network, load_weights(folder, "elements")[0])
    return network.to(graph_device()).eval()


def in_batches(events: pd.DataFrame, analyzer: Analyzer, size: int) -> Iterator[Phrases]:
    """Read against no counts of a log, so that an event's elements do not depend on the other events."""
    groups = pd.DataFrame({"queries": [[phrase] for phrase in events.phrase], "titles": list(events.titles)})
    corpus = analyse(groups, analyzer, Wording((), ()))
    context = Context(Patterns(()), Counts(), load_lexicon(), Speller(load_lexicon(), Counts()))
    rows = np.flatnonzero(corpus.tokens.lengths[corpus.leads])
    for start in range(0, len(rows), size):
        yield Phrases(Batch.of(corpus, rows[start : start + size], context))


def _runs(words: Sequence[Word], labels: np.ndarray, first: int, more: int) -> dict[range, str]:
    """The stretches of words with these labels, as they are written. A comma or a colon ends one."""
    runs: list[list[int]] = []
    for n, label in enumerate(labels.tolist()):
        if label == more and runs and runs[-1][-1] == n - 1 and words[n].gap.strip() in ("", "-", ".", "·"):
            runs[-1].append(n)
        elif label in (first, more):
            runs.append([n])
    for run in runs if first == ENTITY else ():
        while run and words[run[-1]].text in STOP_WORDS:
            run.pop()
    return {
        range(run[0], run[-1] + 1): words[run[0]].text + "".join("".join(words[n]) for n in run[1:])
        for run in runs
        if run
    }


def _decode(words: Sequence[Word], chances: np.ndarray) -> dict[str, Any]:
    """Every event has one trigger, around its likeliest word, and at most one location."""
    pooled = chances.copy()
    pooled[:, [ENTITY, MORE]] += chances[:, [ENTITY, MORE]].min(1, keepdims=True)
    labels, verb = pooled.argmax(1), int(chances[:, TRIGGER].argmax())
    labels[verb] = TRIGGER
    entities = [name.removesuffix("'s") for name in _runs(words, labels, ENTITY, MORE).values()]
    places = _runs(words, labels, LOCATION, LOCATION)
    place = max(places, key=lambda run: chances[run, LOCATION].max(), default=None)
    return {
        "entities": list(dict.fromkeys(entities)),
        "trigger": next(text for run, text in _runs(words, labels, TRIGGER, TRIGGER).items() if verb in run),
        "location": places[place].removesuffix("'s") if place else "",
    }


def find_elements(events: pd.DataFrame, analyzer: Analyzer, network: nn.Module | None = None) -> pd.DataFrame:
    """For each row of phrase and titles: entities, trigger, location, and `when` if a text says."""
    network = network or load_network()
    found: list[dict[str, Any]] = [
        {"entities": [], "trigger": "", "location": ""} for _ in range(len(events))
    ]
    batches = list(in_batches(events, analyzer, BATCH))
    read = torch.inference_mode()(lambda phrases: network(phrases).softmax(1).cpu().numpy())
    for phrases, chances in zip(batches, in_parallel(read, batches, "key elements"), strict=True):
        for row, words, (start, end) in zip(
            phrases.rows, phrases.words, pairwise(phrases.starts), strict=True
        ):
            found[row] = _decode(words, chances[start:end])
    for elements, phrase, titles in zip(found, events.phrase, events.titles, strict=True):
        when = _WHEN.search(normalize(" | ".join([phrase, *titles[:1]])))
        elements["when"] = when[0] if when else ""
    return pd.DataFrame(found, events.index, COLUMNS)
