"""Where a build's inputs lie: at a path, at an fsspec URL such as s3://logs/*.csv.gz, or in memory."""

import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from giant.errors import InputError

if TYPE_CHECKING:  # the config needs this module, but not pandas
    import pandas as pd

_URL = re.compile(r"(\w+::)*[a-zA-Z][\w+.-]+://")
_WEB = ("http://", "https://")  # here ? starts a query, which may be a signature


@dataclass(frozen=True, repr=False)
class Url:
    address: str

    def __repr__(self) -> str:
        """Without a password or a signature, since it is printed and kept with the build."""
        shown = re.sub(r"(?<=://)[^/]*:[^/]*@", "", self.address)
        return shown.partition("?")[0] if any(web in shown for web in _WEB) else shown


class InMemory:
    def __init__(self, table: "pd.DataFrame") -> None:
        self.table = table

    def __repr__(self) -> str:
        return "The table"


Location = Path | Url | InMemory


def is_table(given: object) -> bool:
    return hasattr(given, "to_parquet")


def locate(given: Any) -> Location:
    if isinstance(given, str):
        return Url(given) if _URL.match(given) else Path(given)
    if is_table(given):
        return InMemory(given)
    if not isinstance(given, Location):
        raise ValueError("give a path or a URL, in quotes")
    return given


@contextmanager
def _reaching(url: Url) -> Iterator[None]:
    """Each backend has errors of its own, and their messages may quote a password."""
    try:
        yield
    except ImportError as error:
        raise InputError(f"{url} needs a package that fsspec can read it with: {error}") from None
    except FileNotFoundError:
        raise InputError(f"{url}: there is no such file. Check the URL.") from None
    except Exception as error:
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise InputError(
            f"{url} cannot be fetched ({cause}). Check the URL, your credentials, and the room in TMPDIR."
        ) from None


def expand(url: Url) -> list[Url]:
    """The files that the wildcards match."""
    if url.address.startswith(_WEB) or "::" in url.address or not re.search(r"[*?\[]", url.address):
        return [url]
    import fsspec

    with _reaching(url):
        system, pattern = fsspec.url_to_fs(url.address)
        # What stands before the path, such as a host, is no part of the matches.
        start = url.address.removesuffix(pattern) if url.address.endswith(pattern) else ""
        matches = sorted(system.glob(pattern))
        if not matches:
            raise FileNotFoundError
    return [Url(start + match if start else system.unstrip_protocol(match)) for match in matches]


@contextmanager
def fetched(locations: Sequence[Location]) -> Iterator[list[Path]]:
    """Each as a local file. Copies lie in a private folder until the block ends, and errors name the URL."""
    with tempfile.TemporaryDirectory(prefix="giant-") as folder:
        paths = [_local(location, Path(folder, str(number))) for number, location in enumerate(locations)]
        try:
            yield paths
        except InputError as error:
            for path, location in zip(paths, locations, strict=True):
                error.args = (str(error).replace(str(path), str(location)),)
            raise


def _local(location: Location, folder: Path) -> Path:
    if isinstance(location, Path):
        return location
    folder.mkdir()
    if isinstance(location, Url):
        return _download(location, folder)
    from giant.tables.typed import write_parquet

    write_parquet(location.table, copy := folder / "table.parquet")
    return copy


def _download(url: Url, folder: Path) -> Path:
    import fsspec

    copy = folder / (PurePosixPath(str(url)).name or "file")  # some formats are told by their ending
    with _reaching(url):
        system, path = fsspec.url_to_fs(url.address)
        with system.open(path, "rb") as source, copy.open("wb") as target:
            shutil.copyfileobj(source, target, 1 << 20)
    return copy
