"""Fitting a phrase model to one site, from its log and any labelled groups."""

import copy
from typing import Any

import pandas as pd
import torch

from giant.errors import InputError
from giant.phrases.bootstrapping import bootstrap
from giant.phrases.context import Context
from giant.phrases.corpus import analyse
from giant.phrases.counts import Counts, count_titles
from giant.phrases.miner import mine_groups
from giant.phrases.model import PhraseModel
from giant.phrases.patterns import SEED_PATTERNS, Patterns, Wording
from giant.phrases.scoring import loose_form, score_phrases
from giant.phrases.settings import PhraseSettings
from giant.phrases.training import Teacher, teach
from giant.phrases.weak_labels import weak_labels
from giant.text.analysis import Analyzer

LOG_GROUPS = 20_000  # the most clicked; more would only take longer
FROM_NOTHING = 100  # labels needed to train without a model
WEAK_BESIDE_GIVEN = 1000
HELD_OUT = 0.2
TO_SCORE = 50  # with fewer labelled groups, the score is taken on weak labels
KEPT = 0.3  # the old weights' share in the new ones, which is what keeps other domains from being forgotten
TRUSTED = 0.6  # the model's own answers are rehearsed above this score
COLUMNS = ["queries", "titles", "kind", "phrase"]


def _adapted(start: PhraseModel, teacher: Teacher, labels: pd.DataFrame) -> PhraseModel:
    torch.manual_seed(0)
    network = teach(copy.deepcopy(start.network), [teacher.course(labels)], 3, 2e-3, "adapting")
    before = copy.deepcopy(start.network)
    before.words.admit(network.words.keys)
    with torch.no_grad():
        for new, old in zip(network.parameters(), before.parameters(), strict=True):
            new.lerp_(old.to(new), KEPT)
    return PhraseModel(network, start.ranker, teacher.patterns, teacher.remembered)


def _trained(
    start: PhraseModel | None, teacher: Teacher, given: pd.DataFrame, weak: pd.DataFrame
) -> PhraseModel:
    if len(given):  # a large log must not drown people's labels
        weak = weak.head(max(WEAK_BESIDE_GIVEN, len(given)))
    if start:
        repeats = min(4, 1 + len(weak) // (2 * len(given) + 1))
        return _adapted(start, teacher, pd.concat([*[given] * repeats, weak]))
    if len(given) + len(weak) < FROM_NOTHING:
        raise InputError(
            f"Training from nothing needs {FROM_NOTHING} labels, and the data gives {len(given) + len(weak)}. "
            "Give a larger log, or leave out --from-scratch."
        )
    return teacher.train(pd.concat([given, weak]))


def _reconciled(weak: pd.DataFrame, mined: pd.DataFrame) -> pd.DataFrame:
    """Weak labels that the model finds possible, and elsewhere its own surer answers.

    Rules know the log's wording better than the model does, but not what kind a thing is.
    """
    answers = mined.loc[weak.index]
    possible = [
        kind != "none" != model_kind and (loose_form(phrase) == loose_form(best) or f'"{phrase}"' in others)
        for kind, phrase, model_kind, best, others in zip(
            weak.kind, weak.phrase, answers.kind, answers.phrase, answers.runners_up, strict=True
        )
    ]
    taught = weak[possible].assign(kind=answers.kind)
    trusted = mined.loc[mined.score >= TRUSTED, ["kind", "phrase"]]
    return pd.concat([trusted, taught.drop(trusted.index, errors="ignore")]).sort_index()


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
    teacher = Teacher(analyzer, patterns, remembered + count_titles(corpus).at_least(2))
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
