"""A tagger on disk. Nodes and terms are kept by id and by text, so that it outlives a rebuild."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from giant.errors import InputError
from giant.learning.weights import BUNDLED, load_weights, save_weights
from giant.progress import log
from giant.tagging.memory import Memory, rekeyed
from giant.tagging.names import Names
from giant.tagging.ranker import Ranker

BUNDLED_TAGGER = BUNDLED / "tagger"
_MATRICES = ("documents", "tags", "weights")
_STRANGE = 0.5  # a model of whose tags the vocabulary has fewer was trained for another

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Model:
    salience: np.ndarray
    rankers: list[Ranker]
    memory: Memory | None = None


def save_model(model: Model, folder: Path, names: Names | None = None) -> None:
    arrays: Arrays = {"salience": model.salience.astype(float)}
    about: dict[str, Any] = {"model": "tagger", "columns": [ranker.columns for ranker in model.rankers]}
    for stage, ranker in enumerate(model.rankers):
        arrays |= {f"{stage}.means": ranker.means, f"{stage}.scales": ranker.scales}
        for number, (weights, biases) in enumerate(ranker.layers):
            arrays |= {f"{stage}.weights.{number}": weights, f"{stage}.biases.{number}": biases}
    if (memory := model.memory) and names:
        size = len(names.vocabulary)
        nodes = np.flatnonzero(memory.tags.getnnz(axis=0) + memory.signs.sum(axis=(0, 1)))
        terms = memory.targets[memory.targets >= size] - size
        arrays["targets"] = np.searchsorted(np.append(nodes, size + terms), memory.targets)
        about |= {"nodes": names.vocabulary.ids[nodes].tolist(), "terms": names.terms[terms].tolist()}
        arrays |= {"keys": memory.keys, "rarity": memory.rarity, "biases": memory.biases}
        arrays["signs"] = np.ascontiguousarray(memory.signs[:, :, nodes])
        matrices = (memory.documents, memory.tags[:, nodes], memory.weights)
        for name, matrix in zip(_MATRICES, matrices, strict=True):
            arrays |= {
                f"{name}.data": matrix.data.astype(np.float32),
                f"{name}.shape": np.array(matrix.shape),
            }
            arrays |= {f"{name}.indices": matrix.indices, f"{name}.indptr": matrix.indptr}
    save_weights(folder, arrays, about)


def load_model(folder: Path | str | None, names: Names) -> Model:
    arrays, about = load_weights(Path(folder or BUNDLED_TAGGER), "tagger")
    rankers = [
        Ranker(
            columns,
            arrays[f"{stage}.means"],
            arrays[f"{stage}.scales"],
            [(arrays[f"{stage}.weights.{n}"], arrays[f"{stage}.biases.{n}"]) for n in range(3)],
        )
        for stage, columns in enumerate(about["columns"])
    ]
    return Model(
        arrays["salience"], rankers, _memory(folder, arrays, about, names) if "nodes" in about else None
    )


def _memory(folder: object, arrays: Arrays, about: dict[str, Any], names: Names) -> Memory:
    size = len(names.vocabulary)
    documents, tags, weights = (
        sparse.csr_matrix(
            tuple(arrays[f"{name}.{part}"] for part in ("data", "indices", "indptr")),
            tuple(arrays[f"{name}.shape"]),
        )
        for name in _MATRICES
    )
    nodes, used = names.vocabulary.find(about["nodes"]), tags.getnnz(axis=0) > 0
    if (lost := int((nodes[used] < 0).sum())) > _STRANGE * used.sum():
        raise InputError(
            f"{folder} was trained for another ontology: this one lacks {lost:,} of its {used.sum():,} tags. "
            "Name that ontology with --ontology, train again, or leave --model out."
        )
    if lost:
        log.info("%s: %d of its tags are no longer in the ontology, and will not be given.", folder, lost)
    terms = names.terms.get_indexer(pd.Index(about["terms"], object))
    targets = np.append(nodes, np.where(terms < 0, -1, size + terms))[arrays["targets"]]
    counts = arrays["signs"].reshape(-1, len(nodes))
    signs = np.array([np.bincount(nodes + 1, row, size + 1)[1:] for row in counts], np.int32)
    tags, signs = rekeyed(tags, nodes, size).sign(), signs.reshape(-1, 2, size)
    return Memory(
        arrays["keys"], arrays["rarity"], documents, tags, targets, weights, arrays["biases"], signs
    )
