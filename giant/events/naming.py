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
from giant.text.normalize import is_chinese, normalize, unescape
from giant.text.stopwords import STOP_WORDS
from giant.text.words import join_words, split_words

COMPARED = 60  # headlines of one event
LABEL_WORDS = 6
_SENTENCE_END = re.compile(r"(?<=[。！？\n])|(?<=[a-z]{3}[.!?])\s")


def headline(title: str, text: str) -> str:
    """An article without a title is known by its first sentence."""
    return " ".join(unescape(title or _SENTENCE_END.split(text[:150].strip(), 1)[0]).split())


def central(headlines: Sequence[str]) -> list[str]:
    """As many distinct headlines as the miner reads, the one most like all the others first."""
    some = [text for text in headlines[:COMPARED] if text]
    if len(some) > 2:
        likeness = process.cdist(some, some, scorer=fuzz.ratio, processor=str.lower).sum(1)
        some = [some[n] for n in np.argsort(-likeness, kind="stable")]
    return list(dict.fromkeys(some))[: 1 + TITLES]


def name_events(titles: list[list[str]], analyzer: Analyzer, settings: PhraseSettings) -> pd.DataFrame:
    """phrase, score and elements (JSON) for each list of central headlines."""
    mined = mine_groups(pd.DataFrame({"queries": [[]] * len(titles), "titles": titles}), analyzer, settings)
    # The articles are an event whatever the miner takes them for, and an editor needs to read what happened.
    phrases = [
        phrase if kind == "event" else _stand_in(json.loads(runners_up), some)
        for kind, phrase, runners_up, some in zip(
            mined.kind, mined.phrase, mined.runners_up, titles, strict=True
        )
    ]
    events = pd.DataFrame({"phrase": phrases, "titles": titles})
    elements = [
        json.dumps(row, ensure_ascii=False) for row in find_elements(events, analyzer).to_dict("records")
    ]
    return events.assign(score=np.where(mined.kind == "event", mined.score, 0.0), elements=elements)


def _stand_in(runners_up: list[tuple[str, float]], titles: list[str]) -> str:
    """The best runner-up that keeps most of a headline; a bare name would not say what happened."""
    lead = normalize(titles[0]) if titles else ""
    return next((phrase for phrase, _ in runners_up if 2 * len(phrase) >= len(lead)), lead)


def _spans(phrase: str) -> list[str]:
    words = split_words(normalize(phrase))
    edges = [n for n, word in enumerate(words) if word not in STOP_WORDS]
    return [join_words(words[a : b + 1]) for a in edges for b in edges if a <= b < a + LABEL_WORDS]


def story_label(phrases: Sequence[str]) -> str:
    """The longest wording that many of the events' phrases share; else the first, the largest event's."""

    def length(span: str) -> float:
        return len(span) / 2 if is_chinese(span) else 1 + span.count(" ")

    uses = Counter(span for phrase in phrases for span in dict.fromkeys(_spans(phrase)))
    shared = [span for span, count in uses.items() if count >= max(2, len(phrases) / 8) and length(span) > 1]
    return max(shared, key=lambda span: uses[span] * length(span) ** 1.5, default=phrases[0])
