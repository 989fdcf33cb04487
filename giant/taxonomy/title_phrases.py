"""Noun phrases that recur in titles: "waterproof boots", "symptoms of diabetes", 糖尿病的并发症."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from giant.taxonomy.heads import EMPTY_HEADS, is_empty
from giant.taxonomy.parent_evidence import MAX_SAME_NEIGHBOUR, MIN_HEAD_SHARE
from giant.taxonomy.title_words import TitleWords, following, plain_titles, previous
from giant.text.analysis import Analyzer
from giant.text.keys import phrase_key

MIN_TITLES = 3
MAX_WORDS = 5
MIN_SUBJECT_SHARE = 0.2  # of a phrase's uses, those where it is what the title is about
MAX_TWO_NEIGHBOURS = 0.85  # and those after the same two words: "single" or "double" "bowl sink"
MIN_SUBJECTS = 3  # an attribute is known once so many subjects have it
MIN_MARKED_SHARE = 0.2  # and this share of its uses has 的: true of 症状, but not of 患者

_REMARK = re.compile(r"[a-z]{4,}[^eb]ed$")  # "discontinued", "included"


def find_title_phrases(titles: Sequence[str], analyzer: Analyzer, names: Sequence[str] = ()) -> pd.DataFrame:
    """label, title (a place in the normalised `titles`): a row for each title of each recurring phrase.

    `names` are known entities, which are nouns and are never cut. Repeats of a title count as one.
    """
    codes, distinct = pd.factorize(np.array(plain_titles(titles), object), sort=True)
    words = TitleWords(distinct.tolist(), analyzer, names)
    uses = _with_attributes(_uses(words), names)
    uses = uses[_is_concept(uses)]
    uses = uses[~uses["is_word"] | uses["text"].isin(_sound_words(uses))]
    spellings = uses.groupby(["key", "text"]).size().sort_values(ascending=False, kind="stable")
    labels = spellings.reset_index().groupby("key")["text"].first()
    found = pd.DataFrame({"label": uses["key"].map(labels), "code": uses["title"]}).drop_duplicates()
    return found.merge(pd.DataFrame({"code": codes, "title": np.arange(len(codes))}))[["label", "title"]]


def _heads(words: TitleWords) -> np.ndarray:
    """The nouns that end a run. In "Alder Home Collection 36 in. Vanity" the phrase goes on past the size."""
    joins = np.isin(words.words, ["and", "&", "or", "plus"]) | np.isin(words.gaps, ["-", "/"])
    goes_on = following(~words.opens & (words.is_measure | joins))
    ends = words.is_noun & ~words.is_adjective & ~following(words.continues) & ~goes_on
    is_word = words.where(lambda word: len(word) > (2 if word.isascii() else 1) and not _REMARK.match(word))
    return np.flatnonzero(ends & is_word & (words.share(ends) >= MIN_HEAD_SHARE))


def _spans(words: TitleWords, heads: np.ndarray) -> Iterator[pd.DataFrame]:
    """Each way to start a phrase before a head. `name` is the phrase with its head last."""
    is_of = (words.words == "of") & ~words.opens & previous(words.is_noun & ~words.continues)
    after_of = previous(is_of) & ~words.opens
    start, end, text = heads, heads, words.words[heads]
    for length in range(1, MAX_WORDS + 1):
        spans = pd.DataFrame({"start": start, "end": end, "text": text, "name": text}, dtype=object)
        yield spans
        # "symptoms of diabetes" is "diabetes symptoms".
        owned = after_of[start]
        attribute, owner = words.words[start[owned] - 2], text[owned]
        yield spans[owned].assign(
            start=start[owned] - 2, text=attribute + " of " + owner, name=owner + " " + attribute
        )
        # "waterproof hiking boots" are "waterproof boots".
        apart = (length == 3) & words.is_adjective[start] & (words.gaps[end - 1] + words.gaps[end] == "  ")
        apart &= ~words.bonded[np.minimum(start + 1, end)] & ~words.bonded[end]
        short = words.words[start[apart]] + " " + words.words[end[apart]]
        yield spans[apart].assign(text=short, name=short, between=words.words[end[apart] - 1])
        longer = words.continues[start]
        start, end = start[longer] - 1, end[longer]
        text = words.words[start] + words.gaps[start + 1] + text[longer]


def _uses(words: TitleWords) -> pd.DataFrame:
    """A row for each use of each candidate, with what its place in the title says."""
    uses = pd.concat(_spans(words, _heads(words)), ignore_index=True).astype({"start": int, "end": int})
    counter = previous(words.is_asking) & words.where(lambda word: len(word) == 1)  # 哪几 | 种方法
    cut = words.is_de | words.inside_name | np.isin(words.gaps, ["-", "/"]) | words.bonded | counter
    uses = uses[~cut[uses["start"]]]
    start, end, tokens = uses["start"].to_numpy(), uses["end"].to_numpy(), words.tokens
    title, alone, free = tokens.texts[start], start == end, (words.opens | previous(words.is_asking))[start]
    # An English title names its subject first, then a finish or what comes with it.
    describes = np.isin(words.words, ["in", "with", "without", "w"]) & ~words.is_measure
    describes |= np.isin(words.gaps, [", ", " (", ". ("]) & ~words.is_chinese
    aside = words.so_far(describes | (words.gaps == " | "))[start]
    return uses.assign(
        key=uses["name"].map({name: phrase_key(name) for name in uses["name"].unique()}),
        title=title,
        first=words.words[start],
        head=words.words[end],
        is_word=alone,
        is_chinese=words.is_chinese[end],
        is_subject=~aside & np.where(words.is_chinese[end], free, ~(alone & words.continues[start])),
        before=np.where(free | ~(words.is_chinese | words.continues)[start], -1, tokens.words[start - 1]),
        # A maker repeats its own words in every title of a series, so those titles are one witness.
        witness=np.where(free, -1 - title, tokens.words[tokens.offsets[title]]),
    )


def _with_attributes(uses: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """Find "A of S" and S的A where many subjects have A. Such a phrase needs fewer titles of its own."""
    listed = set(map(phrase_key, names))
    chinese = uses["is_chinese"] & ~uses["is_word"]
    rows = zip(uses["text"].tolist(), uses["head"].tolist(), chinese.tolist(), strict=True)
    parts = [_subject_and_attribute(*row) for row in rows]
    pairs = pd.DataFrame(parts, uses.index, ["subject", "attribute", "marked"])
    pairs = pairs[uses["is_subject"] & (pairs["subject"].map(len) > 1)].astype({"marked": bool})
    each = pairs.groupby("attribute")
    subjects, share = each["subject"].transform("nunique"), each["marked"].transform("mean")
    marked = pairs["subject"].where(pairs["marked"]).groupby(pairs["attribute"]).transform("nunique")
    pairs = pairs[
        (subjects >= MIN_SUBJECTS)
        & (marked >= 2)
        & (share >= MIN_MARKED_SHARE)
        & ~pairs["attribute"].isin(EMPTY_HEADS)
    ]
    needed = pd.Series([1 if phrase_key(name) in listed else 2 for name in pairs["subject"]], pairs.index)
    in_full = (pairs["subject"] + "的" + pairs["attribute"])[chinese[pairs.index]]
    labels = in_full.groupby(uses["key"]).min()
    return uses.assign(
        needed=needed.reindex(uses.index, fill_value=MIN_TITLES).astype(int),
        text=uses["text"].mask(uses["key"].isin(labels.index), uses["key"].map(labels)),
    )


def _subject_and_attribute(text: str, head: str, chinese: bool) -> tuple[str, str, bool]:
    """The subject ("" for none) and the attribute, and whether 的 or "of" marks them."""
    if chinese:
        subject, mark, attribute = text.partition("的")
        return (subject, attribute, True) if mark else (text.removesuffix(head), head, False)
    attribute, mark, subject = text.partition(" of ")
    return subject, attribute, bool(mark)


def _is_concept(uses: pd.DataFrame) -> pd.Series:
    each = uses.groupby("key")
    count, needed = each["title"].transform("size"), each["needed"].transform("min")
    subjects, several = each["is_subject"].transform("sum"), np.minimum(needed, 2)
    recurs = (each["title"].transform("nunique") >= needed) & (
        each["witness"].transform("nunique") >= several
    )
    about = (subjects >= several) & (subjects >= MIN_SUBJECT_SHARE * count)
    neighbours = uses.loc[uses["before"] >= 0, ["key", "before"]].value_counts().groupby("key")
    one, two = (uses["key"].map(neighbours.head(most).groupby("key").sum()).fillna(0) for most in (1, 2))
    whole = (one <= MAX_SAME_NEIGHBOUR * count) & (two <= MAX_TWO_NEIGHBOURS * count)
    written = each["between"].transform("count") < count
    attested = written | (each["between"].transform("nunique") >= MIN_TITLES)
    # Titles that write both 胃胀腹胀 and 腹胀胃胀 list two things.
    turned = (uses["head"] + uses["first"]).map(uses["key"].value_counts()).fillna(0)
    lists = uses["is_chinese"] & (uses["end"] - uses["start"] == 1) & (turned >= np.maximum(count / 3, 2))
    return recurs & about & whole & attested & ~lists


def _sound_words(uses: pd.DataFrame) -> list[str]:
    """Most nouns recur. One is a concept alone if longer concepts are built on it, or it is a compound."""
    longer = uses[~uses["is_word"]].drop_duplicates("key")
    counts = Counter([*longer["head"], *longer["first"][longer["is_chinese"]]])
    words = uses.loc[uses["is_word"], ["text", "is_chinese"]].drop_duplicates().itertuples(False)
    return [w for w, chinese in words if (counts[w] >= 2 or (chinese and len(w) > 3)) and not is_empty(w)]
