"""Finding the header of a table, and in it the columns that a caller wants."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from giant.errors import InputError

HEADER_ROWS = 50  # how far down a header may stand
# Only these are quoted in a message: what was taken for a header may be someone's query.
_LIKE_A_NAME = re.compile(r"(?!.*\d{3})[\w .()/-]{1,40}")


def name_key(name: str) -> str:
    """Equal for "Doc ID", "doc_id" and "docId"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


@dataclass(frozen=True)
class Header:
    names: Sequence[str]
    places: dict[str, int]  # where each wanted column stands
    row: int = 0  # the number of the header's own row
    delimiter: str = ","


@dataclass(frozen=True)
class Wanted:
    """The columns that a caller asks for. `spellings` gives each one's accepted names, best first."""

    spellings: Mapping[str, Sequence[str]]
    required: Sequence[str] = ()
    any_of: Sequence[str] = ()  # at least one of these is required

    def match(self, names: Sequence[str], row: int = 0, delimiter: str = ",") -> Header:
        keys = [name_key(name) for name in names]
        places: dict[str, int] = {}
        for column, spellings in self.spellings.items():
            found = (keys.index(key) for key in map(name_key, spellings) if key and key in keys)
            if (place := next((place for place in found if place not in places.values()), None)) is not None:
                places[column] = place
        return Header(names, places, row, delimiter)

    def missing(self, header: Header) -> list[str]:
        required = [*self.required, *([] if header.places.keys() & self.any_of else self.any_of)]
        return [column for column in required if column not in header.places]

    def best(self, candidates: Iterable[Header]) -> Header:
        """The first of the rows that name the most columns: a title above the header names fewer."""
        return max(
            (header for header in candidates if any(header.names)),
            key=lambda header: (-len(self.missing(header)), len(header.places)),
            default=Header([], {}),
        )

    def check(self, header: Header, source: object, remedy: str = "Add it, or rename the column.") -> None:
        if missing := self.missing(header):
            others = ", ".join([name for name in self.spellings[missing[0]][1:] if name != missing[0]][:4])
            also = f" (or {others})" if others else ""
            raise InputError(f"{source} has no column {missing[0]}{also}. {describe(header)} {remedy}")
        keys = [name_key(name) for name in header.names]
        for column, place in header.places.items():
            if keys.count(keys[place]) > 1:
                raise InputError(f"{source} has two columns for {column}. Remove or rename one.")


def describe(header: Header) -> str:
    if not header.places:
        return "No header row with a known column name was found."
    names = [name if _LIKE_A_NAME.fullmatch(name) else "..." for name in header.names[:30] if name]
    return f"Its columns are: {', '.join(names)}."
