"""Which documents tell of one event, and which events make one story."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from giant.events.candidates import nearest
from giant.events.clustering import assign
from giant.events.settings import EventSettings
from giant.events.terms import Terms, count_terms, read_terms
from giant.learning.sparse import row_products
from giant.text.keys import phrase_key

COPY = 0.75  # the cosine that makes a reprint, however much later it appears


@dataclass(frozen=True)
class News:
    event: np.ndarray  # each document's number; one that is no news shares it only with those of its title
    story: np.ndarray  # or -1
    began: np.ndarray  # the hour of its event's first document, or NaN
    alike: sparse.csr_matrix  # for each article and its nearest, the probability that they tell of one event


def follow_news(documents: pd.DataFrame, settings: EventSettings) -> News:
    """Articles newer than the build join its events, or start others."""
    events, stories = documents["event"].to_numpy(copy=True), pd.factorize(documents["story"])[0]
    known, worded = events >= 0, (documents["title"] + documents["text"] != "").to_numpy(bool)
    new = ~known & worded & documents["news"].to_numpy(bool)
    stories[~known] = -1
    rows, alike = np.flatnonzero(known | new), sparse.csr_matrix((len(documents),) * 2)
    if len(rows) > 1:
        statistics = count_terms(documents.iloc[rows])
        assigned = assign(documents[new], documents.assign(story=stories)[known], statistics, settings)
        events[new], stories[new] = assigned["event"], assigned["story"]
        pairs, chances = _compare(read_terms(documents.iloc[rows], statistics), settings)
        alike = sparse.csr_matrix((chances, tuple(rows[pairs].T)), alike.shape)
    keys = [phrase_key(title) or row for row, title in enumerate(documents["title"].tolist())]
    titles = pd.factorize(np.array(keys, object))[0]
    events = np.where(events >= 0, events, pd.Series(events).groupby(titles).transform("max"))
    events = np.where(events >= 0, events, -1 - titles)
    hours = (documents["time"] - pd.Timestamp(0, tz="UTC")).dt.total_seconds() / 3600
    return News(events, stories, hours.groupby(events).transform("min").to_numpy(float), alike + alike.T)


def _compare(terms: Terms, settings: EventSettings) -> tuple[np.ndarray, np.ndarray]:
    """Clustering parts two articles when in doubt, but a reader is better spared a doubtful one."""
    from giant.events.matcher import Matcher  # torch loads only for news

    pairs = np.unique(np.sort(nearest(terms, np.arange(len(terms)))[0]), axis=0)
    copied = row_products(terms.vectors, terms.vectors, pairs) >= COPY
    return pairs, np.maximum(Matcher.load(settings.model).predict(terms, pairs)[:, 0], copied)
