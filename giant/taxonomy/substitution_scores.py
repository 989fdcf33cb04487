"""Judging rewordings: which are another name for the same thing, and which one to keep for each term."""

import numpy as np
import pandas as pd

from giant.taxonomy.heads import EMPTY_HEADS
from giant.taxonomy.terms import Terms
from giant.text.sameness import meaning_of
from giant.text.synonyms import CHINESE, ENGLISH, UNITS
from giant.text.typos import is_abbreviation, is_typo

# How the letters of a term and its replacement are related, surest first.
RELATIONS = ("spacing", "listed", "spelling", "abbreviation", "unrelated", "part")

_LISTED = CHINESE.keys() | ENGLISH.keys()
_HEADS_QUERIES = 0.35  # a word that ends this share of its queries names a kind of thing
_DOUBT = 0.7  # the price of each sign that is only sometimes right
_FULL_LIKENESS = 0.6
_FULL_REACH = 0.05


def score_rewordings(pairs: pd.DataFrame, terms: Terms) -> pd.DataFrame:
    """Add `relation` and `score`. Clicks are enough for related letters; other terms must behave alike."""
    relations = [
        _relation(terms.words_of(term), terms.words_of(replacement), terms.written[term] > 0)
        for term, replacement in zip(pairs["term"].tolist(), pairs["replacement"].tolist(), strict=True)
    ]
    relation = np.array(relations, object)
    # A replacement with far more titles than the term's searchers reach is its parent.
    alike = (pairs["likeness"] / _FULL_LIKENESS).clip(upper=1) * np.sqrt(pairs["reach"] / _FULL_REACH).clip(
        upper=1
    )
    unrelated = pairs["gain"] * alike * _name_kinds(pairs, terms)
    strength = np.select(
        [relation == "unrelated", relation == "part"], [unrelated, 0], np.sqrt(pairs["cover"])
    )
    score = strength * pairs["missed"] * pairs["support"] / (pairs["support"] + 1)
    return pairs.assign(relation=relation, score=score.round(3))


def _relation(term: list[str], replacement: list[str], in_titles: bool) -> str:
    """One of RELATIONS. A "part" only adds to the other or drops from it: a parent, or an added head."""
    typed, meant = "".join(term), "".join(replacement).replace("'", "")
    if typed == meant:
        return "spacing" if len(term) != len(replacement) else "part"
    if set(term) < set(replacement) or set(replacement) < set(term):
        return "part"
    if len(term) == len(replacement):
        changed = [(a, b) for a, b in zip(term, replacement, strict=True) if a != b]
        typed, meant = map("".join, zip(*changed, strict=True))
    if UNITS.get(typed) == meant or ({typed, meant} <= _LISTED and meaning_of(typed) == meaning_of(meant)):
        return "listed"
    if typed in meant or meant in typed:
        return "spelling" if is_typo(typed, meant) and not in_titles else "part"
    if is_typo(typed, meant):
        return "spelling"
    return "abbreviation" if is_abbreviation(term, replacement) else "unrelated"


def _name_kinds(pairs: pd.DataFrame, terms: Terms) -> np.ndarray:
    """From 0 to 1: how much both sides look like a kind of thing, not a brand, a size or two stray words."""
    term, replacement = pairs["term"].to_numpy(), pairs["replacement"].to_numpy()
    is_head = terms.ends >= _HEADS_QUERIES * np.maximum(terms.searched, 1)
    is_head |= is_head[terms.last]
    same_first, same_last = (side[term] == side[replacement] for side in (terms.first, terms.last))
    searched = terms.searched > 0
    # What nobody types may still be the catalogue's name for it, if most of the clicks agree.
    head = np.select([is_head[replacement], ~searched[terms.last[replacement]]], [1, _DOUBT], 0)
    is_known = same_first | same_last | searched[replacement] | ~terms.is_pair(replacement)
    phrase = np.select([is_known, pairs["cover"] >= 0.75], [1, 0.8], 0)
    brand = np.where(terms.opens[replacement] & ~same_first, _DOUBT, 1)
    is_measure = np.array([word in UNITS or len(word) == 1 for word in terms.words], bool)
    is_measure = is_measure[terms.first] | is_measure[terms.last]
    doubts = np.where(is_head[term], 1, _DOUBT) * np.minimum(head, phrase) * brand
    # "Building Products" is no name for a thing, unless people search for it as they do for "vanity top".
    is_vague = (
        np.array([word in EMPTY_HEADS for word in terms.words], bool)[terms.last[replacement]] & ~same_last
    )
    return doubts * ~(is_measure[term] | is_measure[replacement] | (is_vague & ~searched[replacement]))


def choose_rewordings(pairs: pd.DataFrame, terms: Terms) -> pd.DataFrame:
    """One replacement for each term, and no rule that a shorter one already gives. The best come first."""
    # A pair that is nearly as sure says more than its last word: "utility knife", not "knife".
    merit = pairs["score"] * np.where(terms.is_pair(pairs["replacement"].to_numpy()), 1.5, 1)
    pairs = pairs.assign(merit=-merit, sureness=pairs["relation"].map(RELATIONS.index))
    pairs = pairs.sort_values(["sureness", "merit", "replacement"]).drop_duplicates("term")

    pairs = pairs[~_is_piece(pairs, terms)]
    return pairs[~_is_implied(pairs, terms)].sort_values(["score", "term"], ascending=[False, True])


def _is_piece(pairs: pd.DataFrame, terms: Terms) -> np.ndarray:
    """Terms that cut through another: "whacker" and "cordless weed" beside "weed whacker"."""
    term = pairs["term"].to_numpy()
    is_pair = terms.is_pair(term)
    wholes = term[is_pair]
    bound = np.zeros(len(terms.words))  # for a word that comes mostly in one pair, that pair's queries
    for word in (terms.first[wholes], terms.last[wholes]):
        mostly = terms.searched[wholes] >= 0.75 * terms.searched[word]
        np.maximum.at(bound, word[mostly], terms.searched[wholes[mostly]])
    cuts = np.maximum(bound[terms.first[term]], bound[terms.last[term]]) > is_pair * terms.searched[term]
    is_misspelt = (pairs["relation"] != "unrelated").to_numpy() & (terms.written[term] == 0) & ~is_pair
    return cuts & ~is_misspelt


def _is_implied(pairs: pd.DataFrame, terms: Terms) -> np.ndarray:
    """The rule for "fridge" covers "mini fridge", but not "dorm fridge", where both words change."""
    term, replacement = pairs["term"].to_numpy(), pairs["replacement"].to_numpy()
    has_rule = np.isin(terms.first[term], term) | np.isin(terms.last[term], term)
    keeps_word = (terms.first[term] == terms.first[replacement]) | (
        terms.last[term] == terms.last[replacement]
    )
    says_more = (pairs["relation"] == "spacing").to_numpy() | (terms.is_pair(replacement) & ~keeps_word)
    return terms.is_pair(term) & has_rule & ~says_more
