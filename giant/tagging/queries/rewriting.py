"""Other queries to run beside the one that was typed."""

from giant.ontology.overlay import ACCEPTED, PROPOSED
from giant.ontology.view import View
from giant.tagging.queries.matching import LONGEST_RUN, Match, Reading
from giant.text.sensitive import is_adult
from giant.text.words import join_words


class Substitutions:
    """Those that an analyst accepted, and the safe ones that nobody rejected."""

    def __init__(self, view: View) -> None:
        rules = view.build.rows("SELECT node, term, replacement, safe FROM substitutions ORDER BY score")
        self._replacements = {
            term: replacement
            for item, term, replacement, safe in rules
            if view.overlay.status[item] == ACCEPTED or (safe and view.overlay.status[item] == PROPOSED)
        }

    def apply(self, words: list[str]) -> str | None:
        """The query with its longest such term replaced, if it has one."""
        for length in range(LONGEST_RUN, 0, -1) if self._replacements else ():
            for start in range(len(words) - length + 1):
                if replacement := self._replacements.get(join_words(words[start : start + length])):
                    text = join_words([*words[:start], replacement, *words[start + length :]])
                    return None if is_adult(text) else text
        return None


def put_entity(entity: str, match: Match, reading: Reading) -> str:
    """The query with an entity in the place of its concept."""
    if match.reason != "part":
        return entity
    first, last = min(match.places), max(match.places)
    between = [
        word
        for n, word in enumerate(reading.words)
        if first < n < last and n not in match.places and word != "的"
    ]
    return join_words([*reading.words[:first], *between, entity, *reading.words[last + 1 :]])
