"""Labelled pairs for the matcher, and learning from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch.nn import functional

from giant.events.candidates import find_originals, nearest
from giant.events.matcher import BATCH, Batch, Matcher
from giant.events.terms import Terms, count_terms, read_terms
from giant.learning.training import fit

DOUBTFUL_HOURS = 72


@dataclass(frozen=True)
class Lessons:
    terms: Terms
    pairs: np.ndarray
    answers: np.ndarray  # pairs x (same event, same story): 1, 0, or NaN where it is not known

    def sample(self, count: int) -> "Lessons":
        """Shuffled, with a preference for pairs close in time: the others are seldom in doubt."""
        far = self.terms.gaps(self.pairs) > DOUBTFUL_HOURS
        random = np.random.default_rng(0)
        rows = random.permutation(np.argsort(random.random(len(far)) * (1 + 2 * far))[:count])
        return Lessons(self.terms, self.pairs[rows], self.answers[rows])


def _random_partners(groups: np.ndarray, random: np.random.Generator) -> np.ndarray:
    order = np.lexsort((random.random(len(groups)), groups))
    return np.column_stack([order[:-1], order[1:]])[np.diff(groups[order]) == 0]


def lessons_from_articles(articles: pd.DataFrame, as_stream: bool = True) -> Lessons:
    """The pairs that clustering would ask about, and random ones. `event` and `story` are the answers.

    Where `story` is empty, each event is a story of its own.
    """
    terms = read_terms(articles, count_terms(articles) if as_stream else None)
    event = pd.factorize(articles.event)[0]
    story = pd.factorize(articles.story.where(articles.story != "", "\n" + articles.event))[0]
    random = np.random.default_rng(0)
    near, _ = nearest(terms, np.unique(find_originals(terms)))
    others = [_random_partners(groups, random) for groups in (event, story, 0 * event, 0 * event)]
    pairs = np.unique(np.sort(np.concatenate([near, *others])), axis=0)
    same_event, same_story = (np.equal(*labels[pairs].T) for labels in (event, story))
    return Lessons(terms, pairs, np.column_stack([same_event, same_event | same_story]).astype(np.float32))


def teach(matcher: Matcher, lessons: Sequence[Lessons], steps: int, rate: float) -> None:
    """Each step learns from two batches, so that it seldom sees only one kind of article."""
    batches: list[tuple[Batch, torch.Tensor]] = []
    for part in (part.sample(len(part.pairs)) for part in lessons):
        answers = torch.from_numpy(part.answers).split(BATCH)
        batches += zip(matcher.batches(part.terms, part.pairs), answers, strict=True)

    def loss(step: np.ndarray) -> torch.Tensor:
        chances = torch.cat([matcher(batches[place][0]) for place in step]).exp()
        answers = torch.cat([batches[place][1] for place in step])
        return functional.binary_cross_entropy(chances[~answers.isnan()], answers[~answers.isnan()])

    plan = np.random.default_rng(0).integers(len(batches), size=(steps, 2))
    fit(matcher, [*plan], loss, epochs=1, rate=rate, name="training the matcher")
