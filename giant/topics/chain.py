"""A Markov chain over the topics of a corpus's tokens. The models differ only in what they emit."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from giant.progress import track
from giant.topics.corpus import Corpus
from giant.topics.draws import columns, dirichlet
from giant.topics.sweep import LANES, sweep

ALPHA = 0.1  # where a document's prior for each topic starts
BETA = 0.01
UPDATE_EVERY = 10  # sweeps between two draws of what a model has besides its tokens' topics
WARM_UP = 0.3  # of the sweeps, in which entities are as unrelated as words
AVERAGED = 0.2  # of the sweeps, at the end
FOLDING_SWEEPS = 100
SHARD_TOKENS = 100_000  # 2 shards from 3 times this many tokens, 4 from 15 times, 8 from 63 times


class Emitter(Protocol):
    """How topics emit mentions of entities."""

    def draw(self, counts: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """From the mentions of each entity in each topic, a posterior draw of p(entity | topic)."""


class Unrelated:
    """Entities as plain terms, which is what a model would know without the ontology's edges."""

    def draw(self, counts: np.ndarray, random: np.random.Generator) -> np.ndarray:
        return dirichlet(counts + 10 * BETA, random)


@dataclass(frozen=True)
class Story:
    """A model's generative story, as far as it departs from LDA's."""

    topics: int
    emitter: Emitter | None = None
    following: bool = False  # a mention takes the topic of one of its document's words
    allowed: np.ndarray | None = None  # words x topics: what each topic may emit


@dataclass(frozen=True)
class Estimate:
    alpha: np.ndarray
    emission: np.ndarray  # words, then entities, x topics; an entity's row is known up to a factor
    counts: np.ndarray  # the same shape: how many tokens of each item a topic holds
    mixtures: np.ndarray  # documents x topics


def tally(rows: np.ndarray, topics: np.ndarray, height: int, width: int) -> np.ndarray:
    return np.bincount(rows.astype(np.int64) * width + topics, minlength=height * width).reshape(-1, width)


def _padded(values: np.ndarray) -> np.ndarray:
    padding = [(0, 0)] * (values.ndim - 1) + [(0, -values.shape[-1] % LANES)]
    return np.ascontiguousarray(np.pad(values, padding), np.float32)


def _even_cuts(sizes: np.ndarray, parts: int) -> list[int]:
    inner = np.searchsorted(sizes.cumsum(), np.arange(1, parts) * sizes.sum() / parts)
    return [0, *inner.tolist(), len(sizes)]


class Chain:
    """The arrays that `sweep` changes. `beta` is 0 where the words' emission is not to be learnt."""

    def __init__(
        self,
        corpus: Corpus,
        topics: np.ndarray,
        alpha: np.ndarray,
        emission: np.ndarray,
        beta: float,
        following: bool,
    ) -> None:
        self.corpus, self.following, self.size = corpus, following, len(alpha)
        self.topics = topics.astype(np.uint16)
        if following:  # a mention must start from a topic that some word has
            self.topics[corpus.mentions] = self.topics[corpus.bounds[2 * corpus.documents[corpus.mentions]]]
        drawn = ~(corpus.mentions & following)
        self.counts = _padded(tally(corpus.documents[drawn], self.topics[drawn], len(corpus), self.size))
        self.alpha, self.emission, self.beta = _padded(alpha), _padded(emission), beta
        self.totals = _padded(emission[: len(corpus.words)]).sum(0, np.float64) + (self.alpha == 0)
        # The corpus alone decides the shards, so that a seed gives one model on any number of cores.
        tokens = len(corpus.items) if beta else 0
        shards = max(n for n in (1, 2, 4, 8) if tokens >= (n * n - 1) * SHARD_TOKENS)
        self._document_cuts = _even_cuts(np.diff(corpus.bounds[::2]), shards)
        self._item_cuts = _even_cuts(np.bincount(corpus.items, minlength=corpus.item_count), shards)
        self._threads = ThreadPoolExecutor(shards)

    @classmethod
    def start(cls, corpus: Corpus, story: Story, beta: float, random: np.random.Generator) -> "Chain":
        """Each token is dealt at random to a topic that may emit it."""
        allowed = np.ones((corpus.item_count, story.topics), bool) if story.allowed is None else story.allowed
        topics = columns(allowed, corpus.items, random)
        emission = tally(corpus.items, topics, corpus.item_count, story.topics).astype(float)
        emission[: len(corpus.words)] += beta * allowed[: len(corpus.words)]
        return cls(corpus, topics, np.full(story.topics, ALPHA), emission, beta, story.following)

    def advance(self, random: np.random.Generator) -> None:
        """One sweep. In each turn, threads take different documents and different items, and never meet."""
        shards = len(self._document_cuts) - 1
        for turn in range(shards):
            totals = np.tile(self.totals, (shards, 1))  # all that a thread sees late
            # Under fixed topics all documents share a seed, so that none depends on its place in the batch.
            seeds = random.integers(2**64, size=len(self.corpus) if self.beta else 1, dtype=np.uint64)
            work = partial(self._sweep, turn, totals, np.broadcast_to(seeds, len(self.corpus)).copy())
            list((self._threads.map if shards > 1 else map)(work, range(shards)))
            self.totals += (totals - self.totals).sum(0)

    def _sweep(self, turn: int, totals: np.ndarray, seeds: np.ndarray, shard: int) -> None:
        first, stop = self._document_cuts[shard : shard + 2]
        low, high = self._item_cuts[(shard + turn) % len(totals) :][:2]
        sweep(
            self.corpus.items, self.topics, self.corpus.bounds[2 * first : 2 * stop + 1], low, high,
            self.counts[first:stop], self.alpha, self.emission, np.float32(self.beta), totals[shard],
            self.following, seeds[first:stop],
        )  # fmt: skip

    def item_counts(self) -> np.ndarray:
        return tally(self.corpus.items, self.topics, self.corpus.item_count, self.size)

    def redraw(self, emitter: Emitter, random: np.random.Generator) -> None:
        words, mentions = len(self.corpus.words), self.corpus.mentions
        entities = self.corpus.items[mentions] - words
        drawn = emitter.draw(tally(entities, self.topics[mentions], self.corpus.entities, self.size), random)
        self.emission[words:, : self.size] = drawn / (drawn.max(1, keepdims=True) + 1e-300)  # for float32

    def fit_alpha(self) -> None:
        """Minka's fixed point, with a weak pull towards ALPHA that keeps a small corpus from extremes."""
        counts = self.counts[:, : self.size]
        cells = np.flatnonzero(counts)
        lengths = np.bincount(counts.sum(1).astype(int))
        sizes = tally(counts.ravel()[cells], cells % self.size, len(lengths), self.size)
        # Row n: how many documents hold more than n tokens, of a topic and in all.
        beyond, longer = sizes[:0:-1].cumsum(0)[::-1], lengths[:0:-1].cumsum()[::-1]
        steps, alpha = np.arange(len(longer)), self.alpha[: self.size].astype(float)
        for _ in range(3):
            tables = alpha * (beyond / (alpha + steps[:, None])).sum(0)
            alpha = (tables + 1) / ((longer / (alpha.sum() + steps)).sum() + 1 / ALPHA)
        self.alpha[: self.size] = alpha

    def mixtures(self) -> np.ndarray:
        weights = (self.counts + self.alpha)[:, : self.size]
        return weights / weights.sum(1, keepdims=True)


def fit(corpus: Corpus, story: Story, sweeps: int, random: np.random.Generator) -> Estimate:
    """Run a chain, and average its last states."""
    chain, words = Chain.start(corpus, story, BETA, random), len(corpus.words)
    rounds = max(1, sweeps // UPDATE_EVERY)
    averaged = max(1, round(AVERAGED * rounds))
    emission, counts = (np.zeros((corpus.item_count, story.topics)) for _ in range(2))
    mixtures = np.zeros((len(corpus), story.topics), np.float32)
    for done in track(range(rounds), "Sampling topics"):
        warm = done >= int(WARM_UP * rounds)
        if story.emitter and warm:
            chain.redraw(story.emitter, random)
        for _ in range(UPDATE_EVERY):
            if story.emitter and not warm:
                chain.redraw(Unrelated(), random)
            chain.advance(random)
        if warm:
            chain.fit_alpha()
        if done >= rounds - averaged:
            emission += chain.emission[:, : story.topics]
            counts += chain.item_counts()
            mixtures += chain.mixtures()
    emission[:words] /= emission[:words].sum(0)
    return Estimate(chain.alpha[: story.topics], emission, counts / averaged, mixtures / averaged)


def fold_in(corpus: Corpus, alpha: np.ndarray, emission: np.ndarray, following: bool) -> np.ndarray:
    """The mixtures of new documents under fixed topics. None depends on which others come with it."""
    chain = Chain(corpus, (emission * alpha).argmax(1)[corpus.items], alpha, emission, 0, following)
    mixtures = np.zeros((len(corpus), len(alpha)), np.float32)
    burn_in, random = FOLDING_SWEEPS // 5, np.random.default_rng(0)
    for done in range(FOLDING_SWEEPS):
        chain.advance(random)
        if done >= burn_in:
            mixtures += chain.mixtures()
    return mixtures / (FOLDING_SWEEPS - burn_in)
