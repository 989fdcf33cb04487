"""Phrases for events, from their most central headlines, and labels for stories."""

import json
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process

from giant.events.elements import find_elements
from giant.phrases.groups import TITLES
from giant.phrases.miner import mine_groups
from giant.phrases.settings import PhraseSettings
from giant.text.analysis import Analyzer
from giant.text.normalize import HAN, is_chinese, normalize, unescape
from giant.text.stopwords import STOP_WORDS
from giant.text.words import join_words, split_words

COMPARED = 60  # headlines of one event
LEAST_SCORE = 0.2
LEAST_WORDS, OPENING_WORDS, LABEL_WORDS = 3, 6, 6
_CLAUSE_END = re.compile(rf"[;!?|_。(【】]|[,:](?!\d{{2}})|(?<!\d)[,:]| [-—]+ |(?<=[{HAN}]) ")
_SITE_MARK = re.compile(rf"[|｜丨_]| [-–—－]+ |(?<=[{HAN}])-(?=[{HAN}]{{2,6}}(?:-|$))")
_SENTENCE_END = re.compile(r"(?<=[。！？\n])|(?<=[a-z]{3}[.!?])\s")


def headline(title: str, text: str) -> str:
    """An article without a title is known by its first sentence."""
    return " ".join(unescape(title or _SENTENCE_END.split(text[:150].strip(), 1)[0]).split())


def _without_site(headline: str) -> str:
    """Crawled titles carry the names of the site and its section."""
    parts = _SITE_MARK.split(headline)
    return next((part for part in parts if _length(part) > LEAST_WORDS), max(parts, key=len)).strip()


def central(headlines: Sequence[str]) -> list[str]:
    """As many distinct headlines as the miner reads, the one most like all the others first."""
    some = [*filter(None, map(_without_site, headlines[:COMPARED]))]
    if len(some) > 2:
        likeness = process.cdist(some, some, scorer=fuzz.ratio, processor=str.lower).sum(1)
        some = [some[n] for n in np.argsort(-likeness, kind="stable")]
    return list(dict.fromkeys(some))[: 1 + TITLES]


def name_events(titles: list[list[str]], analyzer: Analyzer, settings: PhraseSettings) -> pd.DataFrame:
    """phrase, score and elements (JSON) for each list of central headlines."""
    # The miner keeps the words that other headlines repeat, so a lone headline is its own witness.
    groups = pd.DataFrame(
        {"queries": [[]] * len(titles), "titles": [some * 2 if len(some) == 1 else some for some in titles]}
    )
    mined = mine_groups(groups, analyzer, settings)
    # The articles are an event whatever the miner says, and an editor needs to read what happened.
    sure = (mined.kind == "event") & (mined.score >= LEAST_SCORE) & (mined.phrase.map(_length) >= LEAST_WORDS)
    phrases = [
        _readable(phrase if is_sure else "", some) if some else ""
        for phrase, is_sure, some in zip(mined.phrase, sure, titles, strict=True)
    ]
    events = pd.DataFrame({"phrase": phrases, "titles": titles})
    elements = [
        json.dumps(row, ensure_ascii=False) for row in find_elements(events, analyzer).to_dict("records")
    ]
    return events.assign(score=mined.score.where(sure, 0.0), elements=elements)


def _readable(phrase: str, titles: list[str]) -> str:
    """In a lone headline the miner may stop in mid-clause, so the clauses that it mostly took stay whole."""
    if len(titles) > 1 and phrase:
        return phrase
    text, chosen = normalize(titles[0]), set(split_words(phrase))
    starts, ends = zip(
        (0, 0), *(found.span() for found in _CLAUSE_END.finditer(text)), (len(text), 0), strict=True
    )
    taken = [
        (start, end)
        for start, end in zip(ends, starts[1:], strict=False)
        if 2 * sum(word in chosen for word in split_words(text[start:end]))
        > len(split_words(text[start:end]))
    ]
    whole = text[taken[0][0] : taken[-1][1]].strip() if taken else ""
    return whole if _length(whole) >= LEAST_WORDS else opening(text)


def _length(text: str) -> float:
    """In words, of which a Chinese one has about two characters."""
    return len(text) / 2 if is_chinese(text) else len(text.split())


def opening(headline: str) -> str:
    """A headline's first clauses, as many as it takes to say something."""
    text = normalize(headline)
    cuts = (text[: found.start()].strip() for found in _CLAUSE_END.finditer(text))
    return next((cut for cut in cuts if _length(cut) >= OPENING_WORDS), text)


def _spans(headline: str) -> dict[tuple[str, ...], None]:
    """Runs of words inside a clause, in order, that neither start nor end with a stop word or a number."""
    spans = []
    for words in map(split_words, _CLAUSE_END.split(normalize(headline))):
        ends = [n for n, word in enumerate(words) if word not in STOP_WORDS and not word[0].isdigit()]
        starts = [n for n in ends if n == 0 or not words[n - 1][0].isdigit()]  # nor with a number's unit
        spans += [tuple(words[a : b + 1]) for a in starts for b in ends if a <= b < a + LABEL_WORDS]
    return dict.fromkeys(spans)


def story_label(headlines: Sequence[str]) -> str:
    """The longest wording that many of the headlines share, with a second if it is short; or nothing."""
    spans = [_spans(_without_site(headline)) for headline in headlines]
    uses = Counter(span for some in spans for span in some)
    shared = {span: join_words(span) for span, count in uses.items() if count >= max(2, len(headlines) / 5)}
    ranked = sorted(
        (span for span, text in shared.items() if len(text) > 1),
        key=lambda span: -uses[span] * _length(shared[span]),
    )
    chosen = ranked[:1]
    if chosen and _length(best := shared[ranked[0]]) < LEAST_WORDS:
        others = [span for span in ranked if not any(word in best or best in word for word in span)]
        both = (list(some) for some in spans if others and ranked[0] in some and others[0] in some)
        chosen = [span for span in next(both, chosen) if span in (*chosen, *others[:1])]
    parts = [shared[span] for span in chosen]
    return ("" if any("".join(parts) in headline for headline in headlines) else " ").join(parts)
