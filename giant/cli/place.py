"""giant place"""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from giant.cli.options import ConfigFile, Json
from giant.cli.output import print_json, print_table


def command(
    terms: Annotated[
        Path, typer.Argument(metavar="TERMS", help="A table with the column term, and optionally definition.")
    ],
    taxonomy: Annotated[Path, typer.Option(metavar="FILE", help="The taxonomy to place them in.")],
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", "-o", metavar="DIR", help="Keep the grown taxonomy in this folder, to review and export."
        ),
    ] = None,
    config: ConfigFile = None,
    json: Json = False,
) -> None:
    """Propose a parent in your taxonomy for each new term.

    The first run downloads sentence encoders and trains on the taxonomy itself; later runs reuse both.

    Example: giant place examples/shop/terms.csv --taxonomy examples/shop/taxonomy.csv
    """
    from giant.placing import place_terms

    placements = place_terms(terms, taxonomy, out, config=config)
    if json:
        print_json(placements)
        return
    print_table(["Term", "Place", "Score", "Other parents"], map(_row, placements))
    if out is None:
        print("Next: add --out DIR, to review these places and export the grown taxonomy.")
        return
    folder = shlex.quote(str(out))
    print(f"Next: giant serve {folder}, to move the misplaced terms and accept all that you want")
    print(f"Then: giant export {folder} --status accepted --additions-only -o additions.ttl")


def _row(placement: dict[str, Any]) -> tuple[str, str, str, str]:
    term, parents = placement["term"], placement["parents"]
    if placement["same_as"]:
        return term, f"(is already {placement['same_as']['label']})", "", ""
    named = [f"{parent['label']} ({parent['score']:.2f})" for parent in parents[:3]]
    if placement["declined"]:
        return term, "(belongs nowhere)", "", ", ".join(named[:2])
    return term, parents[0]["label"], f"{parents[0]['score']:.2f}", ", ".join(named[1:])
