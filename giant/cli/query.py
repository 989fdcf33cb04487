"""giant query"""

from pathlib import Path
from typing import Annotated, Any

import typer

from giant.cli.options import Json, OntologyDir
from giant.cli.output import plain, print_json, print_table
from giant.errors import InputError

_BATCH = 1000


def command(
    folder: OntologyDir,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="TEXT", help="A query, as someone typed it.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--file", metavar="FILE", help="A table with the column query, for many.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, max=100, metavar="N", help="The most entries in each list.")] = 5,
    json: Json = False,
) -> None:
    """Tell what a query means, and what to offer for it.

    Example: giant query ontology/ "lightweight campng tent"
    """
    from giant.tagging.queries.reader import QueryReader, read_queries

    text = " ".join(words or ())
    if bool(text.strip()) == bool(file):
        raise InputError(
            'Give one query, as in giant query DIR "camping tent", or a table of them with --file.'
        )
    reader, queries = QueryReader(folder), read_queries(file) if file else [text]
    for start in range(0, len(queries), _BATCH):
        answers = reader.each(queries[start : start + _BATCH], top, first=start + 1)
        if json:
            print_json(answers)
        for answer in () if json else answers:
            _show(answer)


def _show(answer: dict[str, Any]) -> None:
    print(
        plain(answer["query"]) + (f"  (read as {plain(answer['corrected'])})" if answer["corrected"] else "")
    )
    lists = {
        name: [(each["label"], f"{each['score']:.2f} {each['reason']}") for each in answer[name]]
        for name in ("concepts", "entities", "categories", "events")
    } | {
        name: [(each[field], each["reason"]) for each in answer[name]]
        for name, field in (("rewrites", "text"), ("related", "label"), ("documents", "title"))
    }
    rows = [("" if n else name, *row) for name, listed in lists.items() for n, row in enumerate(listed)]
    print_table(["", "", ""], rows or [("No node is named by it, or worded like it.", "", "")])
