"""Understanding queries: one at a time in a service, or a table of them."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from giant.errors import InputError
from giant.ontology.reading import Ontology
from giant.ontology.view import Json
from giant.tagging.queries.answers import LISTS, Answerer

if TYPE_CHECKING:
    import pandas as pd

LONGEST_QUERY = 1000  # characters
TOP = 5
FIELDS = ["query", "corrected", *dict.fromkeys(LISTS.values()), "rewrites", "related", "documents"]
QUERY_NAMES = ["search", "search_term", "search_query", "keyword", "查询", "搜索词", "关键词"]


class QueryReader:
    """Each call sees the latest build and decisions. Threads may share one."""

    def __init__(self, ontology: Ontology | Path | str) -> None:
        self.ontology = Ontology.of(ontology)
        self._last: Answerer | None = None

    def answerer(self) -> Answerer:
        view, last = self.ontology.view(), self._last
        self._last = last = last if last and last.view is view else Answerer(view)
        return last

    def __call__(self, query: str, top: int = TOP) -> Json:
        """The fields that docs/queries.md describes, with at most `top` entries in each list."""
        return self.each([query], top)[0]

    def each(self, queries: Iterable[str], top: int = TOP, first: int = 1) -> list[Json]:
        """`first` is the number of the first query, for messages."""
        if top < 1:
            raise InputError(f"top is {top}. Ask for at least 1.")
        answerer = self.answerer()
        return [answerer.answer(_checked(query, number), top) for number, query in enumerate(queries, first)]


def _checked(query: str, number: int) -> str:
    if len(query) > LONGEST_QUERY:
        raise InputError(
            f"Query {number} has {len(query):,} characters, and the limit is {LONGEST_QUERY:,}. "
            "For a longer text, use giant tag."
        )
    return query.encode(errors="replace").decode()  # a shell or JSON can pass half a character


def read_queries(source: "Path | pd.DataFrame") -> list[str]:
    from giant.tables import read_table

    return read_table(source, ["query"], names={"query": [*QUERY_NAMES, "text"]})["query"].tolist()


def understand(
    queries: "str | Iterable[str] | Path | pd.DataFrame", ontology: Ontology | Path | str, *, top: int = TOP
) -> "pd.DataFrame":
    """A row for each query: its concepts, entities, categories, rewrites, related searches and documents.

    A string is one query. A `Path` or a DataFrame is a table with the column `query`.
    """
    import pandas as pd

    if not isinstance(queries, Path | pd.DataFrame):
        queries = pd.DataFrame({"query": [queries] if isinstance(queries, str) else list(queries)})
    answers = pd.DataFrame(QueryReader(ontology).each(read_queries(queries), top), columns=FIELDS)
    return answers.set_axis(queries.index) if isinstance(queries, pd.DataFrame) else answers
