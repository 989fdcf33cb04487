"""From histories to each user's interests and recommendations. Nothing is written anywhere."""

from collections.abc import Iterator
from datetime import datetime

import numpy as np
import pandas as pd
from scipy import sparse

from giant.errors import InputError
from giant.events.settings import EventSettings
from giant.learning.sparse import heaviest
from giant.ontology.neighbours import Neighbours
from giant.ontology.view import Json
from giant.progress import log
from giant.tagging.current import CurrentTagger
from giant.tagging.interests.documents import Documents, describe, node_matrix, own_documents, untold
from giant.tagging.interests.histories import Table, decayed, read_documents, read_history, read_moment
from giant.tagging.interests.news import follow_news
from giant.tagging.interests.ranking import Ranker, Reader
from giant.tagging.interests.reasons import list_interests, recommendation
from giant.tagging.interests.spreading import spreading
from giant.tagging.queries.answers import Answerer
from giant.tagging.queries.reader import QueryReader
from giant.text.normalize import normalize
from giant.text.sensitive import is_adult

HALF_LIFE, TOP = 14.0, 10
SOURCES = 12  # a user's strongest interests, whose documents are the candidates if none are given
_COLUMNS = ["id", "time", "title", "text"]


class Profiler:
    """Each call sees the latest build and decisions. Threads may share one."""

    def __init__(
        self, queries: QueryReader, tagger: CurrentTagger, events: EventSettings | None = None
    ) -> None:
        self.queries, self.tagger, self.events = queries, tagger, events or EventSettings()

    def __call__(
        self,
        history: Table,
        documents: Table | None = None,
        at: datetime | str | None = None,
        half_life: float = HALF_LIFE,
        top: int = TOP,
    ) -> Iterator[Json]:
        """{user, interests, recommendations, unknown} for each user, in the order of the history."""
        if not (half_life > 0 and top >= 1):
            raise InputError("The half-life must be above 0 days, and top at least 1.")
        rows = read_history(history, self.events)
        users, names = pd.factorize(rows["user"])
        rows = decayed(
            rows.assign(user=users), None if at is None else read_moment(at, self.events), half_life
        )
        given = None if documents is None else read_documents(documents, self.events)
        answerer = self.queries.answerer()
        graph = answerer.graph

        pool = self._describe(_read_and_given(rows, given, graph), graph)
        read = _by_user(
            rows, pd.Index(pool.table["id"]).get_indexer(rows["document"]), len(names), len(pool.table)
        )
        searched, meanings = _searches(rows, len(names), answerer)
        direct = read @ pool.nodes + searched @ meanings
        shares = spreading(direct, graph)
        interests = direct @ shares
        unknown = _unknown(read, pool)

        if given is None:
            ids = own_documents(np.unique(heaviest(interests, SOURCES).indices).tolist(), graph)
            pool = self._with(pool, ids, graph)
        else:
            ids = given["id"].tolist()
        table = pool.table
        candidates = pd.Index(table["id"]).get_indexer(ids)
        candidates = candidates[[not is_adult(title) for title in table["title"].iloc[candidates].tolist()]]
        ranker = Ranker(
            pool.nodes @ spreading(pool.nodes, graph), candidates, follow_news(table, self.events)
        )
        named = graph.offered(np.unique(interests.indices))
        ids, titles = table["id"].tolist(), table["title"].tolist()
        for user, name in enumerate(names):
            own, wanted = read[user], interests[user]
            offers = ranker.offers(Reader(wanted, own.indices, own.data), top)
            yield {
                "user": name,
                "interests": list_interests(wanted, direct[user], shares, named, top),
                "recommendations": [recommendation(offer, ids, titles, named) for offer in offers],
                "unknown": int(unknown[user]),
            }

    def _describe(self, table: pd.DataFrame, graph: Neighbours) -> Documents:
        return describe(table, graph, lambda some: self.tagger.tag(some, graph.view))

    def _with(self, pool: Documents, ids: list[str], graph: Neighbours) -> Documents:
        more = self._describe(untold(pd.Index(ids, str).difference(pool.table["id"], sort=False)), graph)
        table = pd.concat([pool.table, more.table], ignore_index=True)
        return Documents(table, sparse.vstack([pool.nodes, more.nodes], "csr"))


def _read_and_given(rows: pd.DataFrame, given: pd.DataFrame | None, graph: Neighbours) -> pd.DataFrame:
    """Among news, an article that only the history describes is dated by when it was first read."""
    read = rows[rows["document"] != ""].rename(columns={"document": "id"})[_COLUMNS]
    read = read.assign(mute=read["title"] + read["text"] == "").sort_values(["mute", "time"], kind="stable")
    is_news = "event" in graph.view.build.summary["nodes"] if given is None else given["time"].notna().any()
    read = read.assign(time=read["time"].where(~read["mute"] & is_news), news=~read["mute"] & is_news)
    given = None if given is None else given.assign(news=given["time"].notna())
    return pd.concat([given, read[[*_COLUMNS, "news"]]]).drop_duplicates("id", ignore_index=True)


def _by_user(rows: pd.DataFrame, items: np.ndarray, users: int, size: int) -> sparse.csr_matrix:
    some = rows[items >= 0]
    return sparse.csr_matrix((some["weight"], (some["user"], items[items >= 0])), (users, size))


def _searches(
    rows: pd.DataFrame, users: int, answerer: Answerer
) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
    """Users by distinct queries, and those by nodes."""
    numbers, texts = pd.factorize(rows["query"].where(rows["query"] != ""))
    entries = [
        (row, match.node, match.score)
        for row, text in enumerate(texts)
        for match in answerer.meaning(normalize(text))[0].matches
    ]
    return _by_user(rows, numbers, users, len(texts)), node_matrix(entries, len(texts), answerer.graph)


def _unknown(read: sparse.csr_matrix, pool: Documents) -> np.ndarray:
    """For each user, the documents read that nothing describes."""
    mute = (pool.table["title"] + pool.table["text"] == "").to_numpy(bool)
    if count := np.count_nonzero(mute & (read.getnnz(axis=0) > 0)):
        log.warning(
            "%s of the documents read are not in the build. "
            "Give their titles, in the history or with the documents.",
            f"{count:,}",
        )
    return read.sign() @ mute
