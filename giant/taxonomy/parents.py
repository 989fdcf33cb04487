"""Parents from the words of concepts: "cordless hammer drill" isA "hammer drill" isA "drill"."""

from collections import Counter, defaultdict
from functools import cache

import numpy as np
import pandas as pd

from giant.clicks.log import ClickLog
from giant.cluster import LOCAL
from giant.ontology.draft import Draft
from giant.taxonomy.drafts import add_edges, add_nodes, nodes_by_key
from giant.taxonomy.heads import Reading, Tail, is_empty, read_phrases
from giant.taxonomy.parent_evidence import clean_cuts, kind_words, same_sense, whole_phrases
from giant.taxonomy.subjects import finishes, things
from giant.taxonomy.usage import has_digit, usage_of
from giant.text.analysis import Analyzer
from giant.text.keys import phrase_key, singular
from giant.text.normalize import is_chinese

MIN_CHILDREN = 2
_PARTITION = 20_000
SEARCHED_SCORE, DERIVED_SCORE = 0.9, 0.8  # of an edge, by whether people search for its parent


def derive_parents(draft: Draft, log: ClickLog, analyzer: Analyzer) -> Draft:
    """Put each mined concept under the longest sound phrase around its head, adding that node if need be."""
    mined = (draft.nodes["source"] == "mined").to_numpy()
    is_concept = mined & (draft.nodes["kind"] == "concept").to_numpy()
    concepts = np.flatnonzero(is_concept)
    usage = usage_of(log)
    known = nodes_by_key(draft, np.flatnonzero(mined & ~is_concept)) | nodes_by_key(draft, concepts)
    tails = _tails(
        concepts, read_phrases(draft.nodes["label"].iloc[concepts].tolist(), usage, analyzer), known, log
    )
    # Nothing is a kind of an entity or an event, and its name may not be taken a second time.
    tails = tails[np.append(is_concept, True)[tails["parent"]] & (tails["parent"] != tails["node"])]
    if tails.empty:
        return draft
    return _attach(draft, _sound(tails, draft, log), known)


def _tails(
    concepts: np.ndarray, readings: list[Reading], known: dict[str, int], log: ClickLog
) -> pd.DataFrame:
    finish_words = finishes(log)
    kinds = kind_words(readings) - finish_words
    sure_kinds = kinds & things(log)
    headed = list(zip(concepts.tolist(), readings, strict=True))
    headed += [
        (node, trimmed)
        for node, reading in headed
        if (trimmed := reading.trimmed(finish_words)) is not reading
        and singular(trimmed.head_word) in sure_kinds
    ]
    starts = range(0, len(headed) or 1, _PARTITION)
    partitions = (slice(start, start + _PARTITION) for start in starts)
    tails = pd.concat(
        LOCAL.map(lambda _, some: _tails_of(headed[some], kinds, finish_words), None, partitions)
    )
    parents = [known.get(key, -1) for key in tails["key"]]
    return tails.assign(parent=np.array(parents, int)).reset_index(drop=True)


def _tails_of(headed: list[tuple[int, Reading]], kinds: set[str], finish_words: set[str]) -> pd.DataFrame:
    rows = [
        (node, *tail, str(node) if not tail.dropped or is_empty(tail.dropped) else singular(tail.dropped))
        for node, reading in headed
        if not has_digit(reading.head_word) and singular(reading.head_word) not in finish_words
        for tail in reading.tails()
        if tail.length > 1 or (singular(tail.text) in kinds and not is_empty(tail.text))
    ]
    # Children with one branch differ from the parent by the same word, and count as one witness.
    tails = pd.DataFrame(rows, columns=["node", *Tail._fields, "branch"], dtype=object)
    tails["key"] = list(map(cache(phrase_key), tails["text"]))
    return tails.astype(dict.fromkeys(tails, "str") | {"node": int, "length": int})


def _sound(tails: pd.DataFrame, draft: Draft, log: ClickLog) -> pd.DataFrame:
    """The tails that the log supports as parents."""
    usage = usage_of(log)
    tails = _supported(tails)  # cheap, and leaves a third of the rows
    tails = _supported(tails[clean_cuts(tails, usage)])

    new = tails[tails["parent"] < 0].sort_values("length", kind="stable").drop_duplicates("key", keep="last")
    is_word = new["length"] <= 1
    phrases = new[~is_word & ~new["text"].map(has_digit).astype(bool)]
    accepted = {*new["key"][is_word], *phrases["key"][whole_phrases(phrases["text"].tolist(), usage)]}
    tails = tails[(tails["parent"] >= 0) | tails["key"].isin(accepted)]

    # A Chinese word of two characters is a compound already, and seldom has two senses.
    short = tails[(tails["length"] <= 1) & ~tails["text"].map(is_chinese).astype(bool)]
    if short.empty:
        return tails
    return _supported(tails.drop(short.index[~same_sense(short, log, usage.clicked(draft))]))


def _supported(tails: pd.DataFrame) -> pd.DataFrame:
    witnesses = tails.groupby("key", sort=False)["branch"].transform("nunique")
    return tails[(tails["parent"] >= 0) | (witnesses >= MIN_CHILDREN)]


def _attach(draft: Draft, tails: pd.DataFrame, known: dict[str, int]) -> Draft:
    parent_of = _choose(tails, known)
    new = sorted(key for key in parent_of if isinstance(key, str))
    spelt = tails[tails["key"].isin(new)].groupby(["key", "text"], as_index=False).size()
    commonest = spelt.sort_values(["size", "text"], ascending=[False, True]).drop_duplicates("key")
    labels = commonest.set_index("key")["text"].loc[new]
    draft, rows = add_nodes(draft, kind="concept", label=labels, source="derived", score=DERIVED_SCORE)
    row_of = known | dict(zip(new, rows.tolist(), strict=True))
    edges = {row_of[c] if isinstance(c, str) else c: key for c, key in parent_of.items() if key}
    scores = [SEARCHED_SCORE if key in known else DERIVED_SCORE for key in edges.values()]
    return add_edges(draft, list(edges), "isA", [row_of[key] for key in edges.values()], scores)


def _choose(tails: pd.DataFrame, known: dict[str, int]) -> dict[int | str, str]:
    """The parent's key ("" for none) of each concept, by its row, and of each new node, by its key.

    Every child waits at its longest tail. A new phrase where several wait becomes a node, and waits at a
    shorter tail in their place; a lone child moves on. So no new node has only one child.
    """
    options: dict[int | str, list[str]] = defaultdict(list)
    for node, key in zip(tails["node"].tolist(), tails["key"], strict=True):
        options[node].append(key)
    waiting: dict[str, list[int | str]] = defaultdict(list)
    for child, keys in options.items():
        waiting[keys[0]].append(child)

    parent_of: dict[int | str, str] = {}
    for key in sorted(set(tails["key"]), key=lambda key: (-len(key), key)):
        children = waiting[key]
        if key in known or len(children) >= MIN_CHILDREN:
            parent_of |= dict.fromkeys(children, key)
            if key in known:
                continue
            votes = Counter(other for child in children for other in options[child] if len(other) < len(key))
            options[key] = [other for other, count in votes.items() if 2 * count > len(children)]
            parent_of[key], children = "", [key]
        for child in children:
            if shorter := [other for other in options[child] if len(other) < len(key)]:
                waiting[max(shorter, key=len)].append(child)
    return parent_of
