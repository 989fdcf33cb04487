"""Other queries to run beside the one that was typed."""

from giant.ontology.overlay import ACCEPTED, PROPOSED
from giant.ontology.view import View
from giant.tagging.queries.matching import LONGEST_RUN, Reading
from giant.tagging.queries.words import Match
from giant.text.normalize import is_chinese
from giant.text.sensitive import is_adult
from giant.text.stopwords import STOP_WORDS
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


def put_entity(entity: str, concept: Match, reading: Reading) -> str:
    """An entity of the concept, and what else the query asks. Words that only describe the concept go."""
    taken = {n for match in reading.matches if match.places & concept.places for n in match.places}
    rest = (word for n, word in enumerate(reading.words) if n not in taken and word not in STOP_WORDS)
    return join_words([entity, *(word for word in rest if len(word) > 1 or not is_chinese(word))])
