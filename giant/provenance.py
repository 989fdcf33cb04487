"""What a build reads, and the record of it that is kept with the result."""

import glob
import hashlib
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from giant.config import Config, Inputs
from giant.errors import InputError
from giant.learning.weights import BUNDLED, WEIGHTS
from giant.locations import Location, Url, expand


def _matches(path: Location) -> Sequence[Location]:
    if isinstance(path, Url):
        return expand(path)
    if not isinstance(path, Path):
        return [path]
    return [path] if path.exists() else [*map(Path, sorted(glob.glob(str(path))))]  # noqa: PTH207


def expanded(paths: Iterable[Location]) -> tuple[Location, ...]:
    """Each file once, however often it is named, since its clicks would count twice."""
    files: dict[Location, Location] = {}
    for path in paths:
        if not (matches := _matches(path)):
            raise InputError(f"{path}: there is no such file. Check the path.")
        files |= {match.resolve() if isinstance(match, Path) else match: match for match in matches}
    return tuple(files.values())


def find_inputs(config: Config) -> tuple[Inputs, Path]:
    """The config's inputs with wildcards expanded, and its output folder."""
    inputs = config.inputs
    if not (inputs.logs or inputs.documents or inputs.news):
        raise InputError(
            "Name a log, --documents or --news. For example: giant build clicks.csv --out ontology/"
        )
    if config.out is None:
        raise InputError("Name the ontology's folder with --out DIR.")
    files = {role: expanded(getattr(inputs, role)) for role in ("logs", "documents", "news")}
    return inputs.model_copy(update=files), config.out


def _digest(path: Location) -> str | None:
    if not (isinstance(path, Path) and path.is_file()):  # neither a download nor a pipe is read again
        return None
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def describe_run(inputs: Inputs, config: Config) -> dict[str, Any]:
    files = [
        (role, path)
        for role, given in inputs
        for path in (given if isinstance(given, tuple) else [given])
        if path
    ]
    models = {folder.name: folder for folder in sorted(BUNDLED.iterdir())}
    models["phrases"] = config.phrases.model or models["phrases"]
    return {
        "version": version("giant-ontology"),
        "inputs": [{"role": role, "file": str(path), "sha256": _digest(path)} for role, path in files],
        "config": config.model_dump(mode="json"),
        "models": {name: _digest(folder / WEIGHTS) for name, folder in models.items()},
    }
