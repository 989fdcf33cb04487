"""Entity isA concept: a classifier that each log teaches with its own plain cases."""

import numpy as np
import pandas as pd
from scipy.special import expit

from giant.clicks.log import ClickLog
from giant.learning.logistic import fit_logistic
from giant.ontology.draft import Draft
from giant.taxonomy.member_evidence import weigh

# Where each weight starts. A small log keeps these; a large one moves them.
PRIOR = {
    "bias": -3.0,
    "is_title": 2.0,
    "session_only": 1.5,
    "listed": 1.0,
    "plural": 1.5,
    "head_share": 2.0,
    "coverage": 1.5,
    "kinship": 2.0,
    "company": 2.0,
    "echo": -3.0,
    "wordy": -3.0,
    "spread": -1.0,
}
PRIOR_STRENGTH = 30.0  # in pairs
PLAIN_CASE = 2.5  # added to the log odds of a plain member, and taken from a plain stranger
MAX_CONCEPTS = 3


def members(
    pairs: pd.DataFrame, draft: Draft, log: ClickLog, mentions: pd.DataFrame, types: dict[int, list[str]]
) -> pd.DataFrame:
    """The pairs where the entity is one of the concept, with a `score`, best first."""
    if pairs.empty:
        return pairs.assign(score=0.0)
    evidence = weigh(pairs, draft, log, mentions, types)
    features, labels = evidence[list(PRIOR)].to_numpy(float), evidence["label"].to_numpy()
    weights = fit_weights(features[labels != 0], labels[labels != 0] > 0)
    scored = pairs.assign(score=expit(features @ weights + PLAIN_CASE * labels).round(3))
    scored = scored[(scored["score"] > 0.5) & ~evidence["barred"]]
    return scored.sort_values("score", ascending=False, kind="stable").groupby("key").head(MAX_CONCEPTS)


def fit_weights(features: np.ndarray, is_member: np.ndarray) -> np.ndarray:
    """A weight for each feature, drawn towards `PRIOR`."""
    return fit_logistic(features, is_member, np.array(list(PRIOR.values())), PRIOR_STRENGTH)
