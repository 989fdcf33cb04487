"""Recognising a name that a taxonomy already has."""

from collections import defaultdict

import pandas as pd

from giant.ontology.identity import name_key
from giant.text.normalize import normalize
from giant.text.sameness import meaning_of


def _spelling(name: str) -> str:
    return meaning_of(normalize(name)).spelling


class Names:
    """Finds nodes by label, else by alias, else by the same words: "covers for grills" are Grill Covers."""

    def __init__(self, nodes: pd.DataFrame) -> None:
        self._labels: dict[str, list[int]] = defaultdict(list)
        self._aliases: dict[str, list[int]] = defaultdict(list)
        self._spellings: dict[str, list[int]] = defaultdict(list)
        for row, (label, aliases) in enumerate(zip(nodes["label"], nodes["aliases"], strict=True)):
            self._labels[name_key(label)].append(row)
            self._spellings[_spelling(label)].append(row)
            for key in dict.fromkeys(map(name_key, aliases)):
                self._aliases[key].append(row)

    def find(self, name: str) -> list[int]:
        key = name_key(name)
        return self._labels.get(key) or self._aliases.get(key) or self._spellings.get(_spelling(name), [])
