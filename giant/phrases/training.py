"""Training a phrase model on labelled groups."""

import random
from collections.abc import Sequence

import numpy as np
import pandas as pd
import torch

from giant.learning.graphs import graph_device
from giant.learning.training import fit
from giant.phrases.context import Context
from giant.phrases.corpus import analyse
from giant.phrases.counts import Counts
from giant.phrases.lessons import Exam, Lesson
from giant.phrases.model import PhraseModel
from giant.phrases.patterns import Patterns, Wording
from giant.phrases.ranker import Ranker
from giant.phrases.rgcn import RGCN
from giant.text.analysis import Analyzer

BATCH = 64
EPOCHS = 10
FOLDS = 3
STEPS = 300  # few labels get more epochs, up to this many steps
LOG_SHARES = (0.01, 0.03, 0.06, 0.1, 0.2, 0.4)  # where the shuffled groups are cut into logs


def _with_variants(queries: list[str], phrase: str, chance: random.Random) -> list[str]:
    """Labelled groups have one query, and a log's often have more: give some a variant or two."""
    if len(queries) != 1 or len(query := queries[0]) < 4 or chance.random() > 0.15:
        return queries
    cut = chance.randrange(1, len(query) - 1)
    variants = [
        query[:cut] + query[cut + 1 :],
        query.replace(" ", "", 1),
        query + ("s" if query.isascii() else "大全"),
        " ".join(query.split()[::-1]),
        phrase or query,
    ]
    return [query, *chance.sample(variants, chance.randint(1, 2))]


def prepare(labels: pd.DataFrame, analyzer: Analyzer, patterns: Patterns, remembered: Counts) -> list[Lesson]:
    """Batches whose log-wide counts come from logs of many sizes, as they will in use."""
    chance = random.Random(0)
    labels = labels.sample(frac=1, random_state=0)
    labels["queries"] = [
        _with_variants(*row, chance) for row in zip(labels.queries, labels.phrase, strict=True)
    ]
    size = min(BATCH, max(4, len(labels) // 12))
    cuts = sorted({0, len(labels), *(int(share * len(labels)) // size * size for share in LOG_SHARES)})
    lessons = []
    for start, end in zip(cuts, cuts[1:], strict=False):
        log = labels.iloc[start:end]
        corpus = analyse(log, analyzer, Wording((), ()))
        context = Context.of(corpus, patterns, remembered)
        groups = np.flatnonzero(corpus.tokens.lengths[corpus.leads])
        lessons += [Lesson(corpus, groups[n : n + size], log, context) for n in range(0, len(groups), size)]
    return lessons


def teach(network: RGCN, lessons: Sequence[Lesson], epochs: int, rate: float, name: str) -> RGCN:
    network.to(graph_device())
    fit(network, lessons, lambda lesson: lesson.loss(network), epochs=epochs, rate=rate, decay=0.1, name=name)
    return network


def new_network(lessons: Sequence[Lesson], name: str) -> RGCN:
    return teach(RGCN(), lessons, max(EPOCHS, min(3 * EPOCHS, STEPS // len(lessons))), 6e-3, name)


def cross_examine(lessons: Sequence[Lesson]) -> list[Exam]:
    """An R-GCN is too sure of the groups that it learned from, so the ranker learns from others' proposals."""
    exams = []
    for fold in range(FOLDS):
        others = [lesson for n, lesson in enumerate(lessons) if n % FOLDS != fold]
        network = new_network(others, f"cross-validation {fold + 1} of {FOLDS}")
        exams += [Exam.of(lesson, network) for lesson in lessons[fold::FOLDS]]
    return exams


@torch.no_grad()
def calibrate(ranker: Ranker, exams: Sequence[Exam]) -> None:
    """Choose the temperatures that fit groups which the ranker did not learn from."""
    ranker.temperatures.fill_(1)
    answers, choices = [ranker(exam.evidence) for exam in exams], torch.arange(0.8, 2, 0.05)
    losses = [
        [
            exam.losses(*((part / heat).log_softmax(1) for part in answer))
            for exam, answer in zip(exams, answers, strict=True)
        ]
        for heat in choices
    ]
    ranker.temperatures.copy_(choices[torch.tensor(losses).sum(1).argmin(0)])


def new_ranker(exams: Sequence[Exam]) -> Ranker:
    ranker, taught = Ranker(), [exam for n, exam in enumerate(exams) if n % 12]
    fit(ranker, taught, lambda exam: exam.loss(ranker), epochs=4, rate=4e-3, decay=0.1, name="ranker")
    calibrate(ranker, exams[::12])
    return ranker


def train_model(
    labels: pd.DataFrame, analyzer: Analyzer, patterns: Patterns, remembered: Counts
) -> PhraseModel:
    """A model from nothing but these groups (queries, titles, kind, phrase)."""
    torch.manual_seed(0)
    lessons = prepare(labels, analyzer, patterns, remembered)
    ranker = new_ranker(cross_examine(lessons))
    return PhraseModel(new_network(lessons, "R-GCN"), ranker, patterns, remembered)
