"""Options that mean the same in every command."""

from pathlib import Path
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Write JSON Lines to stdout, and nothing else there.")]
ConfigFile = Annotated[Path | None, typer.Option("--config", metavar="FILE", help="Settings, in TOML.")]
OntologyDir = Annotated[Path, typer.Argument(metavar="DIR", help="The ontology's folder.")]
PhraseModel = Annotated[
    Path | None,
    typer.Option(
        "--model", metavar="DIR", help="A model made by `giant train phrases`, not the bundled one."
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option(
        "--scheduler",
        metavar="ADDRESS",
        help="Run on the workers of this Dask scheduler, as tcp://HOST:8786.",
    ),
]
Vocabulary = Annotated[
    Path,
    typer.Option("--ontology", metavar="DIR_OR_FILE", help="An ontology's folder, or a taxonomy file."),
]
TaggerModel = Annotated[
    Path | None,
    typer.Option("--model", metavar="DIR", help="A model made by `giant train tagger`, not the bundled one."),
]
