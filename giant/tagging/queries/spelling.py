"""Putting right a query that the log never had, by the words of the ontology's own labels and titles."""

import math
import re
from collections.abc import Container, Iterator, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from giant.ontology.word_index import WordIndex
from giant.phrases.lexicon import load_lexicon
from giant.text.keys import singular
from giant.text.normalize import HAN, is_chinese
from giant.text.stopwords import STOP_WORDS
from giant.text.typos import dictionary_words, is_typo, sounds_alike

# All on the Zipf scale, where 1 is a factor of ten.
REAL_WORD = 2.4  # a word this common in the language is changed only if the query's other words call for it
EVERYDAY = 4.0  # and one this common never
SLIP, FIRST_LETTER, IN_CONTEXT = 2.2, 1.2, 2.0
MOST_DOUBTS = 4  # words of one query
_OPTIONS = 8
_WORD = re.compile(rf"(?<![^\W{HAN}])(?<!')[a-z]{{3,23}}(?![^\W{HAN}]|')")


def respell_words(text: str, index: WordIndex, known: Container[str] = ()) -> str:
    """Replace each Latin word that no label and no title has with its likeliest reading."""
    words = [
        word for word in dict.fromkeys(_WORD.findall(text)) if word not in STOP_WORDS and word not in known
    ]
    context = [term for term in map(singular, words) if index.uses(term)]
    doubted = [word for word in words if singular(word) not in context]
    meant = {}
    for word in doubted[:MOST_DOUBTS]:
        if reading := _likeliest(word, context[-3:], index):
            meant[word] = reading
            context += map(singular, reading.split())
    return _WORD.sub(lambda word: meant.get(word[0], word[0]), text) if meant else text


def _likeliest(word: str, context: Sequence[str], index: WordIndex) -> str | None:
    if (commonness := load_lexicon().frequency(word)) >= EVERYDAY:
        return None
    scored = []
    for score, reading, plain in sorted(_readings(word, index), reverse=True)[:_OPTIONS]:
        terms = [singular(part) for part in reading.split()]
        met = [all(index.together(term, other) for term in terms) for other in context]
        if (met and all(met)) or (commonness < REAL_WORD and (plain or any(met))):
            scored.append((score + IN_CONTEXT * sum(met), reading))
    return max(scored)[1] if scored else None


def _readings(word: str, index: WordIndex) -> Iterator[tuple[float, str, bool]]:
    """Near spellings, and the word cut in two: each with a score, and whether it is plain without context."""
    slips = 1 if len(word) < 6 else 2
    for stem, ending in dict.fromkeys([(word, ""), (singular(word), "s" * word.endswith("s"))]):
        alike = index.spelt_like(stem, slips)
        for other, distance, _ in process.extract(
            stem, alike, scorer=OSA.distance, score_cutoff=slips, limit=_OPTIONS * 2
        ):
            other_start = other[0] != word[0]
            price = SLIP * distance + FIRST_LETTER * other_start
            # Titles hold so many rare words that a short or far-off one is near some word by chance.
            likely = (distance == 1 and len(word) > 5) or len(index.holding(other)) > 0
            plain = likely and is_typo(stem, other) and not (other_start and distance > 1)
            plural = other + ending if singular(other + ending) == other else other
            yield math.log10(index.uses(other)) - price, plural, plain
    for cut in range(3, len(word) - 2):
        first, second = word[:cut], singular(word[cut:])
        if uses := index.uses(first) and min(index.uses(first), index.uses(second)):
            met = index.together(first, second)
            yield math.log10(uses) - SLIP * (1 if met else 2), f"{first} {word[cut:]}", met


def respell_characters(text: str, wordings: Sequence[str]) -> str:
    """Replace a Chinese character that is in no word with one that sounds like it.

    One of the nearest wordings must have it between or beside the same two others, and none the typed one.
    """
    known, place = "\n".join(wordings), 0
    for word in dictionary_words(text):
        if len(word) == 1 and is_chinese(word) and word not in STOP_WORDS:
            text = text[:place] + _homophone(text, place, known) + text[place + 1 :]
        place += len(word)
    return text


def _homophone(text: str, place: int, known: str) -> str:
    typed = text[place]
    sides = [
        (text[start:place], text[place + 1 : start + 3]) for start in range(max(place - 2, 0), place + 1)
    ]
    sides = [(before, after) for before, after in sides if len(before + after) == 2]
    if any(before + typed + after in known for before, after in sides):
        return typed
    for before, after in sides:
        for other in sorted(set(known)):
            if before + other + after in known and sounds_alike(typed, other):
                return other
    return typed
