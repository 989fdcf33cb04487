"""Training a phrase model on labelled groups."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
import torch

from giant.learning.arrays import hashes
from giant.learning.graphs import graph_device
from giant.learning.training import fit
from giant.phrases.context import Context
from giant.phrases.corpus import analyse
from giant.phrases.counts import Counts, count_titles
from giant.phrases.drills import drills, with_variants
from giant.phrases.lessons import Exam, Lesson
from giant.phrases.model import PhraseModel
from giant.phrases.patterns import Patterns, Wording
from giant.phrases.ranker import Ranker
from giant.phrases.rgcn import RGCN
from giant.phrases.scoring import loose_form
from giant.text.analysis import Analyzer

BATCH = 64
EPOCHS = 7
STEPS = 600  # few labels get more epochs, towards this many steps
FOLDS = 3
WORD_BATCHES = 8  # a feature gets a vector of its own when this many batches have it
CLUE_BATCHES = 25
QUERY_CLUE_BATCHES = 2
REMEMBERED = 2  # a model remembers what its titles had this often
STRANGE_SHARE = 0.15
LOG_SHARES = (0.03, 0.15, 0.18, 0.25, 0.45)  # where shuffled groups are cut into logs of different sizes


@dataclass(frozen=True)
class Course:
    """Labelled groups in batches, and drills made from them."""

    lessons: list[Lesson]
    drills: list[Lesson]


@dataclass(frozen=True)
class Teacher:
    analyzer: Analyzer
    patterns: Patterns
    title_counts: Counts  # of the logs that the labelled groups come from

    @property
    def remembered(self) -> Counts:
        return self.title_counts.at_least(REMEMBERED)

    def _lessons(self, labels: pd.DataFrame) -> list[Lesson]:
        """Batches whose log-wide counts come from logs of many sizes, as they will in use."""
        labels = with_variants(labels.sample(frac=1, random_state=0))
        size = min(BATCH, max(8, len(labels) // 12))
        cuts = sorted({0, len(labels), *(int(share * len(labels)) // size * size for share in LOG_SHARES)})
        lessons = []
        for start, end in pairwise(cuts):
            log = labels.iloc[start:end]
            corpus = analyse(log, self.analyzer, Wording((), ()))
            # In use, a model has never seen the titles that it reads, and at times nothing of their domain.
            others = (self.title_counts + -count_titles(corpus)).at_least(REMEMBERED)
            context = Context.of(
                corpus, self.patterns, others if end > STRANGE_SHARE * len(labels) else Counts()
            )
            groups = np.flatnonzero(corpus.tokens.lengths[corpus.leads])
            lessons += [
                Lesson(corpus, groups[n : n + size], log, context) for n in range(0, len(groups), size)
            ]
        return lessons

    def course(self, labels: pd.DataFrame) -> Course:
        return Course(self._lessons(labels), self._lessons(drills(labels)))

    def folds(self, labels: pd.DataFrame, count: int) -> list[Course]:
        """Groups with one phrase share a fold, or the ranker would count on phrases being known already."""
        things = [loose_form(phrase) or str(row) for row, phrase in enumerate(labels.phrase)]
        numbers = pd.factorize(hashes(things), sort=True)[0]
        return [self.course(labels[numbers % count == fold]) for fold in range(count)]

    def train(self, labels: pd.DataFrame) -> PhraseModel:
        """A model from nothing but these groups (queries, titles, kind, phrase)."""
        folds = self.folds(labels, FOLDS)
        ranker = new_ranker(cross_examine(folds, new_network))
        return PhraseModel(new_network(folds, "R-GCN"), ranker, self.patterns, self.remembered)


def teach(network: RGCN, courses: Sequence[Course], epochs: int, rate: float, name: str) -> RGCN:
    lessons = [lesson for course in courses for lesson in course.lessons + course.drills]
    network.words.admit_frequent([lesson.batch.inputs.keys for lesson in lessons], WORD_BATCHES)
    network.to(graph_device())
    fit(network, lessons, lambda lesson: lesson.loss(network), epochs=epochs, rate=rate, decay=0.1, name=name)
    return network


def _epochs(usual: int, batches: int) -> int:
    return max(usual, min(3 * usual, STEPS // batches))


def new_network(courses: Sequence[Course], name: str) -> RGCN:
    torch.manual_seed(0)
    return teach(RGCN(), courses, _epochs(EPOCHS, sum(len(course.lessons) for course in courses)), 7e-3, name)


def cross_examine(folds: list[Course], network_on: Callable[[Sequence[Course], str], RGCN]) -> list[Exam]:
    """An R-GCN is too sure of the groups that it learned from, so the ranker learns on unseen ones."""
    exams = []
    for n, fold in enumerate(folds):
        network = network_on(folds[:n] + folds[n + 1 :], f"cross-validation {n + 1} of {len(folds)}")
        exams += [Exam.of(lesson, network) for lesson in fold.lessons]
    return exams


@torch.no_grad()
def calibrate(ranker: Ranker, exams: Sequence[Exam]) -> None:
    """Choose the temperatures that fit groups which the ranker did not learn from."""
    answers, choices = [(exam, ranker(exam.evidence)) for exam in exams], torch.arange(0.7, 2, 0.05)
    losses = [
        [exam.losses(*((part / heat).log_softmax(1) for part in answer)) for exam, answer in answers]
        for heat in choices
    ]
    ranker.temperatures *= choices[torch.tensor(losses).sum(1).argmin(0)]


def teach_ranker(ranker: Ranker, exams: Sequence[Exam], epochs: int, rate: float) -> None:
    ranker.clues.admit_frequent([exam.evidence.clues for exam in exams], CLUE_BATCHES)
    ranker.query_clues.admit_frequent([exam.evidence.query_clues for exam in exams], QUERY_CLUE_BATCHES)
    fit(ranker, exams, lambda exam: exam.loss(ranker), epochs=epochs, rate=rate, decay=0.1, name="ranker")


def new_ranker(exams: Sequence[Exam]) -> Ranker:
    torch.manual_seed(0)
    ranker, taught = Ranker(), [exam for n, exam in enumerate(exams) if n % 16]
    teach_ranker(ranker, taught, _epochs(EPOCHS, len(taught)), 4e-3)
    calibrate(ranker, exams[::16])
    return ranker
