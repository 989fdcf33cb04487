"""Every source's candidates for a batch of documents, in one table of measures."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from giant.ontology.model import ITEM_KINDS
from giant.tagging.batch import Batch
from giant.tagging.covering import Graph
from giant.tagging.matrices import Entries
from giant.tagging.meanings import commonness
from giant.tagging.memory import Memory
from giant.tagging.names import Names
from giant.tagging.sources import Measures, Source, events, examples, inference, matching, mentions, words

DEEPEST = 12


@dataclass(frozen=True)
class Candidates:
    """A row for each (document, node), sorted. A measure is named "source.measure"."""

    document: np.ndarray
    node: np.ndarray
    measures: Measures

    def take(self, rows: np.ndarray) -> "Candidates":
        return Candidates(
            self.document[rows], self.node[rows], {k: v[rows] for k, v in self.measures.items()}
        )


def make_sources(wanted: Collection[str], names: Names, memory: Memory | None) -> dict[str, Source]:
    """Those that are wanted, and for which the vocabulary or the memory has anything."""
    vocabulary = names.vocabulary
    makers: dict[str, Callable[[], Any]] = {
        "mentions": lambda: mentions.mentioned,
        "salience": lambda: mentions.salient,
        "words": lambda: words.Words(names),
        "matching": lambda: matching.Matching(names),
        "meaning": lambda: matching.Meaning(names),
        "clicks": lambda: len(vocabulary.titles) and matching.Clicks(names),
        "events": lambda: names.told.any() and events.Events(names),
        "parents": lambda: inference.Parents(names),
        "inference": lambda: inference.Inference(names),
        "mdl": lambda: inference.DescriptionLength(names),
        "centrality": lambda: inference.Centrality(names),
        "similar": lambda: memory and examples.Similar(memory),
        "linear": lambda: memory and examples.Linear(memory, names),
        "habits": lambda: memory and examples.Habits(memory, names),
    }
    return {name: source for name, make in makers.items() if name in wanted and (source := make())}


def describe_nodes(names: Names) -> Measures:
    """What makes a node a likely tag of any document, in terms that every vocabulary shares."""
    vocabulary, size = names.vocabulary, len(names.vocabulary)
    up, depth = vocabulary.isa.sign(), np.zeros(size)
    mean = sparse.diags(1 / np.maximum(up.getnnz(axis=1), 1)) @ up
    for _ in range(DEEPEST):
        depth = mean @ (depth + 1)
    terms, tokens = Entries.of(names.name_terms, np.arange(size)), names.tokens
    lengths, holders = tokens.lengths[:size], names.name_terms[:size].getnnz(axis=0)
    zipf = commonness(tokens.vocabulary)[tokens.words]
    common = Entries(tokens.texts, tokens.words, np.ones(len(zipf)), len(tokens.lengths))
    plural = np.array([text.endswith("s") for text in names.texts[:size]], bool)
    return {kind: vocabulary.kinds == kind for kind in ITEM_KINDS[1:]} | {
        "children": np.log1p(up.getnnz(axis=0)),
        "below": np.log(Graph(vocabulary).sizes),
        "parents": np.log1p(up.getnnz(axis=1)),
        "siblings": np.log1p(mean @ up.getnnz(axis=0)),
        "depth": depth / max(depth.mean(), 1),
        "words": np.log1p(lengths),
        "letters": np.log1p([len(text.encode()) for text in names.texts[:size]]),
        "names": np.log(np.bincount(names.nodes)),
        "plural": plural,
        "commonness": common.weighted(zipf)[:size] / np.maximum(lengths, 1),
        "rarest_word": common.least(zipf)[:size],
        "namesakes": np.log1p(terms.least(holders[terms.columns])),
        "titles": np.log1p(np.bincount(vocabulary.titles["node"].to_numpy(np.int64), minlength=size)),
        "queries": np.bincount(vocabulary.queries["node"].to_numpy(np.int64), minlength=size) > 0,
    }


def find_candidates(batch: Batch, sources: dict[str, Source], nodes: Measures) -> Candidates:
    clues = {name: source(batch) for name, source in sources.items()}
    proposed = sum((abs(each.proposed) for each in clues.values()), sparse.csr_matrix(batch.shape))
    document, node = (side.astype(np.int64) for side in proposed.sorted_indices().nonzero())
    measures = {f"node.{name}": column[node] for name, column in nodes.items()} | {
        "document.words": np.log1p(batch.lengths)[document],
        "document.titled": batch.tokens.lengths[::2][document] > 0,
        "document.mentions": np.log1p(batch.keys.getnnz(axis=1))[document],
    }
    for source, each in clues.items():
        found = {"on": np.ones(len(node))} | each.measure(document, node)
        measures |= {f"{source}.{name}": column for name, column in found.items()}
    return Candidates(document, node, {name: np.asarray(v, np.float32) for name, v in measures.items()})
