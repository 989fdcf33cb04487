"""Printing results: JSON Lines for scripts, tables for people."""

import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.console import Console

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def print_json(lines: Iterable[Mapping[str, Any]]) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.writelines((json.dumps(line, ensure_ascii=False) + "\n").encode() for line in lines)
    sys.stdout.buffer.flush()


def plain(value: object) -> str:
    """A value as text that cannot steer a terminal."""
    return _CONTROL.sub(" ", str(value))


def console() -> "Console":
    """A console that reads no markup, since what it prints is users' text."""
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 160)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    from rich.table import Table

    table = Table(*columns, title=title, title_justify="left", box=None, show_header=any(columns))
    for row in rows:
        table.add_row(*map(plain, row))
    console().print(table)


def print_scores(scores: Mapping[str, Mapping[str, float | None]]) -> None:
    """A row for each named set of measures."""
    measures = [name.replace("_", " ") for name in next(iter(scores.values()))]
    rows = [[name, *("-" if v is None else v for v in values.values())] for name, values in scores.items()]
    print_table(["", *measures], rows)
