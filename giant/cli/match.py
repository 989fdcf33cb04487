"""giant match"""

from pathlib import Path
from typing import Annotated

import typer

from giant.cli.options import ConfigFile, Json
from giant.cli.output import print_json, print_table


def command(
    pairs: Annotated[
        Path,
        typer.Argument(metavar="PAIRS", help="Lines of {id, a, b}: texts, or objects {time, title, text}."),
    ],
    model: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A model made by `giant train matcher`, not the bundled one."),
    ] = None,
    config: ConfigFile = None,
    json: Json = False,
) -> None:
    """Say how likely two articles or headlines are to tell of one event, and of one story.

    Example: giant match examples/pairs.jsonl
    """
    from giant.config import load_config
    from giant.events.pairs import match

    settings = load_config(config).events
    matched = match(pairs, settings.model_copy(update={"model": model or settings.model}))
    if json:
        print_json(matched.to_dict("records"))
    else:
        rows = ((name, f"{event:.2f}", f"{story:.2f}") for name, event, story in matched.to_numpy())
        print_table(["id", "same event", "same story"], rows)
