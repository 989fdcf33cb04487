"""Giving new articles their events and stories."""

import numpy as np
import pandas as pd
from scipy import sparse

from giant.events.settings import EventSettings
from giant.events.terms import count_terms, unit_rows, vectors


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
    both = new if known is None or known.empty else pd.concat([known, new])
    events, stories = ([], []) if both is new else (known.event.tolist(), known.story.tolist())  # type: ignore[union-attr]
    rows = vectors(both, count_terms(both) if statistics is None else statistics)
    index = rows.T.tocsr()
    for row in range(len(events), len(both)):
        near = (rows[row] @ index).toarray()[0, :row]
        best, cosine = (near.argmax(), near.max()) if row else (0, 0)
        last_event, last_story = last_event + (cosine < 0.45), last_story + (cosine < 0.2)
        events.append(last_event if cosine < 0.45 else events[best])
        stories.append(last_story if cosine < 0.2 else stories[best])
    labels = pd.DataFrame({"event": events, "story": stories}, dtype="int64")
    return labels.iloc[len(both) - len(new) :].set_axis(new.index)


def event_vectors(articles: pd.DataFrame, statistics: np.ndarray) -> tuple[np.ndarray, sparse.csr_matrix]:
    """The articles' distinct `event` numbers, sorted, and a unit TF-IDF row for each.

    The product of two rows is the events' text compatibility, from 0 to 1.
    """
    events, places = np.unique(articles.event.to_numpy(), return_inverse=True)
    members = sparse.csr_matrix(
        (np.ones(len(places)), (places, np.arange(len(places)))), (len(events), len(places))
    )
    return events, unit_rows(members @ vectors(articles, statistics))
