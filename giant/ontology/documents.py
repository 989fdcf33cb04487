"""The documents that a build knows: those of a node, and the nodes of one."""

import zlib
from collections.abc import Sequence

import numpy as np

from giant.learning.arrays import ranges
from giant.ontology.build_file import AMONG, Build
from giant.ontology.hierarchy import split_codes
from giant.ontology.view import Json

_GROUPS = 3  # of a node, the heaviest, whose documents are read


def _hashes(keys: Sequence[str]) -> np.ndarray:
    encoded = (key.encode(errors="replace") for key in keys)
    return np.fromiter(map(zlib.crc32, encoded), np.int64, len(keys)) >> 1


def documents_by_key(keys: Sequence[str]) -> np.ndarray:
    """Each row's hash and number, sorted. SQLite takes several times as long to index the keys."""
    return np.sort(_hashes(keys) << 32 | np.arange(1, len(keys) + 1))


def find_documents(build: Build, keys: Sequence[str]) -> list[tuple[str, str, int, int]]:
    """The key, title, node (or -1) and clicks of each row about one of these documents."""
    index, hashes = build.array("documents_by_key"), _hashes(keys) << 32
    first, last = index.searchsorted(hashes), index.searchsorted(hashes | 0xFFFFFFFF, "right")
    query = f"""SELECT key, title, node, documents.clicks FROM documents JOIN groups USING (grp)
        WHERE documents.rowid {AMONG}"""
    wanted = set(keys)
    rows = build.rows(query, split_codes(index[ranges(first, last - first)])[1])
    return [row for row in rows if row[0] in wanted]


def top_documents(build: Build, nodes: Sequence[int], limit: int) -> list[Json]:
    """The most clicked `id`, `title` and `clicks` of the nodes. The work is bounded."""
    groups = "SELECT grp FROM groups WHERE node = ? ORDER BY clicks DESC LIMIT ?"
    documents = "SELECT key, title, clicks FROM documents WHERE grp = ? LIMIT ?"
    found: dict[str, Json] = {}
    for (group,) in (row for node in nodes for row in build.rows(groups, node, _GROUPS)):
        for id, title, clicks in build.rows(documents, group, limit):
            found.setdefault(id, {"id": id, "title": title, "clicks": 0})["clicks"] += clicks
    return sorted(found.values(), key=lambda row: -row["clicks"])[:limit]
