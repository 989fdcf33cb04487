"""What is embedded: an ontology's folder, a taxonomy or a file of triples, as numbered nodes and edges."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from giant.embeddings.triples_file import read_names, read_triples
from giant.errors import InputError
from giant.ontology.build_file import AMONG
from giant.ontology.formats import read_taxonomy
from giant.ontology.model import LIVE
from giant.ontology.reading import Ontology
from giant.tables import Table, name_of
from giant.text.normalize import normalize

_NODE_COLUMNS = ["id", "label", "kind", "definition"]


@dataclass(frozen=True)
class Graph:
    nodes: pd.DataFrame  # id, label, kind, definition; node n is row n
    relations: list[str]
    triples: np.ndarray  # distinct rows of head, relation, tail
    aliases: pd.DataFrame  # node, alias
    settled: list[str] = field(default_factory=list)  # ids of the nodes whose parent an analyst chose

    @classmethod
    def of(
        cls, edges: pd.DataFrame, nodes: pd.DataFrame | None = None, aliases: pd.DataFrame | None = None
    ) -> "Graph":
        """From tables by id: head, relation and tail; id and label; id and alias. Loops are left out."""
        if nodes is None:
            ids = pd.unique(edges[["head", "tail"]].to_numpy(object).ravel())
            nodes = pd.DataFrame({"id": ids, "label": ids})
        nodes = nodes.reindex(columns=_NODE_COLUMNS, fill_value="").fillna("").astype(object)
        index = pd.Index(nodes["id"])
        heads, tails = (index.get_indexer(edges[end].to_numpy(object)) for end in ("head", "tail"))
        kept = (heads >= 0) & (tails >= 0) & (heads != tails)
        kinds, relations = pd.factorize(edges["relation"][kept], sort=True)
        triples = pd.DataFrame(np.column_stack([heads[kept], kinds, tails[kept]])).drop_duplicates()
        aliases = pd.DataFrame(columns=["id", "alias"]) if aliases is None else aliases
        aliases = aliases.assign(node=index.get_indexer(aliases["id"].to_numpy(object)))
        return cls(
            nodes.reset_index(drop=True),
            relations.tolist(),
            triples.to_numpy(np.int64),
            aliases.loc[aliases["node"] >= 0, ["node", "alias"]],
        )

    @classmethod
    def lone(cls, label: str) -> "Graph":
        edges = pd.DataFrame(columns=["head", "relation", "tail"])
        return cls.of(edges, pd.DataFrame({"id": [""], "label": [label]}))

    def __len__(self) -> int:
        return len(self.nodes)

    @cached_property
    def names(self) -> list[str]:
        """The labels, normalised."""
        return [normalize(label.replace("_", " ")) for label in self.nodes["label"].tolist()]

    @cached_property
    def linked(self) -> np.ndarray:
        """Whether each node has an edge."""
        return np.bincount(self.triples[:, ::2].ravel(), minlength=len(self)) > 0

    def find(self, text: str) -> int | None:
        """The node with this id; else the first with this label or alias, however it is typed."""
        if len(found := np.flatnonzero(self.nodes["id"] == text)):
            return int(found[0])
        if (name := normalize(text.replace("_", " "))) in self.names:
            return self.names.index(name)
        return next((node for node, alias in self.aliases.to_numpy() if normalize(alias) == name), None)

    def describe(self, node: int) -> dict[str, str]:
        return {"id": self.nodes["id"].iat[node], "label": self.nodes["label"].iat[node]}


def read_graph(source: Ontology | Table, names: Path | str | None = None) -> Graph:
    """`names` is a table of id and name for the nodes of a triples file."""
    source = source.folder if isinstance(source, Ontology) else source
    source, name = Path(source) if isinstance(source, str) else source, name_of(source)
    folder = isinstance(source, Path) and source.is_dir()
    if isinstance(source, Path) and source.exists() and not folder and not source.is_file():
        raise InputError(f"{name} is a pipe or a device. Save the graph as a file, and name that.")
    triples = None if folder else read_triples(source)
    if triples is not None:
        graph = _of_triples(triples, names)
    elif names:
        raise InputError(f"{name} is no file of triples, and has names of its own. Leave out --names.")
    else:
        graph = _of_ontology(Path(name)) if folder else _of_taxonomy(source)
    if not len(graph.triples):
        raise InputError(f"{name} has no edge between two nodes, so there is nothing to learn. Add edges.")
    return graph


def _of_triples(triples: pd.DataFrame, names: Path | str | None) -> Graph:
    graph = Graph.of(triples)
    if names is None:
        return graph
    nodes = graph.nodes[["id"]].merge(read_names(Path(names)), how="left")
    if nodes["label"].isna().all():
        raise InputError(f"{names} names none of the nodes. Put their ids in its first column.")
    return Graph.of(triples, nodes.assign(label=nodes["label"].fillna(nodes["id"])))


def _of_ontology(folder: Path) -> Graph:
    ontology = Ontology(folder)
    snapshot, view = ontology.snapshot(), ontology.view()
    nodes = snapshot.nodes
    nodes = nodes[nodes["status"].isin(LIVE) & ~nodes["adult"]]
    edges = snapshot.edges.rename(columns={"id": "head", "type": "relation", "target": "tail"})
    moved = view.build.rows(f"SELECT id FROM nodes WHERE node {AMONG}", list(view.overlay.moved))
    return replace(Graph.of(edges, nodes, snapshot.aliases), settled=[id for (id,) in moved])


def _of_taxonomy(source: Table) -> Graph:
    try:
        taxonomy = read_taxonomy(source)
    except InputError as error:
        if " has no column " not in str(error):
            raise
        raise InputError(f"{error} A file of triples needs three columns: head, relation, tail.") from None
    nodes = taxonomy.nodes[~taxonomy.nodes["deprecated"].astype(bool)]
    edges = taxonomy.parents.rename(columns={"id": "head", "parent": "tail"}).assign(relation="isA")
    aliases = nodes[["id", "aliases"]].explode("aliases").dropna().rename(columns={"aliases": "alias"})
    return Graph.of(edges, nodes.assign(kind="category"), aliases)
