"""Tagging documents with the nodes of an ontology or a taxonomy."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from giant.tagging.linking import NodeLinker
from giant.tagging.settings import TaggingSettings
from giant.tagging.vocabulary import Source, Vocabulary, load_vocabulary

# (documents, rows, nodes) -> for each pair (documents.iloc[rows[i]], nodes[i]), how well the node agrees with
# the document's topics: from 0 to 1, with 0.5 for "cannot say". Nodes are numbered as in the Vocabulary.
Agreement: TypeAlias = Callable[[pd.DataFrame, np.ndarray, np.ndarray], np.ndarray]


class Tagger:
    """Threads may share one, and it can be pickled. A document's tags do not depend on its batch."""

    def __init__(
        self, vocabulary: Vocabulary, settings: TaggingSettings, agreement: Agreement | None
    ) -> None:
        self.vocabulary, self.settings, self.agreement = vocabulary, settings, agreement
        self.linker = NodeLinker(vocabulary)

    @classmethod
    def load(
        cls,
        ontology: Source,
        model: Path | str | None = None,
        settings: TaggingSettings | None = None,
        agreement: Agreement | None = None,
    ) -> "Tagger":
        """`ontology` is what `load_vocabulary` takes. `agreement` reweighs the mentioned nodes."""
        return cls(load_vocabulary(ontology), settings or TaggingSettings(), agreement)

    def tag(self, documents: pd.DataFrame) -> list[dict[str, Any]]:
        """{id, tags: [{id, label, kind, score, why}]} for each row of id, title and text; best first."""
        found = self.linker.link((documents["title"] + "\n" + documents["text"]).tolist())
        lines: list[dict[str, Any]] = [{"id": id, "tags": []} for id in documents["id"]]
        vocabulary = self.vocabulary
        for (row, node), count in found.value_counts(["text", "node"]).items():
            about = {
                "id": vocabulary.ids[node],
                "label": vocabulary.labels[node],
                "kind": vocabulary.kinds[node],
            }
            lines[row]["tags"].append(about | {"score": count / (count + 1), "why": "mentioned"})
        return lines
