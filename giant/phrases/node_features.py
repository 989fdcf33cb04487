"""What the R-GCN is told about each node."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch

from giant.learning.arrays import hashes
from giant.learning.graphs import TypedGraph
from giant.phrases.arrays import least, mix, octaves
from giant.phrases.context import Context
from giant.phrases.counts import ENDS_QUERY, ENDS_TITLE, IN_QUERY, OPENS_TITLE
from giant.phrases.groups import QUERIES
from giant.phrases.interaction import ARCS, Interaction
from giant.phrases.occurrences import LEAD, RESPELT, TITLE, WORDS
from giant.phrases.spans import Spans
from giant.text.keys import singular
from giant.text.stopwords import ASKING_WORDS, FUNCTION_WORDS

LEVELS = 16  # each feature is a small number; larger values count as the last level
FEATURES = 33

_NAMES = {
    "nr": 1,
    "nrt": 2,
    "nrfg": 1,
    "ns": 3,
    "nt": 4,
    "nz": 5,
    "n": 6,
    "v": 7,
    "vn": 8,
    "x": 9,
}  # jieba's tags
_GAPS = ("", "-", ".", ",", "/", "(", ")", "?", "|", "《", "》", "【", "】")


@dataclass(frozen=True)
class NodeInputs:
    typed: TypedGraph
    groups: int
    group: torch.Tensor
    in_lead: torch.Tensor
    levels: torch.Tensor  # nodes x FEATURES
    keys: torch.Tensor  # hashes of the word, its ends, and its pair with the word before
    vectors: torch.Tensor


@lru_cache(maxsize=1 << 17)
def _shape(word: str) -> int:
    if not word.isascii():
        import rjieba

        tagged = rjieba.tag(word, False)  # without the HMM, a word outside the dictionary falls apart
        return 5 + _NAMES.get(tagged[0][1], 0) if len(tagged) == 1 else 15
    if word.isalpha():
        return int(word.endswith("s"))
    return 2 if word.isdigit() else 3 + word[0].isdigit()


def _gap_kind(gap: str) -> int:
    mark = gap.strip()[:1]
    if mark == "-" and gap != mark:
        return len(_GAPS)
    return _GAPS.index(mark) if mark in _GAPS else len(_GAPS) + 1


def _of_words(graph: Interaction, context: Context) -> list[np.ndarray]:
    counts, keys = context.counts, hashes(graph.words)
    plain = [
        (
            _shape(word),
            len(word),
            (word in FUNCTION_WORDS) + 2 * (word in ASKING_WORDS),
            2 * context.lexicon.frequency(word),
            counts.title_words[word],
        )
        for word in graph.words
    ]
    *facts, in_titles = np.array(plain).astype(np.int64).T
    in_queries = counts[mix(keys, IN_QUERY)]
    return [
        *facts,
        np.minimum(octaves(in_titles), 9),
        np.minimum(octaves(in_queries), 7),
        (in_queries > 1) * (1 + 6 * counts[mix(keys, ENDS_QUERY)] // (in_queries + 1)),
        8 * counts[mix(keys, ENDS_TITLE)] // (in_titles + 2),
        8 * counts[mix(keys, OPENS_TITLE)] // (in_titles + 2),
    ]


def _of_first_occurrence(graph: Interaction) -> list[np.ndarray]:
    found, first = graph.found, graph.first
    text_ends = np.searchsorted(found.text, found.text[first], "right")
    return [
        found.role[first],
        found.tag[first],
        found.relation[first],
        found.position[first],
        text_ends - first - 1,
        graph.likeness,
        np.minimum(graph.anchor, 8) + (graph.anchor == WORDS),
    ]


def _singulars_in_titles(graph: Interaction) -> np.ndarray:
    """How often the titles have each word in either number."""
    _, same = np.unique(
        hashes(map(singular, graph.words))[graph.word] | graph.group << 32, return_inverse=True
    )
    return np.bincount(same, graph.count(graph.found.in_title)).astype(np.int64)[same].clip(max=4)


def _of_all_occurrences(graph: Interaction, spans: Spans) -> list[np.ndarray]:
    found, titled, size = graph.found, graph.found.in_title, len(graph)
    gaps, where = np.unique(found.gap, return_inverse=True)
    separators = graph.corpus.tokens.separators
    gap = np.array([_gap_kind(separators[gap]) if gap >= 0 else 0 for gap in gaps.tolist()])[where]
    ends_text = np.diff(found.text, append=-1) != 0
    gap_after = np.where(ends_text, LEVELS - 1, np.roll(gap, -1))
    in_title = least(graph.node[titled], np.flatnonzero(titled), size, len(titled) - 1)
    in_titles = graph.count(titled)
    holding = sum(graph.count(found.role == role) > 0 for role in range(TITLE, TITLE + 3))
    titles = (graph.corpus.members[graph.groups, QUERIES:] > 0).sum(1)[graph.group]
    gain = np.zeros((len(graph.groups), WORDS + 1), np.int64)
    np.maximum.at(gain, (found.group, found.position), found.gain)
    seen_in = np.where(in_titles > 0, in_title, graph.first)
    return [
        np.minimum(in_titles, 6),
        gain[graph.group, graph.anchor],
        _singulars_in_titles(graph),
        4 * titles + holding,
        np.minimum(graph.count((found.role > LEAD) & (found.role < RESPELT)), 2)
        + 3 * np.isin(graph.group, found.group[(found.role > LEAD) & (found.role < RESPELT)]),
        2 * (graph.count(found.role == RESPELT) > 0)
        + np.isin(graph.group, found.group[found.role == RESPELT]),
        (graph.count(spans.core) > 0) + 2 * (graph.count(spans.aligned) > 0) + 4 * graph.in_lead,
        least(graph.node, spans.listed, size, 9),
        least(graph.node[found.role == TITLE], spans.listed[found.role == TITLE], size, 12),
        least(graph.node[titled], found.position[titled], size, LEVELS - 1),
        (in_titles > 0) * (1 + found.tag[in_title]),
        (in_titles > 0) * (1 + found.relation[in_title]),
        gap[seen_in],
        gap_after[seen_in],
    ]


def _of_group(graph: Interaction) -> list[np.ndarray]:
    leads, titles = np.array(graph.lead_texts, object), np.array(graph.squeezed_titles, object)
    # Chinese is cut into words one way here and another there, so also look for the word inside the texts.
    other_side = np.where(graph.in_lead, titles[graph.group], leads[graph.group])
    inside = [
        word in text or (not word.isascii() and 2 * (word[0] in text) + 4 * (word[-1] in text))
        for word, text in zip(graph.spelt.tolist(), other_side.tolist(), strict=True)
    ]
    lead_words = np.bincount(graph.group[graph.in_lead], minlength=len(graph.groups))
    return [
        np.array(inside, np.int64) + 8 * graph.in_lead,
        lead_words[graph.group],
        graph.corpus.headlines[graph.groups][graph.group],
    ]


def _keys(graph: Interaction) -> np.ndarray:
    starts = hashes(word[:3] if word.isascii() else word[0] for word in graph.words)[graph.word]
    ends = hashes(word[-3:] if word.isascii() else word[-1] for word in graph.words)[graph.word]
    before = graph.hashed[graph.node[graph.first - 1]] * (graph.found.position[graph.first] > 0)
    pair = mix(before, graph.hashed) * graph.in_lead
    whole = hashes(map(singular, graph.words))[graph.word]
    return np.stack([mix(whole, 0), mix(starts, 1), mix(ends, 2), pair], 1).astype(np.int64)


def node_inputs(graph: Interaction, spans: Spans, context: Context, device: torch.device) -> NodeInputs:
    features = [feature[graph.word] for feature in _of_words(graph, context)]
    features += _of_first_occurrence(graph) + _of_all_occurrences(graph, spans) + _of_group(graph)
    levels = (
        np.minimum(np.stack(features, 1, dtype=np.int32), LEVELS - 1)
        + np.arange(FEATURES, dtype=np.int32) * LEVELS
    )
    source, target, kind = graph.arcs
    both_ways = np.hstack([(source, target, kind), (target, source, kind + ARCS)])
    arrays = (
        graph.group,
        graph.in_lead,
        levels,
        _keys(graph),
        context.lexicon.vectors_of(graph.words)[graph.word],
    )
    return NodeInputs(
        TypedGraph.from_arrays(both_ways[0], both_ways[1], both_ways[2], len(graph), device),
        len(graph.groups),
        *(torch.as_tensor(array, device=device) for array in arrays),
    )
