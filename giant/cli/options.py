"""Options that mean the same in every command."""

from pathlib import Path
from typing import Annotated, Any

import typer

Json = Annotated[bool, typer.Option("--json", help="Write JSON Lines to stdout, and nothing else there.")]
ConfigFile = Annotated[Path | None, typer.Option("--config", metavar="FILE", help="Settings, in TOML.")]
OntologyDir = Annotated[Path, typer.Argument(metavar="DIR", help="The ontology's folder.")]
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
TaggedDocuments = Annotated[
    list[Path],
    typer.Argument(metavar="DATA", help="Documents: {title, text, tags}. Tags are ids or labels."),
]
ModelOut = Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="Where to save the model.")]


def _trained_by(job: str) -> Any:
    return typer.Option(
        "--model", metavar="DIR", help=f"A model made by `giant train {job}`, not the bundled one."
    )


PhraseModel = Annotated[Path | None, _trained_by("phrases")]
MatcherModel = Annotated[Path | None, _trained_by("matcher")]
TaggerModel = Annotated[Path | None, _trained_by("tagger")]
