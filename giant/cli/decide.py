from pathlib import Path
from typing import Annotated

import typer

from giant.cli.log_options import Encoding
from giant.cli.options import Json, OntologyDir
from giant.cli.output import print_json


def command(
    folder: OntologyDir,
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="FILE",
            help="A table with the columns id, decision and value, such as an edited CSV export.",
        ),
    ] = None,
    who: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who decided.  [default: your login]")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Withdraw your last file of decisions.")] = False,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Apply a spreadsheet of decisions: all of them or none.

    A decision is accept, reject, rename, merge or move. Its value is the new label for rename, and the
    other node's id for merge and move.

    Example: giant export ontology/ -o review.csv && giant decide ontology/ review.csv
    """
    from giant.ontology.reading import Ontology

    if undo == (file is not None):
        raise typer.BadParameter("give either FILE or --undo.")
    if file is None:
        result = Ontology(folder).undo(who=who)
        message = f"Decisions undone: {result['undone']:,}."
    else:
        from giant.ontology.sheet import decide

        result = decide(folder, file, who=who, encoding=encoding)
        message = f"Decisions made: {result['decided']:,}. Already in force: {result['unchanged']:,}."
    if json:
        print_json([result])
    else:
        print(message)
