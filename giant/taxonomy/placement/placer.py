"""The placer of one taxonomy: trained once, then asked for the parents of terms."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

import numpy as np
import pandas as pd
import safetensors.numpy
from scipy.special import softmax

from giant.cache import ContentCache
from giant.errors import InputError
from giant.learning.weights import BUNDLED, load_weights
from giant.ontology.model import Taxonomy
from giant.progress import log, track
from giant.taxonomy.placement.ego_trees import Comparison
from giant.taxonomy.placement.glosses import with_glosses
from giant.taxonomy.placement.lessons import make_lessons
from giant.taxonomy.placement.network import Network, train
from giant.taxonomy.placement.seed import Seed
from giant.taxonomy.placement.settings import PlacementSettings
from giant.taxonomy.placement.strangers import find_strangers
from giant.taxonomy.placement.tree import Tree
from giant.taxonomy.placement.views import rows_of
from giant.taxonomy.placement.wording import Wording, read_wordings
from giant.text.encoder import load_encoders, unit
from giant.text.normalize import normalize

PRIOR = BUNDLED / "placer"
EPOCHS, RATE = 5, 3e-3
LEAF_BIAS = -1.0  # training shows more terms under leaves than a list of new terms has


@dataclass(frozen=True)
class Ranking:
    parents: np.ndarray  # [term, place]: rows of `Outline.nodes`, best first
    scores: np.ndarray  # the chance that each is the parent; what is left goes to the other nodes
    declined: np.ndarray


class Outline:
    """The nodes that may be parents, which deprecated ones may not, and their seed."""

    def __init__(self, taxonomy: Taxonomy, settings: PlacementSettings, cache: Path) -> None:
        self.nodes = taxonomy.nodes[~taxonomy.nodes["deprecated"].astype(bool)].reset_index(drop=True)
        if self.nodes.empty:
            raise InputError("The taxonomy has no node that is not deprecated. Give one with live nodes.")
        ids, labels = pd.Index(self.nodes["id"]), self.nodes["label"].tolist()
        child, parent = (ids.get_indexer(taxonomy.parents[column]) for column in ("id", "parent"))
        live = (child >= 0) & (parent >= 0)
        self.tree = Tree.of(len(ids), child[live], parent[live])
        self.encoders = load_encoders(settings.encoder, labels, cache)
        self._subject = None
        if settings.wordnet:
            self._subject = unit(self.encoders[0].encode([*map(normalize, labels)]).mean(axis=0))
        self.wordings = self.describe(labels, self.nodes["definition"].tolist())
        self.seed = Seed(self.tree, self.wordings, self.encoders)

    def describe(self, names: Sequence[str], definitions: Sequence[str]) -> list[Wording]:
        if self._subject is not None:
            definitions = with_glosses(names, definitions, self.encoders[0], self._subject)
        return read_wordings(names, definitions)


class Placer(Outline):
    """Adapts the bundled weights to a taxonomy, and keeps the result in `cache` under its content."""

    def __init__(self, taxonomy: Taxonomy, settings: PlacementSettings, cache: Path) -> None:
        super().__init__(taxonomy, settings, cache)
        prior, _ = load_weights(PRIOR, "placer")
        content = [
            [encoder.identity for encoder in self.encoders],
            [wording.text for wording in self.wordings],
            [array.tolist() for array in self.tree.children.nonzero()],
        ]
        version = blake2b(safetensors.numpy.save(prior)).hexdigest()
        store = ContentCache(cache, f"placer {version} {EPOCHS} {RATE}")
        (stored,) = store.fetch([json.dumps(content)], lambda _: [self._train(prior)])
        self._network = Network(safetensors.numpy.load(stored))
        self._decline_share = settings.decline_share

    def rank(self, terms: Sequence[Wording], leaf_bias: float = LEAF_BIAS) -> Ranking:
        """Rank the parents of one or more terms. `leaf_bias` is added to the log fit of each leaf."""
        vectors, parts = self.seed.read(terms), []
        for batch in track(self.seed.batches(len(terms)), "Placing terms"):
            comparison = Comparison(self.seed, rows_of(vectors, batch))
            trees = comparison.ego_trees()
            fits = self._network.fits(trees)
            fits[:, :-1] += leaf_bias * (self.tree.child_counts[trees.nodes] == 0)
            parts.append((trees.nodes, softmax(fits, axis=1)[:, :-1]))
        nodes, scores = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(-scores, axis=1, kind="stable")
        nodes, scores = np.take_along_axis(nodes, order, 1), np.take_along_axis(scores, order, 1)
        return Ranking(nodes, scores, find_strangers(self.seed, self.encoders, terms, self._decline_share))

    def _train(self, prior: dict[str, np.ndarray]) -> bytes:
        log.info("Training the placer on the taxonomy's %s nodes, once", f"{len(self.tree):,}")
        lessons = make_lessons(self.seed)
        return safetensors.numpy.save(train([lessons], prior, epochs=EPOCHS, rate=RATE) if lessons else prior)
