"""`giant embed` as a call: read a graph, learn its vectors, and ask them for neighbours and missing edges."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from rapidfuzz import process

from giant.embeddings.deepwalk import deepwalk
from giant.embeddings.graph import Graph, read_graph
from giant.embeddings.nearest import nearest_to
from giant.embeddings.transe import train_transe, transe
from giant.embeddings.vector_file import keys_of, read_vectors, write_vectors
from giant.errors import InputError
from giant.learning.arrays import unit
from giant.ontology.reading import Ontology
from giant.progress import log
from giant.tables import Table
from giant.text.normalize import normalize

_OPTIONS = {
    "transe": ("dimensions", "epochs"),
    "deepwalk": ("dimensions", "epochs"),
    "colake": ("documents", "encoder", "steps", "checkpoint"),
}
_KEYS = ("id", "label")


@dataclass(frozen=True)
class Embedding:
    graph: Graph
    vectors: np.ndarray  # row n is the unit vector of node n, if `placed`
    placed: np.ndarray  # a mask: TransE and DeepWalk know nothing of a node with no edge
    model: str = ""
    relearn: Callable[[Graph], np.ndarray] | None = None  # the same model's vectors for another graph
    relations: np.ndarray | None = None  # TransE's, in the order of `graph.relations`
    read_new: Callable[[str], np.ndarray] | None = None  # CoLAKE's vector for a name outside the graph

    def vector(self, text: str) -> np.ndarray:
        """Of the node with this id, label or alias. CoLAKE gives any other name a vector too."""
        if (node := self.graph.find(text)) is None and self.read_new and normalize(text):
            return self.read_new(text)
        return self.vectors[self._placed(text, node)]

    def neighbours(self, text: str, top: int = 10) -> list[dict[str, Any]]:
        """{id, label, score} of the nearest nodes by cosine, best first."""
        others = self.placed & (np.arange(len(self.graph)) != self.graph.find(text))
        found = zip(*nearest_to(self.vectors, self.vector(text), others, top), strict=True)
        return [self.graph.describe(node) | {"score": round(float(score), 3)} for node, score in found]

    def suggest(self, count: int = 20, seed: int = 0) -> list[dict[str, Any]]:
        """{id, label, type, to, to_label, score} of the likeliest missing isA edges, then correlate edges."""
        from giant.embeddings.suggestions.scoring import check_suggestible, suggest

        if self.relearn is None:
            raise InputError("Suggestions need a model, which saved vectors lack. Leave out --vectors.")
        check_suggestible(self.graph)
        return suggest(self.graph, self.vectors, self.relearn, count, seed)

    def save(self, path: Path | str, keys: str = "id") -> None:
        """Write the word2vec text format, with each node under its "id" or its "label"."""
        if keys not in _KEYS:
            raise InputError(f"There are no keys {keys!r}. Choose id or label.")
        write_vectors(Path(path), self.graph.nodes[keys][self.placed].tolist(), self.vectors[self.placed])

    def _placed(self, text: str, node: int | None) -> int:
        if node is not None and self.placed[node]:
            return node
        if node is not None:
            raise InputError(f"{text!r} has no vector, as it has no edge. --model colake reads names too.")
        raise unknown_node(self.graph, text)


def unknown_node(graph: Graph, text: str) -> InputError:
    close = process.extract(normalize(text), graph.names, limit=3, score_cutoff=70)
    labels = " or ".join(repr(graph.describe(node)["label"]) for _, _, node in close)
    remedy = f"Did you mean {labels}?" if close else "Name one that the graph has, or use --model colake."
    return InputError(f"No node has the id, label or alias {text!r}. {remedy}")


def embed(
    source: Graph | Ontology | Table,
    model: str = "transe",
    *,
    dimensions: int | None = None,
    epochs: int | None = None,
    documents: Table | None = None,
    encoder: str | None = None,
    steps: int | None = None,
    checkpoint: Path | str | None = None,
    seed: int = 0,
) -> Embedding:
    """Learn a vector for each node of an ontology's folder, a taxonomy or a table of triples."""
    if model not in _OPTIONS:
        raise InputError(f"There is no model {model!r}. Choose one of {', '.join(_OPTIONS)}.")
    options: dict[str, Any] = {
        "dimensions": dimensions,
        "epochs": epochs,
        "documents": Path(documents) if isinstance(documents, str) else documents,
        "encoder": encoder,
        "steps": steps,
        "checkpoint": checkpoint and Path(checkpoint),
    }
    given = {name: value for name, value in options.items() if value is not None}
    if stray := [name for name in given if name not in _OPTIONS[model]]:
        raise InputError(
            f"--{stray[0]} does not apply to --model {model}. Leave it out, or change the model."
        )
    graph = source if isinstance(source, Graph) else read_graph(source)
    return (_by_colake if model == "colake" else _by_edges)(graph, model, given | {"seed": seed})


def _by_edges(graph: Graph, model: str, options: dict[str, Any]) -> Embedding:
    def relearn(other: Graph) -> np.ndarray:
        vectors = (transe if model == "transe" else deepwalk)(other.triples, len(other), **options)
        return vectors * other.linked[:, None]

    if alone := (~graph.linked).sum():
        log.warning(
            "%d of %d nodes have no edge, and get no vector. --model colake reads names too",
            alone,
            len(graph),
        )
    if model == "deepwalk":
        return Embedding(graph, relearn(graph), graph.linked, model, relearn)
    found = train_transe(graph.triples, len(graph), **options)
    return Embedding(
        graph, found.nodes * graph.linked[:, None], graph.linked, model, relearn, found.relations
    )


def _by_colake(graph: Graph, model: str, options: dict[str, Any]) -> Embedding:
    from giant.embeddings.colake.training import train_colake

    if sum(any(map(str.isalpha, name)) for name in graph.names) < len(graph) / 2:
        raise InputError(
            "CoLAKE reads names, and most nodes have only a number. Give their names with --names."
        )
    colake = train_colake(graph, **options)
    states = colake.vectors(graph)
    centre = states.mean(0)  # an encoder's states all lean one way

    def relearn(other: Graph) -> np.ndarray:
        return unit(colake.vectors(other) - centre)

    def read_new(text: str) -> np.ndarray:
        log.info("%r is not in the graph: its vector comes from its name", text)
        return relearn(Graph.lone(text))[0]

    return Embedding(graph, unit(states - centre), np.ones(len(graph), bool), model, relearn, None, read_new)


def load_embedding(source: Graph | Path | str, path: Path | str) -> Embedding:
    """A graph with the vectors that were saved for it, by id or by label."""
    graph, (keys, vectors) = (
        source if isinstance(source, Graph) else read_graph(source),
        read_vectors(Path(path)),
    )
    rows = {key: row for row, key in enumerate(keys)}
    found = np.full(len(graph), -1)
    for column in _KEYS:
        for nodes in (graph.linked, np.ones(len(graph), bool)):  # a repeated label's key depends on which
            tried = np.full(len(graph), -1)
            tried[nodes] = [rows.get(key, -1) for key in keys_of(graph.nodes[column][nodes].tolist())]
            found = max(found, tried, key=lambda each: (each >= 0).sum())
    if (found < 0).all():
        raise InputError(
            f"{path} has a vector for none of the graph's nodes. Name the file made from this graph."
        )
    return Embedding(graph, unit(vectors)[found], found >= 0)
