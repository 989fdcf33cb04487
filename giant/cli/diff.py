from typing import Annotated, Any

import typer

from giant.cli.options import Json, OntologyDir
from giant.cli.output import print_json, print_table


def command(
    folder: OntologyDir,
    top: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Nodes for each kind of change.  [default: 10; all with --json]"
        ),
    ] = None,
    json: Json = False,
) -> None:
    """List what the last build changed.

    These are the nodes added, retired, renamed, moved and merged, and those that rose most.

    Example: giant diff ontology/
    """
    from giant.ontology.reading import Ontology

    diff = Ontology(folder).diff(limit=top if json else top or 10)
    if json:
        print_json(diff["items"])
        return
    since = f"since build {diff['previous']}" if diff["previous"] else "the first"
    counts = ", ".join(f"{count:,} {change}" for change, count in diff["totals"].items() if count)
    print(f"Build {diff['build']}, {since}: {counts or 'no changes'}.")
    for change, total in diff["totals"].items():
        if rows := [_row(item) for item in diff["items"] if item["change"] == change]:
            print()
            print_table([f"{change.capitalize()} ({len(rows):,} of {total:,})", "Demand", "Id", ""], rows)


def _row(item: dict[str, Any]) -> tuple[object, ...]:
    changed = (
        ""
        if item["before"] is None
        else " → ".join(str(item[side]) or "(root)" for side in ("before", "after"))
    )
    return item["label"], f"{item['demand']:,}", item["id"], changed
