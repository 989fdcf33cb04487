"""giant match"""

from pathlib import Path
from typing import Annotated

import typer

from giant.cli.options import ConfigFile, Json, MatcherModel
from giant.cli.output import print_json, print_table


def command(
    pairs: Annotated[
        Path,
        typer.Argument(metavar="PAIRS", help="Lines of {id, a, b}: texts, or objects {time, title, text}."),
    ],
    model: MatcherModel = None,
    config: ConfigFile = None,
    json: Json = False,
) -> None:
    """Say whether two articles tell of one event, or one story.

    Example: giant match examples/pairs.jsonl
    """
    from giant.matching import match

    matched = match(pairs, model=model, config=config)
    if json:
        print_json(matched.to_dict("records"))
    else:
        rows = ((name, f"{event:.2f}", f"{story:.2f}") for name, event, story in matched.to_numpy())
        print_table(["id", "same event", "same story"], rows)
