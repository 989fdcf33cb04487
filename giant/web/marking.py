"""Where a phrase stands in a query or a title, whatever its case, plurals, spacing, order or script."""

import re
from collections.abc import Iterable
from functools import lru_cache

from giant.ontology.view import Json
from giant.text.keys import phrase_key
from giant.text.normalize import HAN, is_chinese
from giant.text.stopwords import STOP_WORDS

_UNIT = re.compile(rf"[{HAN}]|(?:[^\W_{HAN}]|(?<=\w)['’](?=s\b))+")
_LONGEST_RUN = 16
_key = lru_cache(maxsize=1 << 16)(phrase_key)


class Marker:
    """Marks any run of the label's words, and any whole alias."""

    def __init__(self, label: str, aliases: Iterable[str] = ()) -> None:
        units = _UNIT.findall(label)
        keys = list(map(_key, units))
        self.runs = {"".join(map(_key, _UNIT.findall(name))) for name in (label, *aliases)}
        for start, unit in enumerate(units):
            # Alone, one character or "for" would light up all over a title.
            least = 2 if is_chinese(unit) or unit.lower() in STOP_WORDS else 1
            runs = (keys[start:end] for end in range(start + least, min(len(keys), start + _LONGEST_RUN) + 1))
            self.runs.update("".join(run) for run in runs if sum(map(bool, run)) >= least)

    def find(self, text: str) -> list[tuple[int, int]]:
        units = [(key, *unit.span()) for unit in _UNIT.finditer(text) if (key := _key(unit[0]))]
        marks: list[tuple[int, int]] = []
        for place, (_, start, _) in enumerate(units):
            run, stop = "", 0
            for key, _, end in units[place : place + _LONGEST_RUN]:
                run += key
                stop = end if run in self.runs else stop
            if (
                stop and marks and not text[marks[-1][1] : start].strip(" 的")
            ):  # it overlaps or adjoins the last
                marks[-1] = marks[-1][0], max(stop, marks[-1][1])
            elif stop:
                marks.append((start, stop))
        return marks


def _mark_examples(examples: list[Json], typed: Marker, clicked: Marker) -> None:
    for each in examples:
        each.update(query_marks=typed.find(each["query"]), title_marks=clicked.find(each["title"]))


def mark_evidence(node: Json) -> Json:
    if node["kind"] == "substitution":
        _mark_examples(node["evidence"], Marker(node["term"]), Marker(node["replacement"]))
        return node
    marker = Marker(node["label"], (each["alias"] for each in node["aliases"]))
    _mark_examples(node["below"], marker, marker)
    for table, column in (("queries", "text"), ("documents", "title")):
        for row in node[table]:
            row["marks"] = marker.find(row[column])
    return node
