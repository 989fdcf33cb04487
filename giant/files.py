"""Writing safely: never into a folder that holds something else, and never so that a reader sees a part."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from giant.errors import InputError

LOCK = ".lock"
# Put there by the system or by git, so they do not make a folder someone else's.
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini", "lost+found", ".gitkeep", ".gitignore")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path to write; it takes the place of `path` only when the block ends well."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    if path.exists() and not path.is_file():  # a pipe or device cannot be replaced
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        yield scratch
        if path.exists():
            scratch.chmod(path.stat().st_mode)
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def check_usable(folder: Path, marker: str, holding: str) -> None:
    """Refuse a path that is not a new folder, an empty one, or one with the `marker` file of its store."""
    remedy = f"Name a new or empty folder, or one that holds {holding}."
    if file := next(
        (path for path in (folder, *folder.parents) if path.exists() and not path.is_dir()), None
    ):
        raise InputError(f"{file} is a file. {remedy}")
    others = sorted(
        p.name for p in folder.glob("*") if p.name not in (LOCK, *_LITTER) and not p.match(f".{marker}.*.tmp")
    )
    if others and marker not in others:
        raise InputError(f"{folder} holds something else ({others[0]!r}), and was left as it is. {remedy}")
