"""The texts of many groups, each distinct one analysed once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from giant.phrases.groups import QUERIES, TITLES
from giant.phrases.patterns import Wording
from giant.text.analysis import Analyzer, Syntax
from giant.text.words import Tokens, tokenize

CHARACTERS = 300  # of a text; the rest is not read


@dataclass(frozen=True)
class Corpus:
    texts: list[str]  # normalised; the first is empty, and fills the unused places in `members`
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


def analyse(groups: pd.DataFrame, analyzer: Analyzer, wording: Wording) -> Corpus:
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
    members, headlines = [], []
    for queries, titles in zip(groups.queries, groups.titles, strict=True):
        headlines.append(not any(map(str.strip, queries)))
        if headlines[-1]:
            queries, titles = titles[:1], titles[1:]
        members.append(row(queries, query_number, QUERIES) + row(titles, title_number, TITLES))
    texts = list(numbers)
    tokens = tokenize(texts)
    table = np.array(members, np.int64).reshape(-1, QUERIES + TITLES)
    return Corpus(texts, tokens, analyzer.parse(tokens), table, np.array(headlines, bool))
