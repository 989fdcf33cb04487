"""On a corpus of eight tokens, every model's chain agrees with its posterior summed over all states."""

from collections import Counter
from itertools import combinations, product
from math import exp, lgamma, prod

import numpy as np
import pytest

from giant.ontology.hierarchy import Hierarchy, Links
from giant.topics.chain import ALPHA, Chain, Story
from giant.topics.corpus import Corpus
from giant.topics.graph_sparse import SparseConcepts
from giant.topics.kge import Directions
from giant.topics.split_merge import split_and_merge
from giant.topics.taxonomy_walk import Walks

STEPS, TOLERANCE = 4000, 0.04
PRIOR, BETA = 10 * ALPHA, 0.3  # smoother than the defaults, so that a short chain mixes
WORDS = [(0, 0), (0, 1), (1, 1), (1, 2)]  # document, word
MENTIONS = [(0, 0), (0, 1), (1, 0), (1, 2)]  # document, entity
# Node 3 has two parents, 1 and 2, under the root 0. Entity 2 may mean node 2 or node 4, a second root.
HIERARCHY = Hierarchy.of(np.array([1, 2, 3, 3]), np.array([0, 0, 1, 2]), 5)
SENSES = Links.of(np.array([0, 1, 2, 2]), np.array([3, 1, 2, 4]), 3)
EMITS = {0: {0, 1, 2}, 1: {0, 1}, 2: {0, 2}, 3: {0, 1, 2}, 4: {2}}
PATHS = {0: ["^013a", "^023a"], 1: ["^01b"], 2: ["^02c", "^4c"]}
CHOICES = {"^": 2, "0": 2, "1": 2, "2": 2, "3": 1, "4": 1}
VECTORS = np.array([[1, 0, 0], [0.8, 0.6, 0], [-0.6, 0, 0.8]])
KAPPAS = np.array([2.0, 6.0])
ALLOWED = np.array([[1, 1], [1, 0], [1, 1]], bool)
COST, SPREAD = 2.0, 0.5


def polya(draws, size, prior):
    """The chance of a sequence of (urn, outcome), where urn u has size(u) outcomes and a Dirichlet prior."""
    urns = Counter(urn for urn, _ in draws)
    logs = sum(lgamma(size(urn) * prior) - lgamma(size(urn) * prior + n) for urn, n in urns.items())
    return exp(logs + sum(lgamma(n + prior) - lgamma(prior) for n in Counter(draws).values()))


def by_vectors(drawn):
    def sphere(kappa):  # the mean of exp(kappa mu.x) over the unit sphere in three dimensions
        return np.sinh(kappa) / kappa

    held = [VECTORS[[entity for topic, entity in drawn if topic == k]] for k in (0, 1)]
    return prod(
        np.mean(sphere(KAPPAS * np.linalg.norm(x.sum(0))) / sphere(KAPPAS) ** len(x)) for x in held if len(x)
    )


def by_walks(drawn):
    total = 0
    for paths in product(*(PATHS[entity] for _, entity in drawn)):
        steps = [((k, p[i]), p[i + 1]) for (k, _), p in zip(drawn, paths) for i in range(len(p) - 1)]  # noqa: B905
        total += polya(steps, lambda urn: CHOICES[urn[1]], SPREAD)
    return total


def with_concepts(drawn):
    """The chance of each way to give the mentions concepts."""
    topics, entities = zip(*drawn, strict=True)
    return {
        concepts: polya(list(zip(topics, concepts, strict=True)), lambda _: 5, exp(-COST))
        * polya(list(zip(concepts, entities, strict=True)), lambda concept: len(EMITS[concept]), SPREAD)
        for concepts in product(*([c for c in EMITS if entity in EMITS[c]] for entity in entities))
    }


MODELS = {
    "lda": (lambda: Story(2), None),
    "concept": (lambda: Story(2, allowed=ALLOWED), None),
    "kge-link": (lambda: Story(2, Directions(VECTORS, KAPPAS)), by_vectors),
    "kge-corr": (lambda: Story(2, Directions(VECTORS, KAPPAS), following=True), by_vectors),
    "taxonomy-walk": (lambda: Story(2, Walks(HIERARCHY, SENSES, SPREAD)), by_walks),
    "graph-sparse": (
        lambda: Story(2, SparseConcepts(HIERARCHY, SENSES, COST, SPREAD)),
        lambda drawn: sum(with_concepts(drawn).values()),
    ),
}


def joint(story, emit, topics):
    words = [(d, w, k) for (d, w), k in zip(WORDS, topics, strict=False)]
    mentions = [(d, e, k) for (d, e), k in zip(MENTIONS, topics[4:], strict=False)]
    allowed = np.ones((3, 2), bool) if story.allowed is None else story.allowed
    if not all(allowed[w, k] for _, w, k in words):
        return 0
    chance = polya([(k, w) for _, w, k in words], lambda k: allowed[:, k].sum(), BETA)
    chance *= polya([(d, k) for d, _, k in words + ([] if story.following else mentions)], lambda _: 2, PRIOR)
    if story.following:
        chance *= prod(sum((d, k) == (wd, wk) for wd, _, wk in words) / 2 for d, _, k in mentions)
    return chance * (emit([(k, e) for _, e, k in mentions]) if emit else 1)


def together(states, weights=None):
    """How often each pair of tokens shares a topic, which does not depend on how topics are numbered."""
    pairs = [states[:, a] == states[:, b] for a, b in combinations(range(states.shape[1]), 2)]
    return np.average(pairs, axis=1, weights=weights)


@pytest.mark.parametrize("name", MODELS)
def test_the_chain_visits_states_as_the_posterior_says(name):
    make, emit = MODELS[name]
    story, random = make(), np.random.default_rng(0)
    mentions = (3, tuple(np.array(MENTIONS).T)) if emit else ()
    corpus = Corpus.of(2, ["a", "b", "c"], tuple(np.array(WORDS).T), *mentions)
    chain = Chain.start(corpus, story, BETA, random)
    chain.alpha[:2] = PRIOR
    visited = []
    for _ in range(STEPS):
        if story.emitter:
            chain.redraw(story.emitter, random)
        for _ in range(3):
            chain.advance(random)
        visited.append(chain.topics[np.argsort(corpus.mentions, kind="stable")])
    states = np.array(list(product((0, 1), repeat=len(corpus.items))))
    exact = together(states, [joint(story, emit, state) for state in states.tolist()])
    assert together(np.array(visited)) == pytest.approx(exact, abs=TOLERANCE)
    if name != "lda":  # the tolerance is tight enough to tell the model from one without its knowledge
        ignorant = [joint(Story(2, following=story.following), None, state) for state in states.tolist()]
        assert np.abs(together(states, ignorant) - exact).max() > 1.5 * TOLERANCE


def test_splits_and_merges_alone_keep_the_posterior_of_the_concepts():
    drawn = [(0, 0), (0, 0), (0, 0), (0, 1), (1, 0), (1, 1)]  # topic, entity
    model, random = SparseConcepts(HIERARCHY, SENSES, COST, SPREAD), np.random.default_rng(0)
    dealt, uses = np.zeros((2, len(model.concepts)), np.int32), np.zeros((2, 5), np.int64)
    for topic, entity in drawn:  # all through the root, whose slots come first
        dealt[topic, entity] += 1
        uses[topic, 0] += 1
    emitted, totals, used = dealt.sum(0), uses.sum(0), []
    for _ in range(60_000):
        split_and_merge(
            dealt, uses, emitted, totals, model.slots.offsets, model.entities, model.covered,
            model.below.offsets, model.below.targets, random.permutation(5), exp(-COST), SPREAD, random,
        )  # fmt: skip
        used.append(uses > 0)
    chances = with_concepts(drawn)
    exact = np.zeros((2, 5))
    for concepts, chance in chances.items():
        for cell in {(topic, concept) for (topic, _), concept in zip(drawn, concepts, strict=True)}:
            exact[cell] += chance / sum(chances.values())
    assert np.mean(used, axis=0) == pytest.approx(exact, abs=0.02)
