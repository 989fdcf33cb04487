"""New misspellings of rejected phrases, which would otherwise come back as new nodes."""

import json
import sqlite3
from collections import defaultdict

import pandas as pd
from rapidfuzz.distance import OSA

from giant.ontology.edition import Tables
from giant.ontology.identity import name_key, split
from giant.text.keys import singular
from giant.text.normalize import normalize

_SHORTEST_WORD = 5  # "aa battery" is no slip for "aaa battery"


def read_rejected(ledger: sqlite3.Connection) -> list[tuple[str, str, int, str]]:
    query = """SELECT label, names, build, groups FROM decisions JOIN examples ON number = examples.decision
        WHERE decisions.decision = 'reject' AND undone IS NULL"""
    return ledger.execute(query).fetchall()


def find_respellings(tables: Tables, rejected: list[tuple[str, str, int, str]]) -> pd.DataFrame:
    """key, node: nodes newer than a rejection, one slip from its label, that lead to one of its titles."""
    by_title = defaultdict(set)
    for label, names, build, groups in rejected:
        if name_key(label) in split(names):
            for title in {title for group in json.loads(groups) for title in group["titles"]}:
                by_title[title].add((label, build))
    documents = tables["documents"][tables["documents"]["title"].isin(by_title)]
    owners = tables["groups"]["node"].to_numpy()[documents["grp"].to_numpy()].tolist()
    pairs = {
        (node, *one)
        for node, title in zip(owners, documents["title"], strict=True)
        for one in by_title[title]
    }
    labels, first = tables["nodes"]["label"].tolist(), tables["nodes"]["first"].tolist()
    found = {
        (name_key(label), node)
        for node, label, build in pairs
        if node >= 0 and first[node] > build and _one_slip(label, labels[node])
    }
    return pd.DataFrame(sorted(found), columns=["key", "node"])


def _one_slip(a: str, b: str) -> bool:
    first, second = ([singular(word) for word in normalize(text).split()] for text in (a, b))
    if len(first) != len(second):
        return False
    differing = [(x, y) for x, y in zip(first, second, strict=True) if x != y]
    if len(differing) != 1:
        return False
    x, y = differing[0]
    letters = (x + y).isascii() and (x + y).isalpha()
    return letters and max(len(x), len(y)) >= _SHORTEST_WORD and OSA.distance(x, y) == 1
