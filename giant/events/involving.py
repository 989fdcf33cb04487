"""What events involve, and the topics of events that differ in one entity."""

import json

import numpy as np
import pandas as pd

from giant.ontology.draft import Draft
from giant.taxonomy.drafts import add_edges, add_nodes, isa_edges, names_of, nodes_by_key
from giant.text.analysis import TAGS, Analyzer
from giant.text.keys import phrase_key
from giant.text.linker import Linker
from giant.text.normalize import is_chinese, normalize
from giant.text.words import tokenize

SCORE = 0.7  # of what rests on the key element model alone: about its precision
_NAME_TAGS = ("nr", "ns", "nt", "nz", "eng")  # jieba's: people, places, bodies, other names
_SLOT = "\n"  # no label holds one


def _are_names(texts: list[str], analyzer: Analyzer) -> np.ndarray:
    """ "Police" and 男子 take part in events, but no two mentions are the same entity."""
    import rjieba

    tokens = tokenize(texts)
    proper = tokens.texts[analyzer.parse(tokens).tags == TAGS.index("PROPN")]
    names = np.isin(np.arange(len(texts)), proper)
    for n, text in enumerate(texts):
        if is_chinese(text):
            names[n] = any(tag.startswith(_NAME_TAGS) for _, tag in rjieba.tag(text))
    return names & np.array([len(text) > 1 for text in texts], bool)


def add_involved(draft: Draft, analyzer: Analyzer) -> tuple[Draft, pd.DataFrame]:
    """Edges to the known entities in each event's phrase, and to its other key elements, which may be new.

    Also gives the mentions: node (the event), target, name.
    """
    nodes = draft.nodes
    events = nodes[(nodes["kind"] == "event") & (nodes["source"] != "seed")]
    names = names_of(draft, np.flatnonzero(nodes["kind"] == "entity"))
    linked = Linker(names["name"].tolist()).link(events["label"].tolist())
    found: dict[int, list[tuple[int, str, float]]] = {event: [] for event in events.index}
    for event, name in zip(events.index[linked["text"]], linked["name"], strict=True):
        found[event].append((names["node"].iat[name], normalize(names["name"].iat[name]), 1.0))

    known = nodes_by_key(draft, np.flatnonzero(nodes["kind"].isin(["category", "concept", "entity"])))
    elements = [
        (event, name, phrase_key(name), "news" if source == "news" else "log")
        for event, source, extra in zip(
            events.index, events["source"], map(json.loads, events["extra"]), strict=True
        )
        for name in [*extra["entities"], extra["location"]]
        if name and not any(name in other or other in name for _, other, _ in found[event])
    ]
    new = pd.DataFrame(elements, columns=["event", "name", "key", "source"]).drop_duplicates("key")
    new = new[~new["key"].isin(known)]
    new = new[_are_names(new["name"].tolist(), analyzer)]
    draft, rows = add_nodes(
        draft, kind="entity", label=new["name"], source=new["source"].tolist(), score=SCORE
    )
    known |= dict(zip(new["key"], rows.tolist(), strict=True))
    mentions = [(event, *mention) for event, some in found.items() for mention in some]
    mentions += [(event, known[key], name, SCORE) for event, name, key, _ in elements if key in known]
    table = pd.DataFrame(mentions, columns=["node", "target", "name", "score"]).drop_duplicates(
        ["node", "target"]
    )
    table = table.astype({"node": int, "target": int})
    return add_edges(draft, table["node"], "involve", table["target"], table["score"]), table


def add_template_topics(draft: Draft, mentions: pd.DataFrame) -> Draft:
    """ "Lumora recalls kettles" and "Voltessa recalls kettles" are each a "brand recalls kettles"."""
    labels = draft.nodes["label"].to_numpy()
    isa = isa_edges(draft).rename(columns={"node": "target", "target": "concept"})
    isa["breadth"] = isa.groupby("concept")["target"].transform("size")
    slots = mentions.merge(isa.drop(columns="score"), on="target")
    pairs = zip(labels[slots["node"]], slots["name"], strict=True)
    slots["template"] = pd.Series([label.replace(name, _SLOT, 1) for label, name in pairs], dtype=object)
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
