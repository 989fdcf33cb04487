"""What an ontology knows of a corpus: the entities that it mentions, and the hierarchy above them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from giant.embeddings.transe import transe
from giant.embeddings.vector_file import keys_of, read_vectors
from giant.errors import InputError
from giant.learning.arrays import ranks
from giant.learning.sparse import heaviest
from giant.ontology.hierarchy import Hierarchy, Links, join_pairs
from giant.tagging.linking import NodeLinker
from giant.tagging.names import PART, Names
from giant.text.words import Tokens
from giant.topics.corpus import Occurrences, are_fillers, renumbered, telling

DIMENSIONS = 32
_COUNTED_PARENTS = 2


@dataclass(frozen=True)
class Knowledge:
    """A concept is a node that is mentioned, or stands above one that is. Concepts have their own numbers."""

    names: Names
    entities: np.ndarray  # each entity's likeliest node
    concepts: np.ndarray  # each concept's node
    hierarchy: Hierarchy  # of the concepts
    senses: Links  # from an entity to the concepts that it may mean
    spellings: dict[str, int]  # the entity of each name that was found, for linking new documents
    mentions: Occurrences

    @cached_property
    def covers(self) -> sparse.csr_matrix:
        """Concepts x entities: 1 where the concept is the entity or stands above it."""
        own = np.searchsorted(self.concepts, self.entities)
        entities, above = join_pairs((np.arange(len(own)), own), self.hierarchy.ancestors(own))
        return sparse.csr_matrix((np.ones(len(above)), (above, entities)), (len(self.concepts), len(own)))

    def vectors(self, file: Path | None, seed: int) -> np.ndarray:
        """A row for each entity: from a file, or else by TransE on the edges among the concepts."""
        vocabulary = self.names.vocabulary
        if file is not None:
            keys, vectors = read_vectors(file)
            if vectors.shape[1] < 2:
                raise InputError(
                    f"{file} has vectors of one number, which have no direction. Give wider ones."
                )
            rows = {key: row for row, key in enumerate(keys)}
            by_id, by_label = (keys_of(list(names)) for names in (vocabulary.ids, vocabulary.labels))
            found = np.array([rows.get(by_id[n], rows.get(by_label[n], -1)) for n in self.entities.tolist()])
            if (lacking := self.entities[found < 0]).size:
                raise InputError(
                    f"{file} has no vector for {len(lacking):,} of the {len(found):,} linked entities, "
                    f"such as {vocabulary.labels[lacking[0]]!r}. Make it from this ontology with "
                    "`giant embed`, or leave out --vectors."
                )
            return vectors[found]
        edges = (vocabulary.isa, vocabulary.involve, vocabulary.correlate)
        pairs = [matrix[self.concepts][:, self.concepts].nonzero() for matrix in edges]
        triples = [np.column_stack([a, np.full(len(a), kind), b]) for kind, (a, b) in enumerate(pairs)]
        vectors = transe(np.concatenate(triples), len(self.concepts), dimensions=DIMENSIONS, seed=seed)
        return vectors[np.searchsorted(self.concepts, self.entities)]


def link(tokens: Tokens, names: Names, keep_senses: bool = False) -> Knowledge:
    """An entity is a node. With `keep_senses`, an ambiguous name is one too, for the model to resolve.

    A document counts once for each entity that it mentions: the repeats are already among its words.
    """
    found = NodeLinker(names).mentions(tokens)
    # An item of a listing label is too often a plain word: "control" in "Facility Regulation and Control".
    listed = names.origins[found["name"].to_numpy(np.int64)] == PART
    found = found[found["longest"] & ~listed & ~are_fillers(tokens, found)]
    found = found.assign(likeliest=ranks(found["start"].to_numpy(), found["chance"].to_numpy()) == 0)
    size = len(names.vocabulary)
    if keep_senses:
        rivals = found.groupby("start")["name"]
        alone = rivals.transform("size") == 1
        found = found.assign(key=found["node"].where(alone, size + rivals.transform("min")))
    else:
        found = found[found["likeliest"]].assign(key=lambda rows: rows["node"])
    likeliest = found[found["likeliest"]].drop_duplicates(["text", "key"])
    occurrences = likeliest["text"].to_numpy(np.int64), likeliest["key"].to_numpy(np.int64)
    kept = telling(occurrences, len(tokens.lengths))
    numbers = np.full(size + len(names.texts), -1)
    numbers[kept] = np.arange(len(kept))
    found = found.assign(entity=numbers[found["key"].to_numpy(np.int64)])
    found = found[found["entity"] >= 0]

    senses = found.groupby(["entity", "node"])["chance"].sum().sort_values(kind="stable").reset_index()
    entities = senses.drop_duplicates("entity", keep="last").sort_values("entity")["node"].to_numpy(np.int64)
    whole, meant = _hierarchy(names), senses["node"].to_numpy(np.int64)
    concepts = np.union1d(meant, whole.ancestors(np.unique(meant))[1])
    children, parents = whole.parents(concepts)
    spelt = found[found["likeliest"]].value_counts(["name", "entity"]).reset_index()
    return Knowledge(
        names=names,
        entities=entities,
        concepts=concepts,
        hierarchy=Hierarchy.of(children, np.searchsorted(concepts, parents), len(concepts)),
        senses=Links.of(senses["entity"].to_numpy(), np.searchsorted(concepts, meant), len(kept)),
        spellings={
            names.texts[name]: entity for name, entity in spelt[["name", "entity"]].to_numpy().tolist()[::-1]
        },
        mentions=renumbered(occurrences, numbers),
    )


def _hierarchy(names: Names) -> Hierarchy:
    """Counts from text have cycles: of them, keep each term's chief parents that are broader than it."""
    isa = names.vocabulary.isa
    if names.vocabulary.counted:
        breadth, edges = isa.sum(axis=0).A1, isa.tocoo()
        edges.data = edges.data * (breadth[edges.col] > breadth[edges.row])
        isa = heaviest(edges.tocsr(), _COUNTED_PARENTS)
    children, parents = isa.nonzero()
    return Hierarchy.of(children, parents, isa.shape[0])
