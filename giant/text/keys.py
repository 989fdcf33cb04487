"""The phrase key: what stays the same across plurals, spacing, punctuation and 的."""

import re
from functools import lru_cache

from giant.text.normalize import HAN, normalize

_IRREGULAR = {
    "calves": "calf", "children": "child", "feet": "foot", "geese": "goose", "halves": "half",
    "knives": "knife", "leaves": "leaf", "loaves": "loaf", "men": "man", "mice": "mouse",
    "scarves": "scarf", "shelves": "shelf", "bookshelves": "bookshelf", "teeth": "tooth",
    "wives": "wife", "wolves": "wolf", "women": "woman", "lenses": "lens", "buses": "bus",
    "gases": "gas", "viruses": "virus", "canvases": "canvas", "potatoes": "potato",
    "tomatoes": "tomato", "heroes": "hero", "volcanoes": "volcano", "mosquitoes": "mosquito",
    "mens": "man", "womens": "woman", "childrens": "child", "menus": "menu", "quizzes": "quiz",
}  # fmt: skip
# Without the final s these are another thing, or no word.
_NOT_PLURAL = frozenset(
    "atlas bias canvas christmas diabetes glasses goods herpes lens measles news series shorts species "
    "texas tights".split()
)
_ENDS_IN_E = frozenset(
    "ache beanie bootie brownie cache calorie cookie goalie headache hoodie movie mustache necktie niche "
    "onesie prairie quiche rookie selfie smoothie veggie zombie".split()
)
# A point, slash or dash inside a number carries meaning, and so do the signs of c++ and c#.
_PIECE = re.compile(
    rf"[{HAN}]+|(?:(?<![\w.])\.(?=\d))?(?:[^\W_{HAN}]|(?<=\d)[./-](?=\d))+(?:[+#]+(?![a-z]))?"
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
_QUOTED = re.compile(r"""(?<!\S)(["'])(\w.*?)\1(?!\w)""")
_LENGTH_MARK = re.compile(r"""(?<=\d)(?:("|''|′′)|['′](?!s\b|\d{3}))""")  # not the 80's, nor 1'000


@lru_cache(maxsize=1 << 18)
def singular(word: str) -> str:
    """The singular of an English noun in lower case; any other word is returned as it is."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 3 or word[-1] != "s" or word in _NOT_PLURAL or word.endswith(("ss", "us", "sis", "tis")):
        return word
    if len(word) == 3:
        return word[:-1] if word in ("tvs", "pcs", "cds", "rvs") else word
    if word[:-1] in _ENDS_IN_E:
        return word[:-1]
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return (
        word[:-2] if word.endswith(("sses", "ches", "shes", "xes", "zzes")) and len(word) > 4 else word[:-1]
    )


def spell_lengths(text: str) -> str:
    """A normalised text with 6' as "6 ft" and 6" as "6 in". A closing quotation mark is neither."""
    if not _LENGTH_MARK.search(text):
        return text
    return _LENGTH_MARK.sub(lambda mark: " in " if mark[1] else " ft ", _QUOTED.sub(r"\2", text))


def key_pieces(text: str) -> list[str]:
    """The Latin words and the runs of Chinese that a normalised text's key is made of, plurals and all."""
    return _PIECE.findall(_THOUSANDS.sub("", spell_lengths(text)).replace("'", "").replace("的", ""))


def phrase_key(text: str) -> str:
    """Equal for "Work-Benches" and "workbench"; not for "3/4 pipe" and "34 pipe"."""
    key = ""
    for piece in key_pieces(normalize(text)):
        key += ("_" if piece[0].isdigit() and key[-1:].isdigit() else "") + singular(piece)
    return key
