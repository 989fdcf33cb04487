"""Pairs of an entity and a concept that the log brings together, before any is judged."""

import re

import numpy as np
import pandas as pd

from giant.clicks.log import ClickLog
from giant.ontology.draft import Draft
from giant.taxonomy.drafts import nodes_by_key
from giant.taxonomy.usage import Usage, usage_of
from giant.text.keys import phrase_key
from giant.text.normalize import is_chinese, unescape
from giant.text.stopwords import ASKING_WORDS

MAX_NAME_WORDS = 6
MAX_NAME_CHARACTERS = 8  # in Chinese
MIN_NAMES = 3
MIN_NAME_SHARE = 0.7  # of a list concept's titles
MIN_LOG_SHARE = 0.15  # of all titles: below it, short ones are a catalogue's accidents

QUALIFIER = re.compile(r"\s*[(（]([^()（）]*)[)）]$")  # as in "Tango (1998 film)"


def candidate_pairs(draft: Draft, log: ClickLog, mentions: pd.DataFrame) -> pd.DataFrame:
    """A row for each entity and concept.

    entity: its node, or -1 for a title that is no node yet; key: the same for all rows of one entity;
    document: the clicked title that is just this name, or -1; titles: the concept's titles that mention it;
    searched_next: how often a search for the concept was followed by one for the entity.
    """
    usage, nodes = usage_of(log), draft.nodes
    cells = usage.clicked(draft).tocoo()
    clicked = pd.DataFrame({"concept": cells.row, "text": cells.col})
    is_concept = nodes["kind"].isin(["concept", "category"]).to_numpy()
    clicked = clicked[is_concept[clicked["concept"]]]

    mentioned = mentions[["entity", "text"]].drop_duplicates().merge(clicked).assign(titles=1)
    searched = _searched_next(draft, log)
    searched = searched[is_concept[searched["concept"]]]
    known = pd.concat([mentioned[["entity", "concept", "titles"]], searched])
    known["name"] = nodes["label"].to_numpy()[known["entity"]]
    pairs = pd.concat([known, _bare_names(draft, log, clicked)], ignore_index=True)
    pairs = pairs.fillna({"titles": 0, "searched_next": 0, "document": -1})
    keys = {name: phrase_key(name) for name in pairs["name"].unique()}
    pairs["key"] = [
        str(e) if e >= 0 else " " + keys[n] for e, n in zip(pairs["entity"], pairs["name"], strict=True)
    ]
    totals = {"entity": "first", "name": "first", "document": "max", "titles": "sum", "searched_next": "sum"}
    pairs = pairs.groupby(["key", "concept"], as_index=False).agg(totals)
    return pairs.astype({"entity": int, "concept": int, "document": int, "titles": int, "searched_next": int})


def _searched_next(draft: Draft, log: ClickLog) -> pd.DataFrame:
    node = usage_of(log).query_nodes(draft)
    first, second = (node[log.successions[column].to_numpy(int)] for column in ("query", "next"))
    steps = pd.DataFrame(
        {"concept": first, "entity": second, "searched_next": log.successions["count"].to_numpy(int)}
    )
    return steps[(first >= 0) & np.append(draft.nodes["kind"] == "entity", False)[second]]


def _bare_names(draft: Draft, log: ClickLog, clicked: pd.DataFrame) -> pd.DataFrame:
    """The titles of list concepts: those that lead to pages called by a bare name, as in an encyclopedia."""
    usage, text = usage_of(log), clicked["text"].to_numpy()
    short = _is_short(usage, log.documents["title"])
    short = short[text] & (short.sum() >= MIN_LOG_SHARE * len(short))
    each = pd.Series(short).groupby(clicked["concept"].to_numpy())
    is_list = (each.transform("sum") >= MIN_NAMES) & (each.transform("mean") >= MIN_NAME_SHARE)
    chosen = clicked[short & is_list.to_numpy(bool)]
    names = [" ".join(unescape(title).split()) for title in log.documents["title"].iloc[chosen["text"]]]
    # A title that names a concept is no entity.
    known = nodes_by_key(draft, np.flatnonzero(draft.nodes["source"] != "log")) if names else {}
    entity = np.array([known.get(phrase_key(name), -1) for name in names], int)
    found = pd.DataFrame(
        {"concept": chosen["concept"], "document": chosen["text"], "name": names, "entity": entity}
    )
    return found[np.append(draft.nodes["kind"] == "entity", True)[entity]]


def _is_short(usage: Usage, titles: pd.Series) -> np.ndarray:
    """Whether each title has the length of a name, and asks nothing."""
    tokens = usage.tokens
    asking = np.bincount(tokens.texts, usage.tokens_where(ASKING_WORDS.__contains__), len(tokens.lengths))
    short = ((tokens.lengths > 0) & (tokens.lengths <= MAX_NAME_WORDS) & (asking == 0))[: usage.titles]
    names = [QUALIFIER.sub("", title) for title in titles[short].tolist()]
    short[short] = [
        not is_chinese(name) or (len(name) <= MAX_NAME_CHARACTERS and "的" not in name) for name in names
    ]
    return short
