"""Each model finds the topics planted in a corpus drawn from its own generative story."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.stats import vonmises_fisher

from giant.ontology.hierarchy import Hierarchy, Links
from giant.topics.chain import BETA, Story, Unrelated, fit, fold_in
from giant.topics.concept_topics import concept_story
from giant.topics.corpus import Corpus
from giant.topics.describing import terms_needed
from giant.topics.draws import columns
from giant.topics.graph_sparse import SparseConcepts
from giant.topics.kge import Directions, draw_directions
from giant.topics.taxonomy_walk import Walks

TOPICS, DOCUMENTS, WORDS, SWEEPS = 4, 300, 80, 300
# A root, 4 branches, 3 twigs on each, and 12 leaves on each twig. The leaves are the entities.
TWIGS, LEAVES = np.arange(5, 17), np.arange(17, 161)
PARENTS = np.concatenate([np.zeros(4, int), np.repeat(np.arange(1, 5), 3), np.repeat(TWIGS, 12)])
TREE = Hierarchy.of(np.arange(1, 161), PARENTS, 161)
SENSES = Links.of(np.arange(144), LEAVES, 144)


class Planted:
    def __init__(self, length=30, allowed=1):
        self.random = np.random.default_rng(1)
        self.words = self.random.dirichlet(np.full(WORDS, 0.1), TOPICS) * allowed
        self.words /= self.words.sum(1, keepdims=True)
        self.mixtures = self.random.dirichlet(np.full(TOPICS, 0.2), DOCUMENTS)
        documents, self.topics = self.draw_topics(length)
        self.used = documents, columns(self.words, self.topics, self.random)

    def draw_topics(self, length):
        documents = np.repeat(np.arange(DOCUMENTS), length)
        return documents, columns(self.mixtures, documents, self.random)

    def fit(self, story, *mentions):
        """The estimate, and which of its topics is each planted one. Fails unless the words were found."""
        self.corpus = Corpus.of(DOCUMENTS, list(map(str, range(WORDS))), self.used, *mentions)
        estimate = fit(self.corpus, story, SWEEPS, np.random.default_rng(0))
        distances = np.abs(self.words[:, :, None] - estimate.emission[:WORDS]).sum(1) / 2
        planted, order = linear_sum_assignment(distances)
        assert distances[planted, order].max() < 0.12
        assert np.abs(estimate.mixtures[:, order] - self.mixtures).mean() < 0.07
        return estimate, order


def distance(emission, counts):
    return np.abs(emission - (counts / counts.sum(0)).T).sum(1).max() / 2


def test_lda_finds_words_mixtures_and_alpha():
    planted = Planted()
    estimate, _ = planted.fit(Story(TOPICS))
    assert estimate.alpha == pytest.approx(0.2, abs=0.08)
    again = fold_in(planted.corpus, estimate.alpha, estimate.emission, False)
    assert np.abs(again - estimate.mixtures).mean() < 0.02


def test_a_concept_is_found_and_emits_only_its_own_words():
    own = np.array([np.arange(WORDS) < 25, (np.arange(WORDS) >= 20) & (np.arange(WORDS) < 45)])
    story = concept_story(TOPICS, own)
    estimate, order = Planted(allowed=story.allowed.T).fit(story)
    assert order[:2].tolist() == [0, 1]
    assert not estimate.counts[:, :2][~own.T].any()


@pytest.mark.parametrize("following", [False, True], ids=["link", "corr"])
def test_kge_lda_places_entities_that_it_sees_once_by_their_vectors(following):
    planted = Planted()
    documents, topics = planted.draw_topics(4)
    if following:
        topics = planted.topics[30 * documents + planted.random.integers(30, size=len(documents))]
    vectors = np.zeros((len(topics), 8))
    for k in range(TOPICS):
        vectors[topics == k] = vonmises_fisher(np.eye(8)[k], 20).rvs((topics == k).sum(), random_state=k)
    mentions = len(topics), (documents, np.arange(len(topics)))

    def placed(emitter):
        estimate, order = planted.fit(Story(TOPICS, emitter, following), *mentions)
        return (estimate.counts[WORDS:, order].argmax(1) == topics).mean()

    assert placed(Directions(vectors)) > 0.97 > 0.85 > placed(Unrelated())


def test_directions_are_drawn_as_scipy_draws_them():
    pull = np.array([3.0, -4, 0, 12])
    ours = draw_directions(np.tile(pull, (20_000, 1)), np.random.default_rng(0))
    theirs = vonmises_fisher(pull / 13, 13).rvs(20_000, random_state=0)
    assert ours.mean(0) == pytest.approx(theirs.mean(0), abs=0.01)
    assert np.cov(ours.T) == pytest.approx(np.cov(theirs.T), abs=0.005)


def test_the_walk_finds_each_topics_way_down_the_tree():
    planted = Planted()
    reach = np.ones((TOPICS, 1))
    for fan in (4, 3, 12):
        steps = planted.random.dirichlet(np.full(fan, 0.2), reach.shape)
        reach = (reach[:, :, None] * steps).reshape(TOPICS, -1)
    documents, topics = planted.draw_topics(12)
    walks = Walks(TREE, SENSES)
    estimate, order = planted.fit(
        Story(TOPICS, walks), 144, (documents, columns(reach, topics, planted.random))
    )
    assert distance(reach, estimate.counts[WORDS:, order]) < 0.12
    assert distance(reach.reshape(TOPICS, 4, -1).sum(2), walks.visits[1:5, order]) < 0.06


def test_graph_sparse_lda_finds_the_few_concepts_behind_many_entities():
    planted = Planted()
    twigs = np.array([[0, 4], [3, 7], [6, 10], [9, 4]])  # two for each topic, and one of them shared
    a = np.eye(12)[twigs].mean(1)
    emission = (a[:, :, None] * planted.random.dirichlet(np.full(12, 3), 12)).reshape(TOPICS, -1)
    documents, topics = planted.draw_topics(12)
    concepts = SparseConcepts(TREE, SENSES)
    mentions = documents, columns(emission, topics, planted.random)
    estimate, order = planted.fit(Story(TOPICS, concepts), 144, mentions)
    assert distance(emission, estimate.counts[WORDS:, order]) < 0.12
    assert terms_needed(concepts.uses).max() <= 2
    assert terms_needed(estimate.counts[WORDS:]).min() >= 15
    for uses, own in zip(concepts.uses[:, order].T, TWIGS[twigs], strict=True):
        found = np.flatnonzero(uses > 0.1 * uses.sum())
        assert set(found) == set(own)


def test_shards_keep_the_counts_true_and_find_the_topics(monkeypatch):
    monkeypatch.setattr("giant.topics.chain.SHARD_TOKENS", 500)  # 9,000 tokens then make four shards
    planted = Planted()
    estimate, _ = planted.fit(Story(TOPICS))
    assert estimate.emission == pytest.approx((estimate.counts + BETA) / (estimate.counts + BETA).sum(0))
    assert np.array_equal(estimate.mixtures, planted.fit(Story(TOPICS))[0].mixtures)
