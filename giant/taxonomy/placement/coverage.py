"""Types that are no gap in a taxonomy, although none of its nodes has their name."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from giant.text.keys import phrase_key
from giant.text.normalize import normalize
from giant.text.words import join_words, split_words

DIVIDED = 2  # a word that ends this many names is one that the taxonomy has chosen to divide
_CONJUNCTION = re.compile(r"\s*(?:[,&/、]|\band\b|(?<=..)(?:和|与|以?及)(?=..))\s*")


def _listed(name: str) -> Iterator[list[str]]:
    """The words of each thing in a name. "Wall & Ceiling Tile" lists "wall tile" too."""
    parts = [words for part in _CONJUNCTION.split(normalize(name)) if (words := split_words(part))]
    yield from parts
    if len(parts) > 1:
        yield from (part + parts[-1][1:] for part in parts[:-1] if len(part) == 1 < len(parts[-1]))
        yield from (parts[0][:-1] + part for part in parts[1:] if len(part) == 1 < len(parts[0]))


def are_covered(types: Iterable[str], names: Iterable[str]) -> list[bool]:
    """Whether a name lists the type ("Nuts & Bolts"), or the type is a bare word such as "cover"."""
    things = [list(_listed(name)) for name in names]
    listed = {phrase_key(join_words(words)) for some in things for words in some}
    heads = Counter(head for some in things for head in {phrase_key(words[-1]) for words in some})
    return [key in listed or heads[key] >= DIVIDED for key in map(phrase_key, types)]
