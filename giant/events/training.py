"""Training the matcher on a site's own labelled articles or pairs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import torch

from giant.errors import InputError
from giant.events.articles import read_articles
from giant.events.lessons import Lessons, lessons_from_articles, teach
from giant.events.matcher import Matcher
from giant.events.pairs import LEVELS, read_pairs
from giant.events.settings import EventSettings
from giant.events.terms import read_terms
from giant.tables import Table, name_of
from giant.tables.peeking import has_columns

HELD_OUT = 5  # every fifth pair, or story
MOST_PAIRS = 100_000  # of one file
STEPS = (60, 2000)
ADAPTING_RATE, SCRATCH_RATE = 2e-3, 1e-2
_YES, _NO = "1 1.0 true yes 是".split(), "0 0.0 false no 否".split()
_ANSWERS = {"": np.nan} | dict.fromkeys(_YES, 1.0) | dict.fromkeys(_NO, 0.0)


def _from_pairs(source: Table, settings: EventSettings) -> list[Lessons]:
    table, articles, pairs = read_pairs(source, settings)
    cells = table[LEVELS].map(str.lower)
    if len(wrong := cells.index[~cells.isin([*_ANSWERS]).all(axis=1)]):
        raise InputError(
            f"{name_of(source)}, line {wrong[0]}: an answer is neither yes nor no. Write 1 or 0."
        )
    event, story = cells.map(_ANSWERS.get).to_numpy(np.float32).T
    answers = np.column_stack([np.where(story == 0, 0, event), np.where(event == 1, 1, story)])
    known, terms = np.flatnonzero(~np.isnan(answers).all(axis=1)), read_terms(articles, None)
    held = np.random.default_rng(0).permutation(len(known)) % HELD_OUT == HELD_OUT - 1
    return [Lessons(terms, pairs[rows], answers[rows]) for rows in (known[~held], known[held])]


def _from_articles(source: Table, settings: EventSettings) -> list[Lessons]:
    articles, _ = read_articles(source, settings, ["event", "story"])
    articles = articles[articles.event != ""]
    stories = pd.factorize(articles.story.where(articles.story != "", articles.event))[0]
    held = stories % HELD_OUT == HELD_OUT - 1
    return [lessons_from_articles(articles[rows]) for rows in (~held, held)]


def _read(source: Table, settings: EventSettings) -> list[Lessons]:
    """What to learn from, and what to score on."""
    learned, held = (_from_pairs if _has_pairs(source) else _from_articles)(source, settings)
    if not len(learned.pairs):
        raise InputError(
            f"{name_of(source)} has nothing to learn from. Give articles the columns event and story, "
            "or pairs (a, b) the columns same_event and same_story."
        )
    return [learned.sample(MOST_PAIRS), held.sample(MOST_PAIRS)]


def _has_pairs(source: Table) -> bool:
    return any(has_columns(source, [answer]) for answer in (*LEVELS, "a", "text_a", "text1", "sentence1"))


def accuracy(matcher: Matcher, lessons: Sequence[Lessons]) -> dict[str, float | None]:
    chances = np.concatenate([matcher.predict(part.terms, part.pairs) for part in lessons])
    answers = np.concatenate([part.answers for part in lessons])
    right, known = ((chances > 0.5) == answers).sum(axis=0), (~np.isnan(answers)).sum(axis=0)
    return {
        level: round(float(r / k), 3) if k else None for level, r, k in zip(LEVELS, right, known, strict=True)
    }


def learn_matcher(
    data: Sequence[Table], settings: EventSettings, from_scratch: bool, siamese: bool
) -> tuple[Matcher, dict[str, Any]]:
    """The matcher, adapted or new, and its accuracy before and after on held-out pairs."""
    learned, held = zip(*(_read(source, settings) for source in data), strict=True)
    answers = np.concatenate([part.answers for part in learned])
    if not any({0, 1} <= set(level.tolist()) for level in answers.T):
        raise InputError("Every pair has the same answer. Add articles that match, and ones that do not.")
    start, fresh = Matcher.load(settings.model), from_scratch or siamese
    before = accuracy(start, held)
    torch.manual_seed(0)
    matcher = Matcher(siamese=siamese) if fresh else start
    steps = int(np.clip(len(answers) // (20 if fresh else 100), *STEPS))
    teach(matcher, learned, steps, SCRATCH_RATE if fresh else ADAPTING_RATE)
    counts = {"pairs": len(answers), "held_out": sum(len(part.pairs) for part in held)}
    return matcher, counts | {"before": before, "after": accuracy(matcher, held)}
