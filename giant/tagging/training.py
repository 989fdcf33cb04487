"""Learning a tagger from a user's documents: salience from their titles, and the rest from their tags."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from giant.learning.sparse import indicator, unit_rows
from giant.progress import track
from giant.tagging.batch import Batch
from giant.tagging.documents import in_batches, tag_matrix
from giant.tagging.finder import Finder
from giant.tagging.fitting import Lesson, fit_rankers
from giant.tagging.linking import NodeLinker
from giant.tagging.matrices import at
from giant.tagging.memory import Examples, gather_examples, learn_memory, signs_of
from giant.tagging.model import Model
from giant.tagging.salience import contrasts, fit_salience

FOLDS = 4
SUBJECTS = 12
MOST_HELD_OUT = 500
RANKER_DOCUMENTS = 10_000
SALIENCE_DOCUMENTS = 5_000


def salience_contrasts(documents: pd.DataFrame, linker: NodeLinker) -> np.ndarray:
    """The distant labels: of the entities in a body, those that its title names are salient."""
    some = documents.iloc[:: 1 + len(documents) // SALIENCE_DOCUMENTS]
    batches = (Batch(part, linker) for part in in_batches(some))
    return np.vstack(
        [contrasts(b.entities, at(b.titled, b.entities.text // 2, b.entities.node) > 0) for b in batches]
    )


def read_examples(documents: pd.DataFrame, linker: NodeLinker) -> Examples:
    def examples(part: pd.DataFrame) -> Examples:
        batch = Batch(part, linker)
        return Examples(*batch.features, tag_matrix(part, linker.names.vocabulary), signs_of(batch))

    return gather_examples(
        [examples(part) for part in track(list(in_batches(documents)), "Reading the examples")]
    )


def lessons_of(
    documents: pd.DataFrame, finder: Finder, weights: np.ndarray | None = None
) -> Iterator[Lesson]:
    for part in in_batches(documents):
        yield Lesson(
            finder.find(part)[1], finder.peers, tag_matrix(part, finder.linker.names.vocabulary), weights
        )


def subjects(tags: sparse.csr_matrix) -> np.ndarray:
    """A cluster for each document, by spherical k-means on its tags."""
    vectors = unit_rows(tags @ sparse.diags(np.log(1 + tags.shape[0] / tags.getnnz(axis=0).clip(1))))
    cluster = np.random.default_rng(0).integers(SUBJECTS, size=tags.shape[0])
    for _ in range(15):
        centres = unit_rows(indicator(cluster, np.arange(len(cluster)), (SUBJECTS, len(cluster))) @ vectors)
        cluster = (vectors @ centres.T).toarray().argmax(axis=1)
    return cluster


def folds(examples: Examples) -> list[tuple[np.ndarray, np.ndarray]]:
    """The rows to remember, and the rows to tag with that memory: the ranker must see it on strangers.

    The first folds remember a few subjects and tag the others. They teach when to go by the words instead.
    """
    size, random = examples.tags.shape[0], np.random.default_rng(0)
    order, found = random.permutation(size), []
    if size >= 20 * SUBJECTS:
        by_subject = order[np.argsort(subjects(examples.tags)[order], kind="stable")]
        count = min(size, RANKER_DOCUMENTS) // (2 * FOLDS)
        found = [(part, order[~np.isin(order, part)]) for part in np.array_split(by_subject, FOLDS)]
        found = [(part, random.choice(others, count, replace=False)) for part, others in found]
    parts = np.array_split(order, FOLDS)[: -(-RANKER_DOCUMENTS * FOLDS // size)]
    return found + [(np.setdiff1d(order, part), part[:RANKER_DOCUMENTS]) for part in parts]


def learn_tagger(
    documents: pd.DataFrame, linker: NodeLinker, start: Model, sources: Collection[str]
) -> tuple[Model, Model, pd.DataFrame]:
    """The model; the same with a memory of fewer documents; and some of the others, to score that on.

    `documents` have id, title, text and nodes. Those with no nodes teach salience alone.
    """
    differences = salience_contrasts(documents, linker)
    salience = fit_salience(differences, start.salience) if len(differences) else start.salience
    tagged = documents[documents["nodes"].map(len) > 0]
    if tagged.empty:
        return Model(salience, start.rankers), start, tagged
    examples = read_examples(tagged, linker)
    lessons: list[Lesson] = []
    splits = folds(examples)
    known, strange = splits[-1]
    held, strange = np.split(strange, [min(len(strange) // 3, MOST_HELD_OUT)])
    for rows, others in track([*splits[:-1], (known, strange)], "Tagging each fold from the others"):
        memory = learn_memory(examples.take(rows), linker.names)
        lessons += lessons_of(tagged.iloc[others], Finder(linker, sources, salience, memory))
    rankers = fit_rankers(lessons, start.rankers)
    model = Model(salience, rankers, learn_memory(examples, linker.names))
    return model, Model(salience, rankers, memory), tagged.iloc[held]
