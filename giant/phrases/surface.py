"""Writing a candidate's words as a person would: "3/4 in. pipe", "r-15", "black+decker", "哈利·波特"."""

from collections.abc import Iterable
from functools import cache
from itertools import pairwise

import numpy as np

from giant.phrases.occurrences import LEAD
from giant.phrases.proposals import Proposals
from giant.text.words import gap_between

_ANYWHERE = {"-", "/", "·", "×", "°", "° "}  # marks that are kept wherever a text has them
_IN_QUERY = {
    ". ",
    "' ",
    '" ',
    '"',
    "'",
    "'' ",
    "*",
    ".",
    ".-",
    "_",
}  # and those kept only where the searcher typed them
_UNITS = frozenset("in ft oz lb lbs gal sq cu qt yd fl".split())


@cache
def _kept(gap: str, typed: bool) -> bool:
    return gap in _ANYWHERE or (typed and gap in _IN_QUERY)


def _marks(proposals: Proposals) -> dict[tuple[int, int], str]:
    """The mark between two nodes that a text has side by side; the query's wins, even if it has none."""
    graph, found = proposals.graph, proposals.graph.found
    used = np.zeros(len(graph) + 1, bool)
    used[proposals.nodes] = True
    right = np.flatnonzero(
        (found.position > 0) & (found.gap >= 0) & used[graph.node] & np.roll(used[graph.node], 1)
    )
    marks, separators = {}, graph.corpus.tokens.separators
    columns = (graph.node[right - 1], graph.node[right], found.gap[right], found.role[right] == LEAD)
    for left, node, gap, typed in zip(*(column[::-1].tolist() for column in columns), strict=True):
        if _kept(separators[gap], typed):
            marks[left, node] = separators[gap]
        elif typed and separators[gap]:
            marks.pop((left, node), None)
    return marks


def _fits(mark: str, left: str) -> bool:
    """A point belongs after a unit or an initial, and an inch mark after a number."""
    if mark == ". ":
        return left in _UNITS or len(left) <= 2 or "." in left
    return mark[0] not in "'\"" or left[-1].isdigit() or (mark == "' " and left[-1] == "s")


def write_phrases(proposals: Proposals, candidates: Iterable[int]) -> list[str]:
    graph, marks = proposals.graph, _marks(proposals)
    joined = np.array([not word.isalnum() for word in graph.words], bool)[graph.word]
    names = {  # a title's "black+decker" shows how to write the query's "black decker"
        (group, *word.split(sign, 1)): sign
        for group, word in zip(graph.group[joined].tolist(), graph.spelt[joined].tolist(), strict=True)
        for sign in "+&"
        if sign in word
    }
    phrases, nodes, groups = [], proposals.nodes.tolist(), proposals.group.tolist()
    for candidate in candidates:
        words = proposals.words[candidate]
        phrase = words[0]
        for pair, (left, right) in zip(pairwise(nodes[candidate]), pairwise(words), strict=False):
            mark = marks.get(pair)
            if not mark or not _fits(mark, left):
                mark = names.get((groups[candidate], left, right)) or gap_between(left, right)
            phrase += mark + right
        phrases.append(phrase)
    return phrases
