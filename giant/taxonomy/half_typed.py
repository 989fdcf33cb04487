"""Phrases that break off inside a word, as a search box that answers while you type logs them."""

from bisect import bisect_right

import numpy as np
import pandas as pd

from giant.clicks.joining import SIMILAR_TITLES
from giant.clicks.searches import Searches
from giant.text.normalize import is_chinese
from giant.text.typos import dictionary_words
from giant.text.words import split_words

_MOST_COMPLETIONS = 20


def find_completions(searches: Searches, leaders: np.ndarray, whole: pd.DataFrame) -> np.ndarray:
    """The leaders again, each half-typed one replaced by the completion whose titles are most like its own.

    `whole` holds the texts that may complete one (text), each with the phrase it stands for (phrase).
    """
    fragments = [text for text in _find_fragments(searches) if leaders[text] == text]
    whole = whole[~np.isin(leaders[whole["phrase"]], fragments)].drop_duplicates("text")
    phrase_of = dict(zip(whole["text"].tolist(), leaders[whole["phrase"]].tolist(), strict=True))
    texts = sorted(phrase_of)
    pairs = []
    for fragment in fragments:
        typed = searches.texts[fragment]
        start = bisect_right(texts, typed)
        following = texts[start : start + _MOST_COMPLETIONS]
        pairs += [(fragment, phrase_of[text]) for text in following if _cuts_a_word(typed, text)]

    first, second = np.array(pairs, np.int64).reshape(-1, 2).T
    found = pd.DataFrame(
        {"from": first, "to": second, "similarity": searches.title_similarity(first, second)}
    )
    found = found[found["similarity"] >= SIMILAR_TITLES].sort_values(
        "similarity", ascending=False, kind="stable"
    )
    found = found.drop_duplicates("from")
    completed = np.arange(len(leaders))
    completed[found["from"]] = found["to"]
    return completed[leaders]


def _find_fragments(searches: Searches) -> list[int]:
    """Texts whose last word is in none of their own titles, and looks like no word."""
    tokens = searches.tokens
    last = tokens.offsets[1:][tokens.lengths > 0] - 1
    return [
        int(tokens.texts[token])
        for token in last[searches.is_missed[last]].tolist()
        if _is_no_word(tokens.vocabulary[tokens.words[token]], searches)
    ]


def _is_no_word(word: str, searches: Searches) -> bool:
    if not is_chinese(word):
        return word.isalpha() and (len(word) <= 2 or not searches.catalogue.uses(word))
    return len(dictionary_words(word)[-1]) == 1


def _cuts_a_word(typed: str, text: str) -> bool:
    rest = text[len(typed) :]
    if not text.startswith(typed) or not rest[:1].isalpha():
        return False
    if not is_chinese(text):
        return rest.isalpha()
    word_ends = np.cumsum([len(word) for word in split_words(text)])
    return sum(map(len, split_words(typed))) not in word_ends
