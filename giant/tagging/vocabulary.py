"""What can be offered as a tag: the live nodes of an ontology or a taxonomy, numbered from 0."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from giant.errors import InputError
from giant.ontology.formats import read_taxonomy
from giant.ontology.hierarchy import Hierarchy
from giant.ontology.model import LIVE, Taxonomy
from giant.ontology.reading import Ontology
from giant.tagging.counts import read_counts
from giant.text.sensitive import is_adult

EDGE_TYPES = ("isA", "involve", "correlate")
_TITLES = """
    SELECT nodes.id, documents.key, title AS text FROM documents
    JOIN groups USING (grp) JOIN nodes USING (node) ORDER BY documents.rowid
"""


@dataclass(frozen=True)
class Vocabulary:
    """Node n is row n of every array and matrix. Rejected, retired and adult nodes are not in it."""

    ids: np.ndarray
    labels: np.ndarray
    kinds: np.ndarray  # a taxonomy file's nodes are categories
    definitions: np.ndarray
    clicks: np.ndarray
    aliases: pd.DataFrame  # node, text
    queries: pd.DataFrame  # node, text
    titles: pd.DataFrame  # node, key, text: the documents clicked for a node, or an event's articles
    isa: sparse.csr_matrix  # children by parents; each entry is an edge's weight
    involve: sparse.csr_matrix  # as stored: from the edge's node to its target
    correlate: sparse.csr_matrix  # symmetric
    redirects: dict[str, str]  # a merged node's id, and its survivor's
    counted: bool = False  # the isA weights are counts from text: noisy, with cycles, and not transitive

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def _by_id(self) -> pd.Index:
        return pd.Index(self.ids, object)

    def find(self, ids: list[str]) -> np.ndarray:
        """The node of each id, or -1."""
        return self._by_id.get_indexer(pd.Index([self.redirects.get(id, id) for id in ids], object))

    @cached_property
    def related(self) -> sparse.csr_matrix:
        """Every edge, in both directions."""
        edges = self.isa + self.involve
        return edges.maximum(edges.T).maximum(self.correlate).tocsr()


Source: TypeAlias = "Vocabulary | Ontology | Path | str | pd.DataFrame"


def load_vocabulary(source: Source, language: str | None = None) -> Vocabulary:
    """Read an ontology's folder, a taxonomy in any format, or a table of term, parent and count."""
    if isinstance(source, Vocabulary):
        return source
    if isinstance(source, Ontology):
        return _of_ontology(source)
    if not isinstance(source, pd.DataFrame):
        if (source := Path(source)).is_dir():
            return _of_ontology(Ontology(source))
        if source.is_file() and (counts := read_counts(source)) is not None:
            return _of_counts(counts)
    return _of_taxonomy(read_taxonomy(source, language))


def _of_ontology(ontology: Ontology) -> Vocabulary:
    from giant.ontology.snapshot import take_snapshot

    view = ontology.view()
    snapshot = take_snapshot(view)
    nodes = snapshot.nodes
    titles = view.build.table(_TITLES)
    return _assemble(
        nodes[nodes["status"].isin(LIVE) & ~nodes["adult"]],
        snapshot.edges,
        snapshot.redirects,
        aliases=snapshot.aliases.rename(columns={"alias": "text"}),
        queries=snapshot.queries,
        titles=titles.assign(id=[snapshot.redirects.get(id, id) for id in titles["id"].tolist()]),
    )


def _of_taxonomy(taxonomy: Taxonomy) -> Vocabulary:
    nodes = taxonomy.nodes
    gone = nodes["deprecated"].to_numpy(bool) | _are_adult(nodes["label"])
    ids = nodes["id"].to_numpy(object)
    children, parents = (
        pd.Index(ids, object).get_indexer(taxonomy.parents[side]) for side in ("id", "parent")
    )
    children, parents = Hierarchy.of(children, parents, len(ids)).lift((children, parents), gone)
    edges = pd.DataFrame({"id": ids[children], "type": "isA", "target": ids[parents], "score": 1.0})
    aliases = nodes[["id", "aliases"]].explode("aliases").dropna().rename(columns={"aliases": "text"})
    return _assemble(nodes[~gone].assign(kind="category", clicks=0), edges, {}, aliases=aliases)


def _of_counts(counts: pd.DataFrame) -> Vocabulary:
    rows = counts.set_axis(["id", "target", "score"], axis=1).assign(type="isA")
    nodes = pd.DataFrame({"id": pd.concat([rows["target"], rows["id"]]).unique()}, dtype=object)
    nodes = nodes.assign(
        label=[id.replace("_", " ") for id in nodes["id"].tolist()],
        kind=np.where(nodes.index < rows["target"].nunique(), "concept", "entity"),
        definition="",
        clicks=0,
    )
    worded = np.array([any(map(str.isalnum, label)) for label in nodes["label"].tolist()], bool)
    return _assemble(nodes[worded & ~_are_adult(nodes["label"])], rows, {}, counted=True)


def _are_adult(labels: pd.Series) -> np.ndarray:
    return np.array([is_adult(label) for label in labels.tolist()], bool)


def _assemble(
    nodes: pd.DataFrame,
    edges: pd.DataFrame,
    redirects: dict[str, str],
    counted: bool = False,
    **texts: pd.DataFrame,
) -> Vocabulary:
    """From tables that name nodes by id. Rows about an id that `nodes` lacks are dropped."""
    if nodes.empty:
        raise InputError("The ontology has nothing to offer: every node is rejected, retired or adult.")
    index = pd.Index(nodes["id"].to_numpy(object), object)

    def numbered(name: str, *columns: str) -> pd.DataFrame:
        table = texts.get(name, pd.DataFrame(columns=["id", *columns]))
        table = table.assign(node=index.get_indexer(table["id"].to_numpy(object)))
        return table.loc[table["node"] >= 0, ["node", *columns]].drop_duplicates(ignore_index=True)

    def matrix(edge_type: str) -> sparse.csr_matrix:
        some = edges[edges["type"] == edge_type]
        rows, columns = (index.get_indexer(some[side].to_numpy(object)) for side in ("id", "target"))
        kept = (rows >= 0) & (columns >= 0) & (rows != columns)
        weights = some["score"].to_numpy(np.float32)[kept].clip(0.01)  # an edge with no score still counts
        return sparse.csr_matrix((weights, (rows[kept], columns[kept])), (len(index), len(index)))

    isa, involve, correlate = map(matrix, EDGE_TYPES)
    return Vocabulary(
        ids=index.to_numpy(),
        labels=nodes["label"].to_numpy(object),
        kinds=nodes["kind"].to_numpy(object),
        definitions=nodes["definition"].fillna("").to_numpy(object),
        clicks=nodes["clicks"].to_numpy(np.int64),
        aliases=numbered("aliases", "text"),
        queries=numbered("queries", "text"),
        titles=numbered("titles", "key", "text"),
        isa=isa,
        involve=involve,
        correlate=correlate.maximum(correlate.T).tocsr(),
        redirects=redirects,
        counted=counted,
    )
