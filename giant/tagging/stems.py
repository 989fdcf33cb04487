"""What is left of a word when its spelling, inflection and derivation are set aside."""

import re
from functools import lru_cache

from giant.text.keys import singular
from giant.text.normalize import is_chinese
from giant.text.stopwords import FUNCTION_WORDS

LONGEST = 50  # letters; a longer run is a code, on which the patterns would be slow
_BRITISH = re.compile(
    r"[ao]e(?=[a-z]{3})|(?<=[a-z]{3})our|(?<=[a-z]{2}[bt])re$|(?<=[a-z]{3}[iy])s(?=e$|ed$|ing$|ation)|sulph"
)
_AMERICAN = {"ae": "e", "oe": "e", "our": "or", "re": "er", "s": "z", "sulph": "sulf"}
_ENDINGS = """
    ization izing ized ize ational ation ative atory ating ated ate ically ical ic ality ally al ivity ively
    ive ion ity ously ous ness ment ancy ance ant ency ence ent ism ing ied ed ary ar ial ian ia ium um us is
    ly y e a i
""".split()
_ENDING = re.compile(f"(?<=[a-z]{{4}})(?:{'|'.join(_ENDINGS)})$")
_SHORT_VERB = re.compile(r"^([a-z]*[aeiouy][a-z]*?)(?:([bdglmnprt])\2)(?:ing|ed)$")
# The consonant that changes between a noun and its adjective: stenosis and stenotic, infancy and infant.
_SOFTENED = re.compile(r"(?<=[a-z]{3}[oye])t$")


def american(word: str) -> str:
    """Equal for "paediatric" and "pediatric". The result is a key, and need not be a word."""
    return _BRITISH.sub(lambda found: _AMERICAN[found[0]], word)


@lru_cache(maxsize=1 << 18)
def plain(word: str) -> str:
    """Equal for "tumours" and "tumor"."""
    return american(singular(word.removesuffix("'s"))) if word.isascii() else word


@lru_cache(maxsize=1 << 18)
def stem(word: str) -> str:
    """Equal for "hypertension" and "hypertensive". A function word has none."""
    if word in FUNCTION_WORDS:
        return ""
    if not word.isascii() or len(word) > LONGEST:
        return word
    word = _SHORT_VERB.sub(r"\1\2", plain(word))
    return _SOFTENED.sub("s", _ENDING.sub("", _ENDING.sub("", word, 1), 1)).replace("ll", "l")


def parts(word: str) -> list[str]:
    """The characters and character pairs of a Chinese word, which the next text may cut elsewhere."""
    if len(word) < 2 or not is_chinese(word):
        return []
    return [*word, *(word[start : start + 2] for start in range(len(word) - 1) if len(word) > 2)]
