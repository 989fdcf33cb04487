"""Finding slips: a word that a search's own titles lack, where they have one spelt almost like it."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from giant.clicks.graph import values_at
from giant.clicks.searches import Searches
from giant.text.keys import singular
from giant.text.typos import is_typo, letter_bits

_BATCH = 20_000
_LETTERS = re.compile("([a-z0-9]+)")
MOST_CLICKS = 0.5


def find_slips(searches: Searches) -> dict[int, str]:
    """The word that was meant, for each misspelt token."""
    tokens, catalogue = searches.tokens, searches.catalogue
    slips: dict[int, str] = {}
    for token, word, share in _near_words(searches):
        typed, meant = tokens.vocabulary[tokens.words[token]], catalogue.words[word]
        if token in slips or not (is_typo(singular(typed), meant) or is_typo(typed, meant)):
            continue
        # A word that other titles use is a slip only on strong evidence: "rigid saw" for "ridgid saw".
        if not catalogue.uses(typed) or (share >= MOST_CLICKS and len(typed) >= 4):
            slips[token] = meant
    return slips


def respell(searches: Searches, slips: dict[int, str]) -> list[str]:
    """The texts with their slips put right."""
    tokens, texts = searches.tokens, list(searches.texts)
    for token, meant in slips.items():
        text, typed = tokens.texts[token], tokens.vocabulary[tokens.words[token]]
        texts[text] = "".join(meant if part == typed else part for part in _LETTERS.split(texts[text]))
    return texts


def _near_words(searches: Searches) -> Iterator[tuple[int, int, float]]:
    """Each missed token with its titles' words of much the same letters, most clicked first."""
    tokens = searches.tokens
    typed_letters, typed_lengths = _outline(tokens.vocabulary)
    letters, lengths = _outline(searches.catalogue.words)
    suspects = np.flatnonzero(searches.is_missed & (typed_letters[tokens.words] > 0))
    for start in range(0, len(suspects), _BATCH):
        batch = suspects[start : start + _BATCH]
        seen = searches.seen[tokens.texts[batch]].tocoo()
        typed = tokens.words[batch][seen.row]
        near = np.flatnonzero(
            (np.bitwise_count(typed_letters[typed] ^ letters[seen.col]) <= 3)
            & (np.abs(typed_lengths[typed] - lengths[seen.col]) <= 2)
            & (lengths[seen.col] > 2)
        )
        near = near[values_at(searches.typed, tokens.texts[batch[seen.row[near]]], seen.col[near]) == 0]
        near = near[np.lexsort((seen.col[near], -seen.data[near]))]
        yield from zip(batch[seen.row[near]].tolist(), seen.col[near].tolist(), seen.data[near], strict=True)


def _outline(words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """For each word of plain letters, a bit for each letter in it, and its length. Others get zeros."""
    plain = np.array([word if word.isascii() and word.isalpha() else "" for word in words], "S32")
    return letter_bits(plain), np.char.str_len(plain)
