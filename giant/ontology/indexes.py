"""What is worked out at publishing, so that reading is quick at any size."""

from typing import Any

import numpy as np
import pandas as pd

from giant.ontology.documents import documents_by_key
from giant.ontology.draft import stack
from giant.ontology.edition import Edition, Tables
from giant.ontology.hierarchy import distinct, pair_codes, split_codes
from giant.ontology.identity import split
from giant.ontology.model import CHANGES, ITEM_KINDS, SOURCES, STATUSES
from giant.ontology.word_index import word_parts
from giant.text.normalize import normalize

SEVERAL = 3  # the queries and the documents that make a gap
SPARE_SCORE = 0.5  # of a candidate parent that may take in the children of a rejected root
_BASE_DOUBT, _NEWS = 0.2, 1.0


def name_table(nodes: pd.DataFrame, respellings: pd.DataFrame) -> pd.DataFrame:
    """key, node, own: `own` marks a spelling of the label, as against an alias."""
    listed = nodes[nodes["names"] != ""]
    pairs = zip(listed["node"].tolist(), listed["names"].tolist(), strict=True)
    aliases = pd.DataFrame(
        [(key, node) for node, names in pairs for key in split(names)], None, ["key", "node"]
    )
    return stack(stack(nodes[["key", "node"]], respellings).assign(own=True), aliases.assign(own=False))


def gap_table(edition: Edition) -> pd.DataFrame:
    """The types that the seed taxonomy lacks, with the queries and documents at or below each."""
    tables, hierarchy = edition.tables, edition.hierarchy
    nodes = tables["nodes"]
    seeded = set(nodes["key"][(nodes["source"] == "seed") & ~nodes["retired"]].tolist())
    types = (
        (nodes["kind"] == "concept") & (nodes["role"] == "type") & nodes["source"].isin(["mined", "derived"])
    )
    is_type = types.to_numpy(bool) & np.array([key not in seeded for key in nodes["key"].tolist()], bool)
    owners = tables["queries"]["node"].to_numpy()
    own_queries = np.bincount(owners[owners >= 0], minlength=len(nodes))
    queries = hierarchy.totals(np.flatnonzero(own_queries), own_queries)
    holders = tables["groups"]["node"].to_numpy()[tables["documents"]["grp"].to_numpy()]
    keys, holders = pd.factorize(tables["documents"]["key"])[0][holders >= 0], holders[holders >= 0]
    places, above = hierarchy.ancestors(holders)
    holders, keys = np.append(holders, above), np.append(keys, keys[places])
    holders, _ = split_codes(distinct(pair_codes(holders, keys)[is_type[holders]]))
    documents = np.bincount(holders, minlength=len(nodes))
    gaps = np.flatnonzero((queries >= SEVERAL) & (documents >= SEVERAL))
    return pd.DataFrame({"node": gaps, "queries": queries[gaps], "documents": documents[gaps]})


def index_parts(edition: Edition, tables: Tables, catalogue_terms: pd.DataFrame) -> dict[str, Any]:
    """Arrays with a place for each node; those that the queue filters go on with the substitutions."""
    nodes, rules, hierarchy = tables["nodes"], tables["substitutions"], edition.hierarchy
    columns = ["kind", "source", "status", "score", "demand"]
    items = stack(nodes[columns], rules.assign(kind="substitution", source="mined", demand=rules["clicks"]))
    changes = tables["changes"]
    changed = np.zeros(len(items), bool)
    changed[changes["node"][changes["change"] != "retired"].to_numpy(np.int64)] = True
    changed[len(nodes) :] = rules["new"].to_numpy(bool)
    score, demand = items["score"].to_numpy(np.float64), items["demand"].to_numpy(np.int64)
    # The root keeps a doubtful node of the middle ahead of a sure one at the top.
    priority = np.sqrt(demand) * (1 - score.clip(0, 1) + _BASE_DOUBT) * (1 + _NEWS * changed)
    texts = _search_texts(tables)
    return {
        "kind": _codes(items["kind"], ITEM_KINDS),
        "source": _codes(items["source"], SOURCES),
        "status": _codes(items["status"], STATUSES),
        "score": score,
        "changed": changed,
        "queue": np.argsort(-priority, kind="stable").astype(np.int32),
        "clicks": nodes["clicks"].to_numpy(np.int64),
        "demand": demand[: len(nodes)],
        "spare": _spare_parents(tables["candidates"], len(nodes)),
        "gaps": tables["gaps"]["node"].to_numpy(np.int32),
        "up_offsets": hierarchy.up.offsets,
        "up": hierarchy.up.targets,
        "down_offsets": hierarchy.down.offsets,
        "down": hierarchy.down.targets,
        "documents_by_key": documents_by_key(tables["documents"]["key"].tolist()),
        **texts,
        **word_parts(texts, _title_words(catalogue_terms)),
        **{f"changes_{change}": _rows_and_nodes(changes, change) for change in CHANGES},
    }


def _title_words(terms: pd.DataFrame) -> dict[str, int]:
    pairs = zip(terms["term"].tolist(), terms["documents"].tolist(), strict=True)
    return {term: count for term, count in pairs if term.isascii() and term.isalpha()}


def _codes(column: pd.Series, values: tuple[str, ...]) -> np.ndarray:
    return pd.Index(values).get_indexer(column).astype(np.int8)


def _rows_and_nodes(changes: pd.DataFrame, change: str) -> np.ndarray:
    places = np.flatnonzero(changes["change"] == change)
    return np.array([places + 1, changes["node"].to_numpy()[places]], np.int32)


def _spare_parents(candidates: pd.DataFrame, size: int) -> np.ndarray:
    best = candidates[candidates["score"] >= SPARE_SCORE].drop_duplicates("node")
    spare = np.full(size, -1, np.int32)
    spare[best["node"].to_numpy()] = best["target"].to_numpy()
    return spare


def _search_texts(tables: Tables) -> dict[str, Any]:
    """Each node's names, and its other queries, as one text to scan: it finds any part of a word in any
    language, which SQLite's tokenizers do not, and meets the most wanted nodes first."""
    names = [[normalize(label)] for label in tables["nodes"]["label"].tolist()]
    for node, alias in zip(
        *(tables["aliases"][column].tolist() for column in ("node", "alias")), strict=True
    ):
        names[node].append(normalize(alias))
    queries: list[list[str]] = [[] for _ in names]
    for node, text in zip(*(tables["queries"][column].tolist() for column in ("node", "text")), strict=True):
        if node >= 0 and text != names[node][0]:
            queries[node].append(text)
    parts: dict[str, Any] = {}
    for name, texts in (("names", names), ("queries", queries)):
        lines = [("\t" + "\t".join(line)).encode() if line else b"" for line in texts]
        parts[f"search_{name}"] = b"".join(lines)
        parts[f"search_{name}_ends"] = np.fromiter(map(len, lines), np.int64, len(lines)).cumsum()
    return parts
