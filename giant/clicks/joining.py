"""Joining texts with one intent: queries into groups, and phrases into nodes.

Words propose and clicks confirm. A text joins a leader that it matches itself, never through a third text.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from giant.clicks.graph import values_at, visits
from giant.clicks.grouping_settings import GroupingSettings
from giant.clicks.respelling import find_slips, respell
from giant.clicks.searches import Searches
from giant.cluster.local import each
from giant.text.keys import phrase_key
from giant.text.sameness import Meaning, meaning_of, same_head, same_words
from giant.text.stopwords import FUNCTION_WORDS
from giant.text.synonyms import ENGLISH

# Cosines of clicked titles: what confirms the same meaning, and what overrules a change of head.
SIMILAR_TITLES = 0.1
SAME_TITLES = 0.5
_MOST_COMPARED = 10


@dataclass(frozen=True)
class Joined:
    """One entry for each text."""

    leaders: np.ndarray  # the first text of its set
    ranks: np.ndarray  # lower for the better spelt, and then for the more clicked


def join_texts(searches: Searches, settings: GroupingSettings) -> Joined:
    slips = find_slips(searches)
    respelt = respell(searches, slips)
    order = np.lexsort((-searches.clicks.sum(axis=1), _count_flaws(searches, slips)))
    # Only texts of the same letters are compared, and most have no such twin.
    letters = pd.Series(each(lambda text: meaning_of(text).letters, respelt), dtype=object).take(order)
    letters = letters[letters.duplicated(keep=False)]
    meanings = {text: meaning_of(respelt[text]) for text in letters.index.tolist()}
    matches = defaultdict(list)
    for text, better in _confirm(_propose(meanings, letters), meanings, searches, settings).tolist():
        matches[text].append(better)

    leaders = list(range(len(order)))
    by_key: dict[str, int] = {}
    keys = list(each(lambda text: phrase_key(text) or text, searches.texts))
    for text in order.tolist():
        key = keys[text]
        if key not in by_key:
            by_key[key] = next((other for other in matches.get(text, ()) if leaders[other] == other), text)
        leaders[text] = by_key[key]
    return Joined(np.array(leaders, np.int64), np.argsort(order))


def _count_flaws(searches: Searches, slips: dict[int, str]) -> np.ndarray:
    """Each text's slips, and its words that are in no title, cut in two ("de walt"), swapped or stray."""
    tokens, catalogue = searches.tokens, searches.catalogue
    vocabulary = np.array(tokens.vocabulary, object)
    # Chinese is left out: a word that no title has is most often a different cut of the same characters.
    checked = np.array(
        [word.isascii() and word.isalpha() and word not in ENGLISH for word in vocabulary], bool
    )
    missed = searches.is_missed & checked[tokens.words]
    flawed = missed & (searches.words == catalogue.unknown)
    flawed[list(slips)] = True
    cuts = np.flatnonzero((missed[:-1] | missed[1:]) & (tokens.positions[1:] > 0))
    whole = catalogue.find(vocabulary[tokens.words[cuts]] + vocabulary[tokens.words[cuts + 1]])
    flawed[cuts[values_at(searches.seen, tokens.texts[cuts], whole) > 0]] = True
    ends = tokens.offsets[1:][tokens.lengths > 1]
    left, right = searches.words[ends - 2], searches.words[ends - 1]
    flawed[ends - 1] |= catalogue.count_pairs(right, left) > 10 * (catalogue.count_pairs(left, right) + 1)
    stray = np.array([word in FUNCTION_WORDS and word not in ("the", "a") for word in vocabulary], bool)
    flawed |= stray[tokens.words] & (tokens.positions == 0)
    return np.bincount(tokens.texts[flawed], minlength=len(searches.texts))


def _propose(meanings: dict[int, Meaning], letters: pd.Series) -> np.ndarray:
    """Pairs of a text and a better one with the same words. `letters` has the better texts first."""
    blocks: dict[str, list[int]] = defaultdict(list)
    pairs = []
    for text, key in letters.items():
        betters = blocks[key][:_MOST_COMPARED]
        pairs += [(text, better) for better in betters if same_words(meanings[text], meanings[better])]
        blocks[key].append(text)
    return np.array(pairs, np.int64).reshape(-1, 2)


def _confirm(
    pairs: np.ndarray, meanings: dict[int, Meaning], searches: Searches, settings: GroupingSettings
) -> np.ndarray:
    """The pairs that the clicks bear out."""
    first, second = pairs.T
    similarity = searches.title_similarity(first, second)
    walks = visits(searches.clicks, first, settings.hub_cap, settings.min_visit)
    close = values_at(walks, np.arange(len(pairs)), second) > 0
    one_head = np.array([same_head(meanings[a], meanings[b]) for a, b in pairs.tolist()], bool)
    # Titles that write both "table lamp" and "lamp table" tell of two things, whatever was clicked.
    a, b = (searches.catalogue.find(meanings[text].head for text in side) for side in (first, second))
    two_things = (searches.catalogue.count_pairs(a, b) > 0) & (searches.catalogue.count_pairs(b, a) > 0)
    # "Sand for pool filter" leaves no doubt about its head.
    two_things |= np.array([any(" for " in searches.texts[t] for t in pair) for pair in pairs.tolist()], bool)
    same = one_head & (close | (similarity >= SIMILAR_TITLES))
    reordered = ~two_things & ((close & (similarity >= SIMILAR_TITLES)) | (similarity >= SAME_TITLES))
    return pairs[same | reordered]
