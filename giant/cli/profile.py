"""giant profile"""

from pathlib import Path
from typing import Annotated, Any

import typer

from giant.cli.options import ConfigFile, Json, OntologyDir, TaggerModel
from giant.cli.output import plain, print_json, print_table

_SHOWN = 20  # users, unless --json is given


def command(
    folder: OntologyDir,
    history: Annotated[
        Path, typer.Argument(metavar="HISTORY", help="A table of user, time, and document or query.")
    ],
    documents: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The candidates (id, title, text, time); else the build's documents."
        ),
    ] = None,
    at: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="The moment to weigh from; else the history's newest row."),
    ] = None,
    half_life: Annotated[
        float, typer.Option(metavar="DAYS", help="The time in which an interest halves.")
    ] = 14,
    top: Annotated[
        int, typer.Option(min=1, max=100, metavar="N", help="The most entries in each list.")
    ] = 10,
    model: TaggerModel = None,
    config: ConfigFile = None,
    json: Json = False,
) -> None:
    """Find each user's interests, and rank documents for them.

    Example: giant profile ontology/ examples/history.csv --documents examples/news.jsonl
    """
    from giant.profiling import load_profiler

    lines = load_profiler(folder, model, config)(history, documents, at, half_life, top)
    if json:
        print_json(lines)
        return
    for number, line in enumerate(lines):
        if number == _SHOWN:
            print(f"These are the first {_SHOWN} users. --json gives all.")
            return
        _show(line)


def _number(value: float) -> str:
    return f"{value:.2f}" if value >= 0.005 else "<0.01"


def _show(line: dict[str, Any]) -> None:
    interests = [
        (
            each["label"],
            _number(each["weight"]),
            each["kind"] + (f", via {each['via']}" if each["via"] else ""),
        )
        for each in line["interests"]
    ]
    offers = [(each["title"], _number(each["score"]), each["reason"]) for each in line["recommendations"]]
    print(plain(line["user"]))
    rows = [
        ("" if n else name, *row)
        for name, listed in (("interests", interests), ("next", offers))
        for n, row in enumerate(listed or [("none", "", "")])
    ]
    print_table([""] * 4, rows)
