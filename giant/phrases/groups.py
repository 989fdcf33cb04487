"""Groups as the miner takes them: texts alone, heaviest first."""

import pandas as pd

from giant.clicks.groups import Grouping
from giant.clicks.log import ClickLog
from giant.errors import InputError
from giant.tables import Table, name_of, read_table

QUERIES = 3  # how many of a group's queries the miner reads
TITLES = 3
KINDS = ("none", "concept", "entity", "event")

_NAMES = {"queries": ["query"], "titles": ["title"]}


def read_groups(source: Table, labelled: bool = False) -> pd.DataFrame:
    """A row a group: id, queries, titles, and if `labelled`, kind and phrase."""
    answers = ["kind", "phrase"] if labelled else []
    groups = read_table(
        source, answers, ["id", "queries", "titles"], names=_NAMES, lists=["queries", "titles"]
    )
    name = name_of(source)
    if not (groups.queries.map(len) + groups.titles.map(len)).any():
        raise InputError(
            f'{name} has no queries or titles. A group is {{"id", "queries": [...], "titles": [...]}}.'
        )
    groups["id"] = [given or str(number) for number, given in enumerate(groups.id, 1)]
    if labelled:
        groups["kind"] = groups.kind.str.strip().str.lower()
        wrong = groups.index[~groups.kind.isin(KINDS) | (groups.kind.ne("none") & groups.phrase.eq(""))]
        if len(wrong):
            raise InputError(
                f"{name}, line {wrong[0]}: the kind must be one of {', '.join(KINDS)}, "
                "and all but none need a phrase."
            )
    return groups.reset_index(drop=True)


def groups_of(log: ClickLog, grouping: Grouping) -> pd.DataFrame:
    """The texts of a log's groups."""
    size = grouping.queries.group.nunique()

    def texts(groups: pd.Series, rows: pd.Series, text: pd.Series, most: int) -> list[list[str]]:
        numbers, distinct = pd.factorize(text)  # so that all its groups share one copy of a title
        members = pd.DataFrame({"group": groups, "text": numbers[rows]}).drop_duplicates()
        members = members.groupby("group").head(most)
        lists: list[list[str]] = [[] for _ in range(size)]
        for group, member in zip(members.group, distinct.to_numpy(object)[members.text], strict=True):
            lists[group].append(member)
        return lists

    queries, documents = grouping.queries, grouping.documents
    return pd.DataFrame(
        {
            "queries": texts(queries.group, queries["query"], log.queries.text, QUERIES),
            "titles": texts(documents.group, documents.document, log.documents.title, TITLES),
        }
    )
