"""What events involve, and the topics of events that differ in one entity."""

import json

import numpy as np
import pandas as pd

from giant.ontology.draft import Draft, stack
from giant.ontology.view import Json
from giant.taxonomy.drafts import add_edges, add_nodes, isa_edges, names_of, nodes_by_key
from giant.text.analysis import TAGS, Analyzer
from giant.text.keys import phrase_key
from giant.text.linker import Linker
from giant.text.normalize import is_chinese, normalize
from giant.text.words import tokenize

SCORE = 0.7  # of what rests on the key element model alone
RECURRING = 3
_NAME_TAGS = ("nr", "ns", "nt", "nz", "eng")  # jieba's: people, places, bodies, other names
_SLOT = "\n"  # no label holds one


def _are_names(texts: list[str], analyzer: Analyzer) -> list[bool]:
    """The police take part in many events, and so does 男子, but they are no one entity."""
    import rjieba

    tokens = tokenize(texts)
    proper = set(tokens.texts[analyzer.parse(tokens).tags == TAGS.index("PROPN")].tolist())
    return [
        len(text) > 1
        and (
            any(tag.startswith(_NAME_TAGS) for _, tag in rjieba.tag(text))
            if is_chinese(text)
            else n in proper
        )
        for n, text in enumerate(texts)
    ]


def _is_common(name: str, articles: list[Json]) -> bool:
    """A headline that has capitals, and none in these English words, says that they are no name."""
    titles = (article["title"] for article in articles)
    return name.isascii() and any(f" {name} " in f" {title} " and not title.islower() for title in titles)


def _new_entities(elements: pd.DataFrame, known: list[str], analyzer: Analyzer) -> pd.DataFrame:
    """Names that have no node, and more than one article to speak for them.

    One that holds another name ("obama aide") needs several events.
    """
    rows = list(zip(elements["name"], elements["extra"], strict=True))
    elements = elements.assign(
        source=["news" if "story" in extra else "log" for _, extra in rows],
        common=[_is_common(name, extra.get("articles", [])) for name, extra in rows],
        lone=[extra.get("article_count") == 1 for _, extra in rows],
    )
    new = elements.groupby("key", sort=False).agg(
        name=("name", "first"),
        source=("source", "first"),
        uses=("node", "nunique"),
        common=("common", "any"),
        lone=("lone", "all"),
    )
    new = new[~new["common"] & (~new["lone"] | (new["uses"] > 1))]
    new = new.loc[_are_names(new["name"].tolist(), analyzer)].reset_index(drop=True)
    names = new["name"].tolist()
    inside = Linker([*names, *known]).every(tokenize(names))
    holders = inside["text"][inside["text"] != inside["name"]]
    return new[~new.index.isin(holders) | (new["uses"] >= RECURRING)]


def add_involved(draft: Draft, analyzer: Analyzer) -> tuple[Draft, pd.DataFrame]:
    """Edges to the entities in each event's phrase, which may be new, and to concepts that are key elements.

    Also gives the mentions: node (the event), target, name.
    """
    events = draft.nodes[(draft.nodes["kind"] == "event") & (draft.nodes["source"] != "seed")]
    found = [
        (event, name, phrase_key(name), extra)
        for event, extra in events["extra"].map(json.loads).items()
        for name in filter(None, [*extra["entities"], extra["location"]])
    ]
    elements = pd.DataFrame(found, columns=["node", "name", "key", "extra"])
    known = nodes_by_key(draft, np.flatnonzero(~draft.nodes["kind"].isin(["event", "topic"])))
    elements["target"] = elements["key"].map(known)
    names = names_of(draft, np.flatnonzero(draft.nodes["kind"] == "entity"))
    new = _new_entities(elements[elements["target"].isna()], names["name"].tolist(), analyzer)
    draft, rows = add_nodes(
        draft, kind="entity", label=new["name"], source=new["source"].tolist(), score=SCORE
    )

    names = stack(names, new[["name"]].assign(node=rows)).rename(columns={"node": "target"})
    linked = Linker(names["name"].tolist()).link(events["label"].tolist())
    named = names.iloc[linked["name"]].assign(node=events.index[linked["text"]])
    mentions = stack(named, elements.dropna(subset="target")[["node", "name", "target"]])
    mentions = mentions.astype({"node": int, "target": int}).drop_duplicates(["node", "target"])
    scores = draft.nodes["score"].to_numpy(float)[mentions["target"]]
    return add_edges(draft, mentions["node"], "involve", mentions["target"], scores), mentions


def add_template_topics(draft: Draft, mentions: pd.DataFrame) -> Draft:
    """ "Lumora recalls kettles" and "Voltessa recalls kettles" are each a "brand recalls kettles"."""
    labels = draft.nodes["label"].to_numpy()
    isa = isa_edges(draft).rename(columns={"node": "target", "target": "concept"})
    isa["breadth"] = isa.groupby("concept")["target"].transform("size")
    slots = mentions.merge(isa.drop(columns="score"), on="target")
    pairs = zip(labels[slots["node"]], slots["name"], strict=True)
    slots["template"] = pd.Series(
        [label.replace(normalize(name), _SLOT, 1) for label, name in pairs], dtype=object
    )
    slots = slots.loc[[_SLOT in text and len(text) > 2 for text in slots["template"]]]
    slots["key"] = ["|".join(map(phrase_key, text.split(_SLOT))) for text in slots["template"]]
    slots["entities"] = slots.groupby(["key", "concept"])["target"].transform("nunique")
    # The concept that most of the entities share, and of those the narrowest.
    best = slots[slots["entities"] > 1].sort_values(
        ["entities", "breadth"], ascending=[False, True], kind="stable"
    )
    best = best.drop_duplicates("key")
    topics = [
        text.replace(_SLOT, labels[concept])
        for text, concept in zip(best["template"], best["concept"], strict=True)
    ]
    draft, rows = add_nodes(draft, kind="topic", label=topics, source="derived", score=SCORE)
    members = slots.merge(best[["key", "concept"]].assign(topic=rows)).drop_duplicates(["node", "topic"])
    draft = add_edges(draft, members["node"], "isA", members["topic"], SCORE)
    return add_edges(draft, rows, "involve", best["concept"], SCORE)
