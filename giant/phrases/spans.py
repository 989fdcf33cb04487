"""Candidates that need no network: the query less its pattern, and the title span that aligns with it."""

from dataclasses import dataclass

import numpy as np

from giant.learning.arrays import ranks
from giant.phrases.counts import squeeze
from giant.phrases.interaction import Interaction
from giant.phrases.occurrences import LEAD, RESPELT, WORDS
from giant.phrases.patterns import Patterns

STEP = 3  # an aligned span may hold up to two other words between two of the query's


@dataclass(frozen=True)
class Spans:
    """Flags for each occurrence."""

    core: np.ndarray  # in what X stands for in the main query
    respelt: np.ndarray  # the same, in the respelt query
    aligned: np.ndarray
    listed: np.ndarray  # how many words on a pattern's suffix follows in the title; WORDS for none


def _core(graph: Interaction, patterns: Patterns) -> np.ndarray:
    """For each node of a main query, whether it is inside the query's pattern."""
    core = graph.in_lead.copy()
    for group, query in enumerate(graph.lead_texts):
        if (inner := patterns.strip(query)) != query:
            start, cursor = query.find(inner), 0
            for node in range(graph.starts[group], graph.starts[group + 1]):
                if not core[node]:
                    break
                cursor = query.find(graph.spelt[node], cursor)
                core[node] = start <= cursor < start + len(inner)
                cursor += len(graph.spelt[node])
    return core


def _listed(graph: Interaction, patterns: Patterns) -> np.ndarray:
    found, size = graph.found, len(graph.node)
    suffixes = {squeeze(suffix) for suffix in patterns.suffixes}
    opens = np.array(
        [
            any(map(suffixes.__contains__, (word, word[:2], word[:3])))
            and (not word.isascii() or word in suffixes)
            for word in graph.words
        ],
        bool,
    )[found.word]
    beginnings = {suffix[:end] for suffix in suffixes for end in range(1, len(suffix))}
    for token in np.flatnonzero(
        np.array([word in beginnings for word in graph.words], bool)[found.word]
    ).tolist():
        following = [
            graph.words[word]
            for word in found.word[token : token + 3][found.text[token : token + 3] == found.text[token]]
        ]
        opens[token] |= "".join(following).startswith(tuple(suffixes))
    marks = np.append(np.flatnonzero(opens & found.in_title), size)
    following_mark = marks[np.searchsorted(marks, np.arange(size), "right")]
    same_text = np.append(found.text, -1)[following_mark] == found.text
    return np.where(same_text, following_mark - np.arange(size), WORDS)


def _aligned(graph: Interaction, core: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """In each group, the title span that holds most of the query's words in the query's order."""
    found = graph.found
    anchor = graph.anchor[graph.node]
    in_core = (anchor < WORDS) & core[np.minimum(graph.starts[found.group] + anchor, len(core) - 1)]
    hits = np.flatnonzero(found.in_title & in_core)
    breaks = np.ones(len(hits), bool)
    breaks[1:] = (np.diff(hits) > STEP) | (np.diff(anchor[hits]) <= 0) | (np.diff(found.text[hits]) != 0)
    run = np.cumsum(breaks) - 1
    first, last = hits[breaks], hits[np.roll(breaks, -1)]
    merit = np.bincount(run) + 0.5 * (listed[last] == 1) - 0.01 * (last - first)
    best = ranks(found.group[first], merit) == 0
    steps = np.bincount(first[best], minlength=len(anchor) + 1) - np.bincount(
        last[best] + 1, minlength=len(anchor) + 1
    )
    return np.cumsum(steps)[:-1] > 0


def find_spans(graph: Interaction, patterns: Patterns) -> Spans:
    found, core, listed = graph.found, _core(graph, patterns), _listed(graph, patterns)
    in_core = core[np.minimum(graph.starts[found.group] + found.position, len(core) - 1)]
    return Spans(
        in_core & (found.role == LEAD),
        in_core & (found.role == RESPELT),
        _aligned(graph, core, listed),
        listed,
    )
