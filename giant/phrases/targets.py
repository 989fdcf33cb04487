"""Turning a labelled phrase into what the networks learn: nodes in order, and the right candidates."""

from collections.abc import Sequence

import numpy as np

from giant.phrases.interaction import Interaction
from giant.phrases.proposals import Proposals
from giant.phrases.scoring import loose_form, overlap
from giant.text.keys import singular
from giant.text.normalize import normalize
from giant.text.words import join_words, split_words

CLOSE = 0.75
TRIES = 2000  # the search for a cover gives up after this many steps


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)) or text


def _cover(phrase: str, words: Sequence[str]) -> list[int] | None:
    """Distinct words that spell the phrase however it is spaced, the earlier words first."""
    stack: list[tuple[int, list[int]]] = [(0, [])]
    for _ in range(TRIES):
        if not stack:
            break
        end, used = stack.pop()
        if end == len(phrase):
            return used
        fitting = [n for n, word in enumerate(words) if phrase.startswith(word, end) and n not in used]
        stack += [(end + len(words[n]), [*used, n]) for n in reversed(fitting)]
    return None


def _word_for_word(wanted: Sequence[str], words: Sequence[str]) -> list[int] | None:
    used: list[int] = []
    for word in wanted:
        place = next((n for n, other in enumerate(words) if other == word and n not in used), None)
        if place is None:
            return None
        used.append(place)
    return used


def phrase_nodes(graph: Interaction, group: int, phrase: str) -> list[int]:
    """The nodes that spell the phrase, in order; none if the group lacks its words."""
    start, phrase = graph.starts[group], normalize(phrase)
    words, wanted = graph.spelt[start : graph.starts[group + 1]].tolist(), split_words(phrase)
    found = (
        (phrase.isascii() and _word_for_word(wanted, words))
        or _cover(_letters(phrase), [*map(_letters, words)])
        or _word_for_word([*map(singular, wanted)], [*map(singular, words)])
    )
    return [start + place for place in found or []]


def _grade(words: list[str], wanted: list[str], kind: str) -> float:
    ours, theirs = join_words(words), join_words(wanted)
    if kind == "event":
        return closeness if (closeness := overlap(ours, theirs)) >= CLOSE else 0
    return 2 if ours == theirs else loose_form(ours) == loose_form(theirs)


def right_candidates(proposals: Proposals, kinds: Sequence[str], phrases: Sequence[str]) -> np.ndarray:
    """Whether each candidate is its group's phrase: word for word if one is, else by the key.

    An event has many good wordings, so there the closest counts, if it is close.
    """
    wanted = [split_words(normalize(phrase)) for phrase in phrases]
    grade = np.array(
        [
            _grade(words, wanted[group], kinds[group])
            for group, words in zip(proposals.group.tolist(), proposals.words, strict=True)
        ]
    )
    return (grade > 0) & (grade == np.maximum.reduceat(grade, proposals.starts[:-1])[proposals.group])
