"""From a file as it was saved to one that a parser can read: unzipped, in UTF-8, and of a known format."""

import codecs
import gzip
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from giant.errors import InputError

Format = Literal["csv", "json", "parquet", "sheet"]

BLOCK = 1 << 20
_BINARY: dict[bytes, Format] = {b"PAR1": "parquet", b"PK\x03\x04": "sheet", b"\xd0\xcf\x11\xe0": "sheet"}
_OTHER_PACKERS = (b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh91AY", b"7z\xbc\xaf", b"Rar!\x1a")
_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*["}]')
# What Excel writes for Chinese and English. With every code page on offer, short files are guessed wrong.
_NARROW = ["gb18030", "cp950", "cp1252"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]


@dataclass(frozen=True)
class TableFile:
    name: Path  # as the user gave it, for messages
    path: Path  # what to parse
    format: Format
    encoding: str = ""  # of the user's file, if it is text

    def ends_with_line_break(self) -> bool:
        with self.path.open("rb") as file:
            file.seek(-1, 2)
            return file.read() in b"\r\n"


@contextmanager
def open_table(path: Path, encoding: str | None = None) -> Iterator[TableFile]:
    """The format is told by content, not by name. Any copy lies in a private folder until the block ends."""
    with tempfile.TemporaryDirectory(prefix="giant-") as scratch:
        plain = _unzip(path, _regular_file(path, Path(scratch, "piped")), Path(scratch, "unzipped"))
        start = _head(plain)
        if start.startswith(_OTHER_PACKERS):
            raise InputError(f"{path} is compressed, but not with gzip. Unpack it first.")
        if start[:4] in _BINARY:
            yield TableFile(path, plain, _BINARY[start[:4]])
            return
        encoding = _known_encoding(encoding) if encoding else _find_encoding(path, plain)
        if encoding not in ("utf-8", "utf-8-sig"):
            plain = _recode(path, plain, encoding, Path(scratch, "recoded"))
            start = _head(plain)
        if not start.removeprefix(codecs.BOM_UTF8).strip():
            raise InputError(f"{path} is empty. Export it again.")
        yield TableFile(path, plain, "json" if _JSON_START.match(start) else "csv", encoding)


def cut_off(name: Path, sign: str) -> InputError:
    return InputError(f"{name} is cut off or damaged: {sign}. Copy or export it again.")


def wrong_encoding(name: Path, encoding: str) -> InputError:
    return InputError(
        f"{name} is not valid {encoding} text. Save it as UTF-8, or name its encoding, as in --encoding gbk."
    )


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1 << 16)


def _regular_file(path: Path, copy: Path) -> Path:
    """A pipe can be read only once, so it is copied."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name the files in it, such as {path / '*.csv'}.")
    try:
        source = path.open("rb")
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}. Check the path.") from None
    with source:
        if path.is_file():
            return path
        with copy.open("wb") as target:
            shutil.copyfileobj(source, target, BLOCK)
    return copy


def _unzip(name: Path, path: Path, copy: Path) -> Path:
    if not _head(path).startswith(b"\x1f\x8b"):
        return path
    try:
        with gzip.open(path) as source, copy.open("wb") as target:
            shutil.copyfileobj(source, target, BLOCK)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise cut_off(name, "it does not unzip to its end") from None
    return copy


def _known_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Try utf-8, utf-16, gbk or cp1252.") from None
    name = codecs.lookup(encoding).name
    return "gb18030" if name in ("gbk", "gb2312") else name  # Windows writes more than either name says


def _is_wide(sample: bytes) -> bool:
    return sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or sample.count(0) * 10 > len(sample)


def _telling_sample(path: Path) -> bytes:
    """Bytes that tell encodings apart. In a mostly English file they may lie anywhere."""
    if _is_wide(start := _head(path)):
        return start[:-2] if start[-1] in range(0xD8, 0xDC) else start  # not half a surrogate pair
    lines: list[bytes] = []
    with path.open("rb") as file:
        while len(lines) < 1000 and (block := file.read(BLOCK // 4)):
            rest = file.readline(BLOCK)
            if not (block.isascii() and rest.isascii()):
                lines += [line for line in (block + rest).splitlines() if not line.isascii()]
    return b"\n".join(lines[:1000])


def _find_encoding(name: Path, path: Path) -> str:
    sample = _telling_sample(path)
    # A few broken characters, as where a logger cut a query short, leave a file UTF-8 all the same.
    as_utf8 = sample.decode(errors="ignore")
    broken = len(sample) - len(as_utf8.encode())
    sound = len(as_utf8) - len(as_utf8.encode("ascii", "ignore"))
    if broken * 3 <= sound and not _is_wide(sample):
        return "utf-8"
    from charset_normalizer import from_bytes

    likely = _WIDE if _is_wide(sample) else _NARROW
    fitting = from_bytes(sample, cp_isolation=likely, threshold=0.5, preemptive_behaviour=False)
    # A few Chinese words fit GBK and Big5 equally well; the commoner wins.
    guess = min(fitting, key=lambda fit: (fit.chaos, likely.index(fit.encoding)), default=None)
    if guess is None:
        raise wrong_encoding(name, "UTF-8, UTF-16, GBK, Big5 or Windows-1252")
    return codecs.lookup(guess.encoding).name


def _recode(name: Path, path: Path, encoding: str, copy: Path) -> Path:
    try:
        with path.open(encoding=encoding, newline="") as source, copy.open("wb") as target:
            while block := source.read(BLOCK):
                target.write(block.encode())
    except UnicodeError:
        raise wrong_encoding(name, encoding) from None
    return copy
