from dataclasses import replace

import pandas as pd
import pytest

from giant.clicks.grouping import group_queries
from giant.clicks.grouping_settings import GroupingSettings
from giant.clicks.reading import read_log
from giant.clicks.settings import LogSettings, PrivacySettings
from giant.taxonomy.merging import merge_phrases
from giant.taxonomy.settings import TaxonomySettings
from giant.text.analyzers import load_analyzer


@pytest.fixture(scope="session")
def analyzer():
    return load_analyzer()


@pytest.fixture(scope="session")
def start():
    """A log and its first draft from {query: titles}, or from rows. A group's phrase is its query."""

    def make(clicked, entities=(), next_searches=()):
        if isinstance(clicked, dict):
            clicked = [{"query": query, "title": title} for query in clicked for title in clicked[query]]
        log = read_log([pd.DataFrame(clicked)], LogSettings(), PrivacySettings())
        texts = log.queries["text"].tolist()
        steps = [(texts.index(first), texts.index(second), 3) for first, second in next_searches]
        log = replace(log, successions=pd.DataFrame(steps, columns=["query", "next", "count"]))
        grouping = group_queries(log, GroupingSettings())
        phrases = [texts[query] for query in grouping.queries.groupby("group")["query"].first()]
        kinds = ["entity" if phrase in entities else "concept" for phrase in phrases]
        evidence = dict.fromkeys(["runners_up", "words", "probabilities", "tour", "arcs"], "")
        mined = pd.DataFrame({"kind": kinds, "phrase": phrases, "score": 0.9, **evidence})
        return log, merge_phrases(log, grouping, mined, TaxonomySettings())

    return make


@pytest.fixture(scope="session")
def edges():
    """A draft's edges of one type, as pairs of labels."""

    def labelled(draft, type="isA"):
        labels, chosen = draft.nodes["label"], draft.edges[draft.edges["type"] == type]
        return {(labels[a], labels[b]) for a, b in zip(chosen["node"], chosen["target"], strict=True)}

    return labelled
