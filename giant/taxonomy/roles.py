"""Types and variants: "ceiling fan" would make a category, "hunter 52 in. white ceiling fan" would not."""

from dataclasses import replace

import numpy as np
import pandas as pd

from giant.clicks.graph import product_at, values_at
from giant.clicks.log import ClickLog
from giant.learning.arrays import places
from giant.ontology.draft import Draft
from giant.taxonomy.brands import brand_stems
from giant.taxonomy.heads import Reading, is_empty, read_phrases
from giant.taxonomy.parent_evidence import kind_words
from giant.taxonomy.usage import Usage, has_digit, usage_of
from giant.text.analysis import Analyzer
from giant.text.keys import singular
from giant.text.normalize import is_chinese

MIN_ATTRIBUTE_HEADS = 4
MAX_ATTACHMENT = 0.2  # of the titles that hold an attribute and its noun, those with the two side by side
MIN_TERM_TITLES = 3


def mark_roles(draft: Draft, log: ClickLog, analyzer: Analyzer) -> Draft:
    """Give each concept that the build found the role "type" or "variant"."""
    nodes = draft.nodes
    concepts = np.flatnonzero((nodes["kind"] == "concept") & (nodes["source"] != "seed"))
    usage = usage_of(log)
    readings = read_phrases(nodes["label"].iloc[concepts].tolist(), usage, analyzer)
    words = _words(readings)
    if words.empty:
        return draft
    stems = usage.stems_of(words["word"].tolist())
    narrows = words["word"].map(has_digit) | words["is_name"] | brand_stems(log)[stems]
    narrows |= _attributes(words.assign(stem=stems), usage)
    kinds = kind_words(readings)
    plain = np.array([_is_plain_kind(reading, kinds) for reading in readings], bool)
    plain[words["concept"][narrows.astype(bool)]] = False
    roles = nodes["role"].to_numpy(object, copy=True)
    roles[concepts] = np.where(plain, "type", "variant")
    return replace(draft, nodes=nodes.assign(role=roles))


def _words(readings: list[Reading]) -> pd.DataFrame:
    lengths = np.array([len(reading.words) for reading in readings], int)
    concept = np.repeat(np.arange(len(readings)), lengths)
    words = pd.Series([word for reading in readings for word in reading.words], dtype=object)
    heads = pd.factorize(np.array([singular(reading.head_word) for reading in readings], object))[0]
    modifies = places(concept) < np.array([reading.head for reading in readings], int)[concept]
    # In lower-case English the analyzer cannot tell a name from a rare noun.
    is_name = [
        tag == "PROPN" and is_chinese(word)
        for r in readings
        for word, tag in zip(r.words, r.tags, strict=True)
    ]
    columns = {"concept": concept, "word": words, "head": heads[concept], "modifies": modifies}
    return pd.DataFrame(columns).assign(is_name=modifies & np.array(is_name, bool))


def _is_plain_kind(reading: Reading, kinds: set[str]) -> bool:
    """A noun phrase with nothing after its head, and more to it than "kits"."""
    head = reading.head_word
    ends_in_head = reading.head == len(reading.words) - 1
    return ends_in_head and singular(head) in kinds and (reading.head > 0 or not is_empty(head))


def _attributes(words: pd.DataFrame, usage: Usage) -> np.ndarray:
    """Modifiers that go with many heads and that titles set apart from them: "Vanity in White".

    "Kitchen" has many heads too, but titles say "kitchen faucet". A pair that titles do use as a term,
    such as "pvc pipe", is one whatever its first word does elsewhere.
    """
    pairs = words.assign(following=np.roll(words["stem"], -1))[words["modifies"]]
    left, right = (pairs[column].to_numpy() % (len(usage.counts) + 1) for column in ("stem", "following"))
    both = product_at(usage.title_words.T.tocsr(), usage.title_words, left, right)
    together = values_at(usage.neighbours(usage.in_title), left, right)
    pairs["attachment"] = together / np.where(both > 0, both, np.nan)
    usual = pairs.drop_duplicates(["stem", "head"]).groupby("stem")["attachment"].agg(["count", "median"])
    loose = usual.index[(usual["count"] >= MIN_ATTRIBUTE_HEADS) & (usual["median"] < MAX_ATTACHMENT)]
    before_head = np.append(~words["modifies"].to_numpy()[1:], True)[pairs.index]
    is_term = before_head & (together >= MIN_TERM_TITLES) & (pairs["attachment"] >= MAX_ATTACHMENT)
    return words.index.isin(pairs.index[pairs["stem"].isin(loose) & ~is_term])
