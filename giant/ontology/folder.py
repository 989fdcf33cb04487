"""The store's folder: claiming it, locking it and keeping it tidy."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from giant.errors import GiantError, InputError
from giant.files import LOCK, check_usable
from giant.ontology.build_file import BUILDS, build_path
from giant.ontology.ledger import LEDGER, create_ledger, lineage, open_ledger, published_head, read_head

CACHE = "cache"
_SCRATCH = f".{LEDGER}.*.tmp"


@contextmanager
def locked(folder: Path, job: str = "build") -> Iterator[None]:
    """The operating system holds the lock, and drops it when the process ends, however it ends."""
    lock = FileLock(folder / LOCK, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise GiantError(f"Another {job} is running in {folder}. Try again when it has ended.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Hold a folder for a build. If the block ends with nothing ever published, what it made is removed."""
    _check_ours(folder)
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        try:
            if not (folder / LEDGER).exists():
                create_ledger(folder)
            _sweep(folder)
            yield
        finally:
            with suppress(OSError, GiantError):
                _remove_if_unpublished(folder, made)
                _sweep(folder)


def _check_ours(folder: Path) -> None:
    check_usable(folder, LEDGER, "an ontology")
    if (folder / LEDGER).exists():
        with open_ledger(folder):
            return


def _remove_if_unpublished(folder: Path, made: list[Path]) -> None:
    if (folder / LEDGER).exists():
        with open_ledger(folder) as ledger:
            if read_head(ledger).build:
                return
    for name in (BUILDS, CACHE):
        shutil.rmtree(folder / name, ignore_errors=True)
    for name in (f"{LEDGER}-journal", LEDGER, LOCK):  # the ledger marks the rest as ours, so it goes late
        (folder / name).unlink(missing_ok=True)
    for path in made:
        path.rmdir()


def _sweep(folder: Path) -> None:
    """Delete the files of builds that are not kept, and what a killed build left behind."""
    with open_ledger(folder) as ledger:
        kept = [number for (number,) in ledger.execute("SELECT number FROM builds")]
    builds = set((folder / BUILDS).glob("[0-9]*.sqlite")) - {build_path(folder, number) for number in kept}
    for path in (*builds, *(folder / BUILDS).glob(".*.tmp"), *folder.glob(_SCRATCH)):
        with suppress(OSError):  # Windows keeps a file that a reader has open; the next build tries again
            path.unlink()


def sync_names(folder: Path) -> None:
    """Put a folder's listing on the disk, so that a power cut cannot leave the pointer without its file."""
    with suppress(OSError):  # not every system can
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def rollback(folder: Path | str) -> dict[str, int]:
    """Publish the build before the current one again. Ids and decisions stay as they are."""
    folder = Path(folder)
    with open_ledger(folder) as ledger:
        published_head(ledger, folder)
    with locked(folder), open_ledger(folder, write=True) as ledger:
        current, *earlier = lineage(ledger)
        restored = next((number for number in earlier if build_path(folder, number).is_file()), None)
        if restored is None:
            raise InputError(
                f"{folder} keeps no build before build {current}, so there is none to go back to."
            )
        ledger.execute("UPDATE head SET build = ?", (restored,))
    return {"build": restored, "withdrawn": current}
