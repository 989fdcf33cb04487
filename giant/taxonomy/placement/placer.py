"""The placer of one taxonomy: trained once, then asked for the parents of terms."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from importlib import metadata
from pathlib import Path

import numpy as np
import pandas as pd
import safetensors.numpy
from scipy.special import softmax

from giant.cache import ContentCache
from giant.errors import InputError
from giant.learning.arrays import unit
from giant.learning.weights import BUNDLED, load_weights
from giant.learning.workers import in_parallel
from giant.ontology.model import Taxonomy
from giant.progress import log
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
from giant.text.encoder import load_encoders
from giant.text.keys import singular
from giant.text.normalize import normalize

PRIOR = BUNDLED / "placer"
EPOCHS, RATE = 5, 3e-3
LEAF_BIAS = -1.0  # training shows more terms under leaves than a list of new terms has


@dataclass(frozen=True)
class Ranking:
    parents: np.ndarray  # [term, place]: rows of `Outline.nodes`, best first
    scores: np.ndarray  # the chance that each is the parent; what is left goes to the other nodes
    declined: np.ndarray

    @classmethod
    def of(cls, nodes: np.ndarray, scores: np.ndarray, declined: np.ndarray) -> "Ranking":
        order = np.argsort(-scores, axis=1, kind="stable")
        return cls(np.take_along_axis(nodes, order, 1), np.take_along_axis(scores, order, 1), declined)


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
    """Adapts the bundled weights to a taxonomy, and keeps them and its answers in `cache` by content."""

    def __init__(self, taxonomy: Taxonomy, settings: PlacementSettings, cache: Path) -> None:
        super().__init__(taxonomy, settings, cache)
        prior, _ = load_weights(PRIOR, "placer")
        content = [
            [encoder.identity for encoder in self.encoders],
            [wording.text for wording in self.wordings],
            [array.tolist() for array in self.tree.children.nonzero()],
        ]
        version = blake2b(safetensors.numpy.save(prior) + json.dumps(content).encode()).hexdigest()
        self._cache = ContentCache(cache, f"placer {metadata.version('giant-ontology')} {version}")
        (stored,) = self._cache.fetch(["weights"], lambda _: [self._train(prior)])
        self._network = Network(safetensors.numpy.load(stored))
        self._decline_share = settings.decline_share

    def rank(self, terms: Sequence[Wording], leaf_bias: float = LEAF_BIAS) -> Ranking:
        """Rank the parents of one or more terms. `leaf_bias` is added to the log fit of each leaf."""
        keys = [f"{term.name}\n{term.definition}" for term in terms]
        stored = self._cache.fetch(keys, lambda places: self._fit([terms[place] for place in places]))
        rows = np.frombuffer(b"".join(stored), np.float32).reshape(len(terms), 2, -1)
        nodes, fits = rows[:, 0].astype(int), rows[:, 1]
        heads = pd.factorize(np.array([singular(each.head) for each in (*self.wordings, *terms)], object))[0]
        # A leaf with the term's own head is never held back: a dome tent is one of the Tents.
        bias = np.where(heads[nodes] == heads[-len(terms) :, None], max(leaf_bias, 0), leaf_bias)
        scores = softmax(fits + bias * np.append(self.tree.child_counts == 0, False)[nodes], axis=1)
        declined = find_strangers(self.seed, self.encoders, terms, self._decline_share)
        return Ranking.of(nodes[:, :-1], scores[:, :-1], declined)

    def _fit(self, terms: list[Wording]) -> list[bytes]:
        """For each term its shortlist, ending in -1 for any other node, and the log fit of each."""
        vectors = self.seed.read(terms)

        def fit(batch: slice) -> np.ndarray:
            trees = Comparison(self.seed, rows_of(vectors, batch)).ego_trees()
            nodes = np.pad(trees.nodes, [(0, 0), (0, 1)], constant_values=-1)
            return np.hstack([nodes, self._network.fits(trees)], dtype=np.float32)

        return [
            row.tobytes()
            for part in in_parallel(fit, self.seed.batches(len(terms)), "Placing terms")
            for row in part
        ]

    def _train(self, prior: dict[str, np.ndarray]) -> bytes:
        log.info("Training the placer on the taxonomy's %s nodes, once", f"{len(self.tree):,}")
        lessons = make_lessons(self.seed)
        return safetensors.numpy.save(train([lessons], prior, epochs=EPOCHS, rate=RATE) if lessons else prior)
