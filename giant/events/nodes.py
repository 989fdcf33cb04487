"""Events in the ontology: those of the news and of clicks as one, with their entities and topics."""

import json
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
from rapidfuzz import fuzz

from giant.events.elements import COLUMNS, find_elements
from giant.events.involving import add_involved, add_template_topics
from giant.ontology.draft import Draft, stack
from giant.ontology.view import Json
from giant.ontology.word_graph import NO_GRAPH
from giant.taxonomy.drafts import add_edges, add_nodes, fold_nodes, isa_edges, of_nodes
from giant.text.analysis import Analyzer
from giant.text.keys import phrase_key

ALIKE = 60  # percent: how alike two phrases with the same key elements must be


def add_events(draft: Draft, news: list[Json], analyzer: Analyzer) -> Draft:
    """`news` is a forest's hot list. Each event node's `extra` gets its key elements. Row numbers change."""
    draft, searched = _describe_searched(_mend_kinds(draft, news), analyzer)
    draft, rows = _add_news(draft, news)
    same = {node: rows[event] for node, event in _same_events(searched, news).items()}
    draft, _ = fold_nodes(draft, same)
    return add_template_topics(*add_involved(draft, analyzer))


def _as_extra(values: Json) -> str:
    return json.dumps(values, ensure_ascii=False)


def _mend_kinds(draft: Draft, news: list[Json]) -> Draft:
    """A short query can pass for a concept or a name. If headlines gave the same phrase, it is an event."""
    told = {phrase_key(event["phrase"]) for event in news if event["score"] or event["article_count"] > 1}
    nodes = draft.nodes
    leaves = (
        (nodes["source"] == "mined")
        & (nodes["given_id"] == "")
        & ~nodes.index.isin(isa_edges(draft)["target"])
    )
    labels = nodes["label"][leaves & (nodes["kind"] != "event") & bool(told)]
    is_told = nodes.index.isin([node for node, label in labels.items() if phrase_key(label) in told])
    touching = is_told[draft.edges["node"].to_numpy(int)] | is_told[draft.edges["target"].to_numpy(int)]
    nodes = nodes.assign(kind=nodes["kind"].mask(is_told, "event"))
    return replace(draft, nodes=nodes, edges=draft.edges[~touching].reset_index(drop=True))


def _describe_searched(draft: Draft, analyzer: Analyzer) -> tuple[Draft, pd.DataFrame]:
    """Also gives the events mined from clicks: phrase, titles and key elements, by node."""
    nodes = draft.nodes.copy()
    labels = nodes["label"][(nodes["kind"] == "event") & (nodes["source"] == "mined")]
    documents = of_nodes(draft, draft.documents)
    titles = documents[documents["node"].isin(labels.index)].groupby("node")["title"].agg(list)
    searched = pd.DataFrame({"phrase": labels, "titles": [titles.get(node, []) for node in labels.index]})
    elements = find_elements(searched, analyzer)
    nodes.loc[labels.index, "extra"] = [_as_extra(row) for row in elements.to_dict("records")]
    return replace(draft, nodes=nodes), searched.join(elements)


def _add_news(draft: Draft, news: list[Json]) -> tuple[Draft, np.ndarray]:
    """A node for each event, with its articles as evidence, and a topic for each story of several."""
    if not news:
        return draft, np.zeros(0, int)
    events = pd.DataFrame(news)
    draft, rows = add_nodes(
        draft,
        kind="event",
        label=events["phrase"],
        source="news",
        given_id=events["id"],
        score=events["score"],
        extra=[_as_extra(event | {"rank": rank}) for rank, event in enumerate(news)],
    )
    groups = events[["phrase", "score"]].assign(node=rows, reason="", kind="event", **NO_GRAPH)
    articles = [
        (len(draft.groups) + number, article["id"], article["title"], "", 0)
        for number, event in enumerate(news)
        for article in event["articles"]
    ]
    documents = pd.DataFrame(articles, columns=["group", "key", "title", "category", "clicks"])
    draft = replace(draft, groups=stack(draft.groups, groups), documents=stack(draft.documents, documents))

    told = events["story"].duplicated(keep=False).to_numpy()
    stories = events[told].groupby("story", sort=False)["story_label"].first()
    draft, topics = add_nodes(draft, kind="topic", label=stories, source="news", given_id=list(stories.index))
    return add_edges(draft, rows[told], "isA", topics[stories.index.get_indexer(events["story"][told])]), rows


def _signature(entities: list[str], trigger: str, location: str, when: str) -> tuple[str, frozenset[str]]:
    return phrase_key(trigger), frozenset(map(phrase_key, [*entities, location])) - {""}


def _same_events(searched: pd.DataFrame, news: list[Json]) -> dict[int, int]:
    """The news event whose articles a searched one's clicks went to; else the hottest that says the same."""
    if searched.empty:
        return {}
    by_headline, by_phrase, by_elements = {}, {}, defaultdict(list)
    for number, event in reversed(list(enumerate(news))):
        by_headline.update({phrase_key(article["title"]): number for article in event["articles"]})
        by_phrase[phrase_key(event["phrase"])] = number
        by_elements[_signature(*(event[name] for name in COLUMNS))].append(number)
    same = {}
    for node, phrase, titles, *elements in searched.itertuples():
        votes = Counter(by_headline[key] for key in map(phrase_key, titles) if key and key in by_headline)
        signature = _signature(*elements)
        found = [number for number, count in votes.most_common(1) if 2 * count >= len(titles)]
        found += [by_phrase[key] for key in [phrase_key(phrase)] if key in by_phrase]
        found += [
            number
            for number in reversed(by_elements[signature] if signature[1] else [])
            if fuzz.ratio(phrase, news[number]["phrase"]) >= ALIKE
        ]
        if found:
            same[node] = found[0]
    return same
