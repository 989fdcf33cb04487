"""Tagging documents with the nodes of an ontology or a taxonomy.

mentions ─ salience ─ key entities ─ every source's candidates ─ ranker ─ shortlist ─ ranker ─ tags
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from giant.learning.arrays import ranks
from giant.tagging.documents import in_batches
from giant.tagging.finder import Agreement, Finder
from giant.tagging.linking import NodeLinker
from giant.tagging.model import Model, load_model
from giant.tagging.reasons import explain
from giant.tagging.settings import TaggingSettings
from giant.tagging.vocabulary import Source, load_vocabulary

__all__ = ["Agreement", "Tagger"]


class Tagger:
    """Threads may share one, and it can be pickled. A document's tags do not depend on its batch."""

    def __init__(
        self, linker: NodeLinker, model: Model, settings: TaggingSettings, agreement: Agreement | None = None
    ) -> None:
        self.linker, self.vocabulary = linker, linker.names.vocabulary
        self.settings, self.agreement, self._rankers = settings, agreement, model.rankers
        self._finder = Finder(linker, settings.sources, model.salience, model.memory)

    @classmethod
    def load(
        cls,
        ontology: Source,
        model: Path | str | None = None,
        settings: TaggingSettings | None = None,
        agreement: Agreement | None = None,
    ) -> "Tagger":
        """`ontology` is what `load_vocabulary` takes. `agreement` reweighs mentions and tags."""
        settings, linker = settings or TaggingSettings(), NodeLinker(load_vocabulary(ontology))
        return cls(linker, load_model(model or settings.model, linker.names), settings, agreement)

    def tag(self, documents: pd.DataFrame) -> list[dict[str, Any]]:
        """{id, tags: [{id, label, kind, score, why}]} for each row of id, title and text; best first."""
        return [line for batch in in_batches(documents) for line in self._tag(batch)]

    def _tag(self, documents: pd.DataFrame) -> list[dict[str, Any]]:
        first, second = self._rankers
        batch, candidates = self._finder.find(documents, self.agreement)
        shortlist = self._finder.peers.shortlist(candidates, first(candidates.measures))
        odds = second(shortlist.measures).astype(float)
        if self.agreement:  # a node that is off topic loses odds; one that fits gains none
            odds += logit(self.agreement(documents, shortlist.document, shortlist.node).clip(1e-6, 0.5))
        scores = expit(odds)
        rank = ranks(shortlist.document, scores.round(6))
        rows = np.flatnonzero((rank < self.settings.top) & (scores >= self.settings.min_score))
        rows = rows[np.argsort(rank[rows], kind="stable")]
        tags, vocabulary = shortlist.take(rows), self.vocabulary
        lines: list[dict[str, Any]] = [{"id": id, "tags": []} for id in documents["id"].tolist()]
        named = (column[tags.node] for column in (vocabulary.ids, vocabulary.labels, vocabulary.kinds))
        for row, *tag in zip(
            tags.document, *named, scores[rows].round(3).tolist(), explain(batch, tags), strict=True
        ):
            lines[row]["tags"].append(dict(zip(("id", "label", "kind", "score", "why"), tag, strict=True)))
        return lines
