"""A node's other names. A query is none if it asks about the thing, or says more or less than its name."""

import pandas as pd
from rapidfuzz.distance import OSA

from giant.clicks.catalogue import Catalogue
from giant.text.keys import phrase_key, singular
from giant.text.normalize import is_chinese, normalize
from giant.text.sameness import meaning_of, same_words
from giant.text.stopwords import ASKING_WORDS, STOP_WORDS
from giant.text.typos import is_typo
from giant.text.words import join_words, split_words

_LOOKS_ALIKE = 0.6
_NUMERALS = frozenset("0123456789零一二两三四五六七八九十百千万")


def find_aliases(names: pd.DataFrame, labels: list[str], catalogue: Catalogue) -> pd.DataFrame:
    """node, alias, origin, from the queries and phrases of each node (node, text, clicks).

    A name that two nodes claim goes to the one that it labels, or else to the one with more of its clicks.
    """
    labels = [normalize(label) for label in labels]
    names = names.sort_values("clicks", ascending=False, kind="stable")
    owners = {phrase_key(label): node for node, label in enumerate(labels)}
    aliases = {}
    for node, text in zip(names["node"].tolist(), names["text"].tolist(), strict=True):
        text = text.rstrip(" .,;:!?。、")
        if text == labels[node].rstrip(".") or text in aliases:
            continue
        origin = alias_origin(text, labels[node], catalogue)
        if origin and owners.setdefault(phrase_key(text), node) == node:
            aliases[text] = (node, text, origin)
    table = pd.DataFrame(list(aliases.values()), columns=["node", "alias", "origin"]).astype(
        {"node": "int64"}
    )
    return table.sort_values("node", kind="stable", ignore_index=True)


def alias_origin(text: str, label: str, catalogue: Catalogue) -> str | None:
    """How a normalised text is another name for a label, or None if it is not."""
    key, label_key = phrase_key(text), phrase_key(label)
    if key == label_key:
        return "variant"
    words, label_words = split_words(text), split_words(label)
    if label_key.startswith(key) or (set(words) - set(label_words)) & ASKING_WORDS:
        return None
    if same_words(meaning_of(text), meaning_of(label)):
        return "variant" if _letters(words) == _letters(label_words) else "synonym"
    if is_chinese(text):
        return "misspelling" if _has_wrong_character(text, label, catalogue) else None
    return "misspelling" if _has_slips(words, label_words, label, catalogue) else None


def _letters(words: list[str]) -> list[str]:
    return sorted("".join(phrase_key(word) for word in words if word not in STOP_WORDS))


def _has_slips(words: list[str], label_words: list[str], label: str, catalogue: Catalogue) -> bool:
    """Whether putting the label's words in place of look-alikes gives the label."""
    have, want = set(map(singular, words)), set(map(singular, label_words))
    odd = [word for word in words if singular(word) not in want]
    lacking = [word for word in label_words if singular(word) not in have]
    # The titles must vouch for the label's spelling, or the slip may be the label's.
    if not odd or not lacking or not any(map(catalogue.uses, lacking)):
        return False
    if odd[-1] == words[-1] and any(word.startswith(odd[-1]) for word in lacking):
        return False  # half-typed
    if is_typo("".join(odd), "".join(lacking)):  # also across a space: "miracle grow", "lawm mower"
        return True
    meant = {word: max(lacking, key=lambda other: OSA.normalized_similarity(word, other)) for word in odd}
    fixed = [
        meant[word] if word in meant and _is_slip(word, meant[word], catalogue) else word for word in words
    ]
    return same_words(meaning_of(join_words(fixed)), meaning_of(label))


def _is_slip(typed: str, meant: str, catalogue: Catalogue) -> bool:
    """The miner chose `meant` already, so a word that no title uses need only look like it."""
    if is_typo(typed, meant) or catalogue.uses(typed) or not (typed + meant).isalpha():
        return is_typo(typed, meant)
    return OSA.normalized_similarity(typed, meant) >= _LOOKS_ALIKE


def _has_wrong_character(text: str, label: str, catalogue: Catalogue) -> bool:
    """One character differs, as when a homophone is picked, and it makes no word of the titles."""
    text, label = text.replace(" ", ""), label.replace(" ", "")
    if len(text) != len(label) or len(text) < 3:
        return False
    wrong = [(typed, meant) for typed, meant in zip(text, label, strict=True) if typed != meant]
    if len(wrong) != 1 or not is_chinese(wrong[0][0]) or _NUMERALS.issuperset(wrong[0]):
        return False
    typed, meant = wrong[0]
    # A character that is a word by itself was reworded, not misspelt: 犯罪系电影 and 犯罪类电影.
    if meant in split_words(label):
        return False
    return not any(len(word) > 1 and typed in word and catalogue.uses(word) for word in split_words(text))
