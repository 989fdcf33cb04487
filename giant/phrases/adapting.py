"""Fitting a phrase model to one site, from its log and any labelled groups."""

import copy
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import torch

from giant.errors import InputError
from giant.learning.embedding import FrequentEmbedding
from giant.phrases.bootstrapping import bootstrap
from giant.phrases.context import Context
from giant.phrases.corpus import analyse
from giant.phrases.counts import Counts, count_titles
from giant.phrases.miner import mine_groups
from giant.phrases.model import PhraseModel
from giant.phrases.patterns import SEED_PATTERNS, Patterns, Wording
from giant.phrases.rgcn import RGCN
from giant.phrases.scoring import score_phrases
from giant.phrases.settings import PhraseSettings
from giant.phrases.training import Course, Teacher, cross_examine, teach, teach_ranker
from giant.phrases.weak_labels import weak_labels
from giant.text.analysis import Analyzer

LOG_GROUPS = 20_000  # the most clicked; more would only take longer
FROM_NOTHING = 100  # labels needed to train without a model
WEAK_BESIDE_GIVEN = 500  # at most; when adapting, each given label takes the place of one
FOR_RANKER = 100  # labels needed to adapt the ranker too
HELD_OUT = 0.2
TO_SCORE = 50  # with fewer labelled groups, the score is taken on weak labels
KEPT = 0.4  # the old weights' share in the new ones, which is what keeps other domains from being forgotten
TRUSTED = (
    0.6  # the model's own answers are rehearsed above this score; concepts, which score less, above half
)
SURE = 0.85  # and overrule a title's listed span above this one
COLUMNS = ["queries", "titles", "kind", "phrase"]

Network = TypeVar("Network", bound=torch.nn.Module)


def _tuned(old: Network, tune: Callable[[Network], object]) -> Network:
    """A copy that is trained further, and then drawn part of the way back."""
    new, before = copy.deepcopy(old), copy.deepcopy(old)
    torch.manual_seed(0)
    tune(new)
    with torch.no_grad():
        for grown, table in zip(new.modules(), before.modules(), strict=True):
            if isinstance(table, FrequentEmbedding) and isinstance(grown, FrequentEmbedding):
                table.admit(grown.keys)
        for weights, old_weights in zip(new.parameters(), before.parameters(), strict=True):
            weights.lerp_(old_weights.to(weights), KEPT)
    return new


def _adapted(start: PhraseModel, teacher: Teacher, labels: pd.DataFrame) -> PhraseModel:
    def network_on(courses: Sequence[Course], name: str) -> RGCN:
        return _tuned(start.network, lambda network: teach(network, courses, 4, 2e-3, name))

    if len(labels) < FOR_RANKER:
        network, ranker = network_on([teacher.course(labels)], "adapting"), start.ranker
    else:
        folds = teacher.folds(labels, 2)
        exams = cross_examine(folds, network_on)
        network = network_on(folds, "adapting")
        ranker = _tuned(start.ranker, lambda ranker: teach_ranker(ranker, exams, 3, 2e-3))
    return PhraseModel(network, ranker, teacher.patterns, teacher.remembered)


def _trained(
    start: PhraseModel | None, teacher: Teacher, given: pd.DataFrame, weak: pd.DataFrame
) -> PhraseModel:
    if len(given):  # rules must not drown people's labels, whose conventions may differ from theirs
        weak = weak.head(max(0, WEAK_BESIDE_GIVEN - len(given)) if start else WEAK_BESIDE_GIVEN)
    if start:
        return _adapted(start, teacher, pd.concat([given, weak]))
    if len(given) + len(weak) < FROM_NOTHING:
        raise InputError(
            f"Training from nothing needs {FROM_NOTHING} labels; the data gives {len(given) + len(weak)}. "
            "Give a larger log, or leave out --from-scratch."
        )
    return teacher.train(pd.concat([given, weak]))


def _reconciled(weak: pd.DataFrame, mined: pd.DataFrame) -> pd.DataFrame:
    """The rules' concepts, and elsewhere the model's own surer answers, which keep it from drifting.

    Rules know from the log which words are heads and which spans titles list. The model knows better what
    is a question, and how to spell and order words.
    """
    answers = mined.loc[weak.index]
    is_question = (answers.kind == "none") & (answers.score > 0.5)
    is_concept = answers.kind == "concept"
    rules_phrase = np.where(weak.source == "listed", ~is_concept | (answers.score < SURE), ~is_concept)
    taught = weak.assign(phrase=weak.phrase.where(rules_phrase, answers.phrase))
    taught = taught[(weak.kind == "concept") & ~is_question & (is_concept | (weak.source != "aligned"))]
    trusted = mined[mined.score >= np.where(mined.kind == "concept", TRUSTED / 2, TRUSTED)].drop(
        taught.index, errors="ignore"
    )
    return pd.concat([taught, trusted])[["kind", "phrase"]].sort_index()


def _from_log(
    log: pd.DataFrame, start: PhraseModel | None, analyzer: Analyzer, settings: PhraseSettings
) -> tuple[Teacher, pd.DataFrame]:
    patterns, remembered = (
        (start.patterns, start.remembered) if start else (Patterns(SEED_PATTERNS), Counts())
    )
    if log.empty:
        return Teacher(analyzer, patterns, remembered), pd.DataFrame(columns=COLUMNS)
    log = log.head(LOG_GROUPS)
    corpus = analyse(log, analyzer, Wording(settings.patterns, settings.stop_words))
    patterns = bootstrap(log, patterns)
    labels = weak_labels(corpus, log.category, Context.of(corpus, patterns, remembered))
    if start:
        labels = _reconciled(labels, mine_groups(log, analyzer, settings, start))
    teacher = Teacher(analyzer, patterns, remembered + count_titles(corpus))
    return teacher, log.join(labels, how="inner")[COLUMNS]


def fit_to_site(
    log: pd.DataFrame,
    given: pd.DataFrame,
    start: PhraseModel | None,
    analyzer: Analyzer,
    settings: PhraseSettings,
) -> tuple[PhraseModel, dict[str, Any]]:
    """A model, from `start` or from nothing, and its scores before and after on groups held out of training.

    `log` has a row for each group (queries, titles, category), and `given` the labelled groups.
    """
    teacher, weak = _from_log(log, start, analyzer, settings)
    given = given[COLUMNS].reset_index(drop=True)
    labelled = {query.lower() for queries in given.queries for query in queries}
    weak = weak.loc[[labelled.isdisjoint(queries) for queries in weak.queries]].sample(frac=1, random_state=0)
    if given.empty and weak.empty:
        raise InputError("The data gives no label to learn from. Give a larger log, or labelled groups.")
    on_given = len(given) >= TO_SCORE or weak.empty
    pool = given if on_given else weak
    held_out = pool.sample(int(HELD_OUT * len(pool)), random_state=0)
    rest = pool.drop(held_out.index)
    model = _trained(start, teacher, rest, weak) if on_given else _trained(start, teacher, given, rest)

    def score(scored: PhraseModel | None) -> dict[str, float | None] | None:
        if scored is None or held_out.empty:
            return None
        return score_phrases(mine_groups(held_out, analyzer, settings, scored), held_out)

    known = start.patterns.patterns if start else SEED_PATTERNS
    report = {
        "labelled": len(given),
        "weak_labels": len(weak),
        "new_patterns": [pattern for pattern in teacher.patterns.patterns if pattern not in known],
        "scored_on": "labelled groups" if on_given else "weak labels",
        "before": score(start),
        "after": score(model),
    }
    # People's labels are too dear to leave a fifth of them unused.
    return (_trained(start, teacher, given, weak) if on_given and len(held_out) else model), report
