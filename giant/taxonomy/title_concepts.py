"""Concepts from titles alone. Each stands in as a query of the log while the hierarchy is worked out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from giant.clicks.log import ClickLog
from giant.ontology.draft import Draft, stack
from giant.ontology.word_graph import NO_GRAPH
from giant.phrases.patterns import Wording
from giant.taxonomy.drafts import add_aliases, add_nodes, names_of, of_nodes
from giant.taxonomy.settings import TaxonomySettings
from giant.taxonomy.title_phrases import find_title_phrases
from giant.text.analysis import Analyzer
from giant.text.normalize import normalize
from giant.text.sameness import meaning_of

HALF_SURE = 4  # the number of titles that gives a score of 0.5


def add_title_concepts(
    draft: Draft,
    log: ClickLog,
    documents: pd.DataFrame,
    entities: pd.DataFrame | None,
    analyzer: Analyzer,
    settings: TaxonomySettings,
    stop_words: Sequence[str] = (),
) -> tuple[Draft, ClickLog]:
    """Add a group for each phrase that recurs in the documents' titles, and a node if the log gave none.

    In both results the phrase is a query that clicked each of its documents once, so that later stages
    treat it like any other. `drop_stand_ins` must follow them.
    """
    titles = list(map(Wording((), stop_words).title, documents["title"].tolist()))
    names = [] if entities is None else [*entities["name"], *entities["aliases"].explode().dropna()]
    found = find_title_phrases(titles, analyzer, names)
    sizes = found["label"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    labels, scores = sizes.index.tolist(), (sizes / (sizes + HALF_SURE)).round(3).to_numpy()
    draft, nodes = _find_nodes(draft, labels, scores)

    # A sample that is the same in every build, and does not favour the first shelf of the catalogue.
    shuffled = documents.assign(order=pd.util.hash_array(documents["key"].to_numpy(object)))
    found = found.rename(columns={"title": "row"}).join(shuffled, on="row").assign(clicks=1)
    found["group"] = len(draft.groups) + sizes.index.get_indexer(found["label"])
    kept = found.sort_values(["group", "order"]).groupby("group").head(settings.documents_kept)
    groups = {"node": nodes, "reason": "", "kind": "concept", "phrase": labels, "score": scores, **NO_GRAPH}
    # No searches: that is how `drop_stand_ins` knows them.
    queries = {
        "group": len(draft.groups) + np.arange(len(labels)),
        "text": labels,
        "clicks": 0,
        "searches": 0,
    }
    draft = replace(
        draft,
        groups=stack(draft.groups, pd.DataFrame(groups)),
        queries=stack(draft.queries, pd.DataFrame(queries)),
        documents=stack(draft.documents, kept[draft.documents.columns]),
    )
    log = replace(log, report=log.report | {"documents_mined": len(documents)})
    return draft, _with_stand_ins(log, documents, found)


def drop_stand_ins(draft: Draft) -> Draft:
    """Take out the queries that nobody typed, and their clicks."""
    queries, documents = draft.queries, draft.documents
    invented = (queries["searches"] == 0) & (queries["clicks"] == 0) & (queries["group"] >= 0)
    clicks = documents["clicks"].mask(documents["group"].isin(queries["group"][invented]), 0)
    return replace(draft, queries=queries[~invented], documents=documents.assign(clicks=clicks))


def _find_nodes(draft: Draft, labels: list[str], scores: np.ndarray) -> tuple[Draft, np.ndarray]:
    """Each label's node: the one with that query, or with a name of the same meaning, or else a new one."""
    names = names_of(draft, np.flatnonzero(draft.nodes["source"] == "mined"))[::-1]
    known = {meaning_of(normalize(name)).spelling: node for node, name in names.itertuples(False)}
    searched = dict(of_nodes(draft, draft.queries)[["text", "node"]].itertuples(False))
    nodes, new, synonyms = [], list[int](), {}
    for place, label in enumerate(labels):
        meaning = meaning_of(label).spelling
        if label not in searched:
            if meaning in known:
                synonyms[label] = known[meaning]
            else:
                known[meaning] = len(draft.nodes) + len(new)
                new.append(place)
        nodes.append(searched[label] if label in searched else known[meaning])
    draft, _ = add_nodes(
        draft, kind="concept", label=[labels[i] for i in new], source="mined", score=scores[new]
    )
    return add_aliases(draft, list(synonyms.values()), synonyms, "variant"), np.array(nodes, np.int64)


def _with_stand_ins(log: ClickLog, documents: pd.DataFrame, found: pd.DataFrame) -> ClickLog:
    """New queries and documents come after the log's own, whose row numbers stay."""
    texts = found[["label"]].set_axis(["text"], axis=1).sort_values("text").assign(clicks=0)
    queries = stack(log.queries, texts).drop_duplicates("text", ignore_index=True)
    documents = stack(log.documents, documents).drop_duplicates("key", ignore_index=True)
    pairs = {
        "query": pd.Index(queries["text"]).get_indexer(found["label"]),
        "document": pd.Index(documents["key"]).get_indexer(found["key"]),
        "clicks": 1,
    }
    clicks = stack(log.clicks, pd.DataFrame(pairs)).drop_duplicates(["query", "document"])
    clicks = clicks.sort_values(["query", "document"], ignore_index=True)
    return replace(log, queries=queries, documents=documents, clicks=clicks)
