"""Ranking documents for one reader: by the stories that they follow, and the nodes that they care about."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import sparse

from giant.learning.arrays import ranks
from giant.learning.sparse import unit_rows
from giant.tagging.interests.news import News

STORY = 1.0  # the weight of following a story, against the cosine of interests and tags
FURTHER = 0.85  # what each of a story's later events keeps of the score of the one before it
EARLIER = 0.3  # what an event keeps that came before the last one read
REPEATED = 0.85  # what a document keeps for each one above it that is offered for the same interest
# The probabilities of one event from which an article is withheld: beside one read, and beside one offered.
REPRINT, REPEAT = 0.04, 0.1
DOUBT = 0.2  # what an article loses that is just short of being withheld as a reprint
SHORTLIST = 10  # documents looked at for each one that is offered


class Offer(NamedTuple):
    document: int
    score: float
    node: int  # the interest that counts most, or -1
    follows: int  # the last document read in its story, if its event is later; else -1


@dataclass(frozen=True)
class Reader:
    interests: sparse.csr_matrix  # one row
    read: np.ndarray  # documents
    weights: np.ndarray  # of each, after decay


class Ranker:
    def __init__(self, nodes: sparse.csr_matrix, candidates: np.ndarray, news: News) -> None:
        """`nodes` is documents by nodes. Of equal candidates, the earlier is offered."""
        self._candidates, self._news = candidates, news
        carried = nodes[candidates]
        # A node that most candidates carry says little about any.
        self._rarity = np.log1p(len(candidates) / (1 + carried.getnnz(axis=0)))
        self._tags = unit_rows(carried @ sparse.diags(self._rarity))
        self._carriers = self._tags.T.tocsr()
        self._event, self._story, self._began = (
            each[candidates] for each in (news.event, news.story, news.began)
        )

    def offers(self, reader: Reader, top: int) -> list[Offer]:
        nodes = reader.interests.indices
        # The root keeps one passion from drowning a reader's other interests.
        wanted = np.sqrt(reader.interests.data) * self._rarity[nodes]
        wanted /= np.linalg.norm(wanted) or 1
        scores = self._carriers[nodes].T @ wanted
        alike, familiar = self._news.alike[reader.read], np.zeros(len(self._news.event))
        np.maximum.at(familiar, alike.indices, alike.data)
        doubt = familiar[self._candidates] / REPRINT
        unread = (doubt < 1) & ~np.isin(self._event, self._news.event[reader.read])
        scores, follows = self._in_stories(reader, scores, unread)
        scores *= 1 - DOUBT * doubt.clip(max=1)
        places = np.flatnonzero(scores > 0)
        places = places[np.argsort(-scores[places], kind="stable")]
        places = np.fromiter(islice(self._distinct(places), SHORTLIST * top), int)
        shares = self._tags[places][:, nodes].toarray() * wanted
        reasons = np.append(-1, nodes)[np.column_stack([np.zeros(len(places)), shares]).argmax(axis=1)]
        kept = scores[places] * np.where(
            self._story[places] >= 0, 1, REPEATED ** ranks(reasons, scores[places])
        )
        return [
            Offer(
                int(self._candidates[places[n]]),
                float(kept[n]) / (1 + STORY),
                int(reasons[n]),
                int(follows[places[n]]),
            )
            for n in np.argsort(-kept, kind="stable")[:top]
        ]

    def _in_stories(
        self, reader: Reader, scores: np.ndarray, unread: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Raise the stories that the reader follows, and in each the next event most."""
        news, scores, follows = self._news, scores * unread, np.full(len(scores), -1)
        stories = news.story[reader.read]
        followed = {story: reader.weights[stories == story].sum() for story in set(stories.tolist()) - {-1}}
        strongest = max([*followed.values(), reader.interests.data.max(initial=0)])
        for story, weight in followed.items():
            read = reader.read[stories == story]
            last = read[np.nan_to_num(news.began[read], nan=-np.inf).argmax()]
            places = np.flatnonzero((self._story == story) & unread)
            later = ~(self._began[places] < news.began[last])
            order = np.unique(self._began[places[later]], return_inverse=True)[1]
            kept = np.full(len(places), EARLIER)
            kept[later] = np.maximum(FURTHER**order, EARLIER + 0.01 * FURTHER**order)
            scores[places] = kept * (scores[places].max(initial=0) + STORY * weight / strongest)
            follows[places[later]] = last
        return scores, follows

    def _distinct(self, places: np.ndarray) -> Iterator[int]:
        """One document of each event, and none that is like a better one."""
        alike, events, repeats = self._news.alike, set(), set()
        for place in places:
            document = self._candidates[place]
            if self._event[place] not in events and document not in repeats:
                events.add(self._event[place])
                row = slice(*alike.indptr[document : document + 2])
                repeats.update(alike.indices[row][alike.data[row] >= REPEAT].tolist())
                yield place
