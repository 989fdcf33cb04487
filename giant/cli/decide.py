from pathlib import Path
from typing import Annotated

import typer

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
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The file's encoding, if it is guessed wrong.")
    ] = None,
    json: Json = False,
) -> None:
    """Accept, reject, rename, merge and move nodes from a spreadsheet: all of its rows or none.

    The value is the new label for rename, and the other node's id for merge and move.

    Example: giant decide ontology/ reviewed.xlsx
    """
    from giant.ontology.reading import Ontology

    if undo == (file is not None):
        raise typer.BadParameter("give either FILE or --undo.")
    if file is None:
        result = Ontology(folder).undo(who=who)
        message = f"Decisions undone: {result['undone']:,}."
    else:
        from giant.ontology.sheet import decide_from

        result = decide_from(Ontology(folder), file, who, encoding)
        message = f"Decisions made: {result['decided']:,}. Already in force: {result['unchanged']:,}."
    if json:
        print_json([result])
    else:
        print(message)
