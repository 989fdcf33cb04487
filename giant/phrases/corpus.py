"""The texts of many groups, each distinct one analysed once."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from giant.learning.arrays import ranges
from giant.phrases.groups import QUERIES, TITLES
from giant.phrases.patterns import Wording
from giant.text.analysis import Analyzer, Syntax
from giant.text.words import Tokens, tokenize

CHARACTERS = 300  # of a text; the rest is not read


@dataclass(frozen=True)
class Corpus:
    texts: Sequence[str]  # normalised; the first is empty, and fills the unused places in `members`
    tokens: Tokens
    syntax: Syntax
    members: np.ndarray  # a row of texts for each group: QUERIES queries, then TITLES titles
    headlines: np.ndarray  # groups with no query, whose first title stands in for one

    def __len__(self) -> int:
        return len(self.members)

    @property
    def leads(self) -> np.ndarray:
        """Each group's main query."""
        return self.members[:, 0]

    def packed(self) -> "Corpus":
        """With no Python object for a text: touching those makes each forked worker keep a copy of them."""
        return replace(self, texts=pd.array(self.texts, "string[pyarrow]"), tokens=replace(self.tokens))

    def only(self, groups: np.ndarray) -> "Corpus":
        """Some of the groups, with no other group's texts."""
        texts = np.union1d(0, self.members[groups])
        kept, whole = ranges(self.tokens.offsets[texts], self.tokens.lengths[texts]), self.syntax
        return Corpus(
            [self.texts[text] for text in texts.tolist()],
            self.tokens.only(texts),
            Syntax(whole.tags[kept], whole.heads[kept], whole.relations[kept]),
            np.searchsorted(texts, self.members[groups]),
            self.headlines[groups],
        )


def analyse(groups: pd.DataFrame, analyzer: Analyzer, wording: Wording) -> Corpus:
    texts, members, headlines = _number_texts(groups, wording)
    tokens = tokenize(texts)
    return Corpus(texts, tokens, analyzer.parse(tokens), members, headlines)


def _number_texts(groups: pd.DataFrame, wording: Wording) -> tuple[list[str], np.ndarray, np.ndarray]:
    numbers = {"": 0}

    def numberer(clean: Callable[[str], str]) -> Callable[[str], int]:
        return cache(lambda text: numbers.setdefault(clean(text[:CHARACTERS]), len(numbers)))

    def row(texts: Sequence[str], number: Callable[[str], int], size: int) -> list[int]:
        found: list[int] = []
        for text in texts:
            if (text_number := number(text)) and text_number not in found:
                found.append(text_number)
                if len(found) == size:
                    break
        return found + [0] * (size - len(found))

    query_number, title_number = numberer(wording.query), numberer(wording.title)
    members, headlines = array("q"), []
    for queries, titles in zip(groups.queries, groups.titles, strict=True):
        headlines.append(not any(map(str.strip, queries)))
        if headlines[-1]:
            queries, titles = titles[:1], titles[1:]
        members.extend(row(queries, query_number, QUERIES) + row(titles, title_number, TITLES))
    return list(numbers), np.array(members).reshape(-1, QUERIES + TITLES), np.array(headlines, bool)
