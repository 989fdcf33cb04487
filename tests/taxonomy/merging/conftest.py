import pandas as pd
import pytest

from giant.clicks.grouping import group_queries
from giant.clicks.grouping_settings import GroupingSettings
from giant.clicks.reading import read_log
from giant.clicks.settings import LogSettings, PrivacySettings
from giant.taxonomy.merging import merge_phrases
from giant.taxonomy.settings import TaxonomySettings
from giant.taxonomy.substitutions import find_substitutions


@pytest.fixture(scope="session")
def drafted():
    """A draft of (query, title, clicks) rows. A group's phrase is its first query, unless `mined` has one."""

    def draft(rows, mined=(), walk=(), **settings):
        sources = [pd.DataFrame(rows, columns=["query", "title", "clicks"])] if rows else []
        log = read_log(sources, LogSettings(), PrivacySettings())
        grouping = group_queries(log, GroupingSettings(**dict(walk)))
        firsts = log.queries["text"][grouping.queries.groupby("group")["query"].first()]
        phrases = [dict(mined).get(query, ("concept", query, 0.6)) for query in firsts]
        table = pd.DataFrame(phrases, columns=["kind", "phrase", "score"]).astype({"score": float})
        table = table.assign(runners_up="", words="", probabilities=b"", tour=b"", arcs=b"")
        taxonomy = TaxonomySettings(**settings)
        return find_substitutions(merge_phrases(log, grouping, table, taxonomy), log, taxonomy)

    return draft
