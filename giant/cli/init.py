"""giant init"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from giant.cli.options import Json
from giant.cli.output import print_json


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write the project.")],
    json: Json = False,
) -> None:
    """Write an example project, with data and a config.

    Example: giant init my-project/
    """
    from giant.example import init

    config = init(folder)
    if json:
        print_json([{"config": str(config)}])
        return
    print(f"Wrote {config} and {folder / 'examples'}. Next:")
    print(f"  cd {shlex.quote(str(folder))}")
    print("  giant build examples/shop/clicks.csv --out ontology/    from the log alone")
    print(
        "  giant build --config giant.toml    with a taxonomy and exports; downloads sentence encoders once"
    )
