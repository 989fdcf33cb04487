"""EventX: giving new articles their events and stories."""

import numpy as np
import pandas as pd
from scipy import sparse

from giant.events.communities import find_communities, sum_rows
from giant.events.settings import EventSettings
from giant.events.terms import BUCKETS, count_terms, read_terms
from giant.learning.sparse import heaviest, indicator, unit_rows

LINKING_TERMS = 48
FADING, FADING_HOURS = 0.3, 60 * 24  # a link in a story loses up to this share, half of it after so long


def _starting_labels(known: pd.Series, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A label for each article, and the numbers that the lowest labels stand for.

    `groups` names each new article's group by its first article, whose label it takes if that is known.
    """
    numbers, labels = np.unique(known.to_numpy("int64"), return_inverse=True)
    own = np.concatenate([labels, len(numbers) + np.arange(len(groups))])
    return np.concatenate([labels, own[groups]]), numbers


def _numbered(labels: np.ndarray, known: np.ndarray, last: int) -> np.ndarray:
    fresh = labels >= len(known)
    numbers = np.empty(len(labels), np.int64)
    numbers[~fresh], numbers[fresh] = known[labels[~fresh]], last + 1 + pd.factorize(labels[fresh])[0]
    return numbers


def assign(
    new: pd.DataFrame,
    known: pd.DataFrame | None = None,
    statistics: np.ndarray | None = None,
    settings: EventSettings | None = None,
    *,
    last_event: int = 0,
    last_story: int = 0,
) -> pd.DataFrame:
    """The integer `event` and `story` of each new article, with the index of `new`.

    `known` holds the articles of the active stories, with their `event` and `story`, which never change.
    `statistics` is the sum of `count_terms` over every article so far, the new ones included.
    New events and stories are numbered from `last_event` + 1 and `last_story` + 1, earliest first.
    """
    if new.empty:
        return pd.DataFrame(index=new.index, columns=["event", "story"], dtype="int64")
    from giant.events.candidates import candidate_pairs, find_originals
    from giant.events.matcher import Matcher  # torch loads only when there is something to match

    settings = settings or EventSettings()
    known = new[:0].assign(event=0, story=0) if known is None or known.empty else known
    order = new.reset_index(drop=True).sort_values(["time", "id"]).index.to_numpy()
    articles, old = pd.concat([known, new.iloc[order]]), len(known)
    terms = read_terms(articles, count_terms(articles) if statistics is None else statistics)
    originals = find_originals(terms)
    pairs = candidate_pairs(terms, np.unique(originals), old)
    same_event, same_story = Matcher.load(settings.model).predict(terms, pairs).T
    # Reprints have no weight: a hundred copies of one article say no more than the article does.
    distinct, vectors = originals == np.arange(len(terms)), heaviest(terms.vectors, LINKING_TERMS)

    labels, old_events = _starting_labels(known.event, originals[old:])
    events = find_communities(
        labels, len(old_events), distinct, vectors, pairs, same_event, settings.same_event
    )
    gaps = np.nan_to_num(terms.gaps(pairs))
    same_story *= 1 - FADING * gaps / (gaps + FADING_HOURS)
    _, firsts, event_of = np.unique(events, return_index=True, return_inverse=True)
    labels, old_stories = _starting_labels(known.story, firsts[event_of[old:]])
    stories = find_communities(
        labels, len(old_stories), distinct, vectors, pairs, same_story, settings.same_story
    )
    numbers = {
        "event": _numbered(events[old:], old_events, int(old_events.max(initial=last_event))),
        "story": _numbered(stories[old:], old_stories, int(old_stories.max(initial=last_story))),
    }
    return pd.DataFrame(numbers, order).sort_index().set_axis(new.index)


def event_vectors(articles: pd.DataFrame, statistics: np.ndarray) -> tuple[np.ndarray, sparse.csr_matrix]:
    """The articles' distinct `event` numbers, sorted, and a unit TF-IDF row for each.

    The product of two rows is the events' text compatibility, from 0 to 1.
    """
    events, places = np.unique(articles.event.to_numpy(), return_inverse=True)
    terms = read_terms(articles, statistics)
    to_buckets = indicator(np.arange(len(terms.buckets)), terms.buckets, (len(terms.buckets), BUCKETS))
    return events, unit_rows(sum_rows(terms.vectors, places, len(events))) @ to_buckets
