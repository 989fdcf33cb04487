"""Mining: interaction graphs, R-GCN, tours, ranker. A group's result depends only on it and the context."""

import json
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import torch

from giant.cluster import LOCAL, Workers
from giant.learning.arrays import ranks
from giant.learning.graphs import graph_device
from giant.learning.workers import in_parallel
from giant.ontology.word_graph import NO_GRAPH
from giant.phrases.context import Context
from giant.phrases.corpus import Corpus, analyse
from giant.phrases.evidence import gather_evidence
from giant.phrases.groups import KINDS
from giant.phrases.interaction import DEPENDENCY, MODIFIER, Interaction, interaction_graphs
from giant.phrases.model import PhraseModel
from giant.phrases.node_features import NodeInputs, node_inputs
from giant.phrases.patterns import Wording
from giant.phrases.proposals import Proposals, propose
from giant.phrases.scoring import loose_form
from giant.phrases.settings import PhraseSettings
from giant.phrases.spans import Spans, find_spans
from giant.phrases.surface import write_phrases
from giant.progress import gather, release_memory
from giant.text.analysis import Analyzer

BATCH = 400
PARTITION = 4 * BATCH
RUNNERS_UP = 3
UNCLEAR = 0.2  # a group whose best phrase scores less has no clear meaning
_WORDLESS = {"kind": "none", "phrase": "", "score": 1.0} | NO_GRAPH
# As Python objects, a large log's results would take twice the memory.
_COLUMNS = dict.fromkeys(("kind", "phrase", "runners_up", "words"), "str") | {"score": "float64"}
_COLUMNS |= dict.fromkeys(("probabilities", "tour", "arcs"), pd.ArrowDtype(pa.large_binary()))


@dataclass(frozen=True)
class Batch:
    graph: Interaction
    spans: Spans
    inputs: NodeInputs

    @classmethod
    def of(cls, corpus: Corpus, groups: np.ndarray, context: Context) -> "Batch":
        graph = interaction_graphs(corpus, groups, context.speller)
        spans = find_spans(graph, context.patterns)
        return cls(graph, spans, node_inputs(graph, spans, context, graph_device()))


def _packed(values: np.ndarray, starts: np.ndarray) -> list[bytes]:
    whole, ends = values.astype(np.uint8).tobytes(), starts.tolist()
    return [whole[start:end] for start, end in pairwise(ends)]


def _word_graphs(proposals: Proposals, winners: np.ndarray) -> dict[str, Any]:
    """The columns that `WordGraph` reads."""
    graph, tours = proposals.graph, proposals.nodes[winners]
    local = np.arange(len(graph)) - graph.starts[graph.group]
    source, target, kind = graph.arcs[:, np.argsort(graph.group[graph.arcs[0]], kind="stable")]
    arcs = np.column_stack([local[source], local[target], np.where(kind == MODIFIER, DEPENDENCY, kind)])
    words, starts = graph.spelt.tolist(), graph.starts.tolist()
    return {
        "words": [" ".join(words[start:end]) for start, end in pairwise(starts)],
        "probabilities": _packed(np.round(127.5 + 127.5 * np.tanh(proposals.word_logits / 2)), graph.starts),
        "tour": _packed(local[tours[tours >= 0]], np.cumsum([0, *(tours >= 0).sum(1)])),
        "arcs": _packed(arcs, 3 * np.searchsorted(graph.group[source], np.arange(len(starts)))),
    }


def _answer(kind: str, nothing: float, ranked: list[tuple[str, float]]) -> tuple[str, str, float, str]:
    """kind, phrase, score and runners-up. Other spellings of the best phrase add to its score."""
    phrase, score = ranked[0]
    key = loose_form(phrase) if len(ranked) > 1 else ""
    others = [(other, round(chance, 3)) for other, chance in ranked[1:] if loose_form(other) != key]
    score = round(min(sum(chance for _, chance in ranked) - sum(chance for _, chance in others), 1), 3)
    # An event has many right wordings, so a low score is no sign that there is none.
    if nothing > 0.5 or (score < UNCLEAR and kind != "event"):
        kind, phrase, score, others = "none", "", round(nothing, 3), [(phrase, score), *others]
    return kind, phrase, score, json.dumps(others, ensure_ascii=False) if others else "[]"


def decide(proposals: Proposals, chances: np.ndarray, kinds: np.ndarray) -> pd.DataFrame:
    """Each group's likeliest kind and phrase, given the chance of each candidate and of each kind."""
    scores = (chances * kinds[:, 1:].max(1)[proposals.group]).astype(np.float64).round(3)
    rank = ranks(proposals.group, chances)
    shown = np.flatnonzero((rank == 0) | ((rank <= RUNNERS_UP) & (scores >= 0.02)))
    shown = shown[np.lexsort((rank[shown], proposals.group[shown]))]
    phrases = list(zip(write_phrases(proposals, shown.tolist()), scores[shown].tolist(), strict=True))
    starts = np.flatnonzero(np.append(rank[shown], 0) == 0).tolist()
    answers = map(
        _answer,
        np.array(KINDS[1:])[kinds[:, 1:].argmax(1)].tolist(),
        kinds[:, 0].tolist(),
        [phrases[start:end] for start, end in pairwise(starts)],
    )
    columns = dict(zip(("kind", "phrase", "score", "runners_up"), zip(*answers, strict=True), strict=True))
    columns |= _word_graphs(proposals, np.flatnonzero(rank == 0))
    return pd.DataFrame(columns, index=proposals.graph.groups, dtype=object)


@torch.inference_mode()
def rank(model: PhraseModel, proposals: Proposals, context: Context) -> pd.DataFrame:
    evidence = gather_evidence(proposals, context)
    candidates, kinds = model.ranker(evidence)
    return decide(
        proposals, candidates[evidence.group, 1 + evidence.place].exp().numpy(), kinds.exp().numpy()
    )


def mine_partition(model: PhraseModel, corpus: Corpus, groups: np.ndarray, context: Context) -> pd.DataFrame:
    """The results of some of the corpus's groups, indexed by group."""

    def mine_batch(some: np.ndarray) -> pd.DataFrame:
        batch = Batch.of(corpus, some, context)
        return rank(model, propose(model.network, batch.graph, batch.spans, batch.inputs, context), context)

    lengths = corpus.tokens.lengths[corpus.leads[groups]]
    wordless = pd.DataFrame(_WORDLESS, index=groups[lengths == 0], dtype=object)
    worded = _by_length(corpus, groups)[len(wordless) :]
    batches = [worded[start : start + BATCH] for start in range(0, len(worded), BATCH)]
    model.network.to(graph_device())
    return pd.concat([wordless, *in_parallel(mine_batch, batches, "mining")]).loc[groups].astype(_COLUMNS)


def _by_length(corpus: Corpus, groups: np.ndarray) -> np.ndarray:
    """Like lengths need little padding."""
    return groups[np.argsort(corpus.tokens.lengths[corpus.leads[groups]], kind="stable")]


def _mine_all(miner: tuple[PhraseModel, Context], corpus: Corpus) -> pd.DataFrame:
    return mine_partition(miner[0], corpus, np.arange(len(corpus)), miner[1])


def mine_groups(
    groups: pd.DataFrame,
    analyzer: Analyzer,
    settings: PhraseSettings,
    model: PhraseModel | None = None,
    workers: Workers = LOCAL,
) -> pd.DataFrame:
    """For each row of queries and titles: kind, phrase, score, and the evidence that `WordGraph` reads."""
    model = model or PhraseModel.load(settings.model)
    corpus = analyse(groups, analyzer, Wording(settings.patterns, settings.stop_words))
    del groups
    context = Context.of(corpus, model.patterns, model.remembered)
    corpus = corpus.packed()
    release_memory()
    order = _by_length(corpus, np.arange(len(corpus)))
    wordless = (corpus.tokens.lengths[corpus.leads] == 0).sum()
    # The slowest go first, so that all workers end together.
    partitions = np.split(order, range(wordless + PARTITION, len(order), PARTITION))[::-1]
    results = workers.map(_mine_all, (model, context), map(corpus.only, partitions))
    mined = pd.concat(gather(results, partitions, "mining"))
    del corpus, results
    release_memory()
    return mined.take(np.argsort(np.concatenate(partitions))).reset_index(drop=True)
