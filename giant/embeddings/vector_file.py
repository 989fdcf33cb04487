"""The word2vec text format: a line with the count and the width, then a key and its numbers on each line."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from giant.errors import InputError
from giant.files import replacing
from giant.tables.opening import cut_off, open_table, wrong_encoding

_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_HEADER = re.compile(r"(\d{1,12})\s+([1-9]\d{0,4})\s*")
_REMEDY = "Name a file in word2vec text format, such as `giant embed` writes."


def keys_of(names: Sequence[str]) -> list[str]:
    """A distinct key for each name. The format has no quoting, so spaces become _; a repeat gets ~2."""
    plain = [_BREAKS.sub("_", name) or "_" for name in names]
    keys, taken, counts = list(plain), set(plain), dict[str, int]()
    for row in sorted(range(len(names)), key=lambda row: plain[row] != names[row]):  # unchanged names first
        key = plain[row]
        counts[key] = counts.get(key, 0) + 1
        if counts[key] > 1:
            while f"{key}~{counts[key]}" in taken:
                counts[key] += 1
            keys[row] = f"{key}~{counts[key]}"
    return keys


def check_replaceable(path: Path) -> None:
    """Refuse to write over anything but earlier vectors, such as the input or an ontology's own files."""
    if path.is_dir() or any(parent.is_file() for parent in path.parents):
        raise InputError(f"{path} is a folder, or lies under a file. Name a file to write.")
    if not os.access(next(each for each in (path, *path.resolve().parents) if each.exists()), os.W_OK):
        raise InputError(f"{path} may not be written. Name a file in a folder of your own.")
    if path.suffix == ".gz":
        raise InputError(f"{path}: vectors are written as plain text. Leave out the .gz.")
    if path.is_file():
        with path.open(errors="replace", encoding="utf-8-sig") as file:
            if (first := file.readline(100)) and not _HEADER.fullmatch(first):
                raise InputError(f"{path} holds something else, and was left as it is. Name another file.")


def write_vectors(path: Path, names: Sequence[str], vectors: np.ndarray) -> None:
    """Write each name's vector under its key from `keys_of`."""
    check_replaceable(path)
    line = "%s" + " %.5f" * vectors.shape[1] + "\n"
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"{len(vectors)} {vectors.shape[1]}\n")
        file.writelines(line % (key, *row.tolist()) for key, row in zip(keys_of(names), vectors, strict=True))


def read_vectors(path: Path) -> tuple[list[str], np.ndarray]:
    """The keys, as text, and a row of float32 for each."""
    with open_table(path) as file:
        try:
            first, *lines = file.path.read_text("utf-8-sig").strip().split("\n")
        except UnicodeError:
            raise wrong_encoding(path, "UTF-8") from None
    if not (header := _HEADER.fullmatch(first)):
        raise InputError(f"{path}, line 1: it does not give the number of vectors and their width. {_REMEDY}")
    count, width = map(int, header.groups())
    if len(lines) != count:
        raise cut_off(path, f"it promises {count:,} vectors and has {len(lines):,} lines")
    keys, rows = [], []
    for number, line in enumerate(lines, 2):
        key, *cells = line.rsplit(None, width) or [""]
        try:
            row = np.array(cells, np.float32)
        except ValueError:
            row = np.empty(0, np.float32)
        if len(row) != width or not np.isfinite(row).all():
            raise InputError(f"{path}, line {number}: it is not a key and {width} numbers. {_REMEDY}")
        keys.append(key)
        rows.append(row)
    return keys, np.array(rows, np.float32).reshape(count, width)
