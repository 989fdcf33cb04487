"""A node's other names. A query is none if it asks about the thing, or says more or less than its name."""

from dataclasses import dataclass

import pandas as pd
from rapidfuzz.distance import OSA

from giant.clicks.catalogue import Catalogue
from giant.clicks.respelling import MOST_CLICKS
from giant.clicks.searches import Searches
from giant.cluster.local import each
from giant.text.keys import phrase_key, singular
from giant.text.normalize import is_chinese
from giant.text.sameness import meaning_of, same_words
from giant.text.stopwords import ASKING_WORDS, STOP_WORDS
from giant.text.typos import dictionary_words, is_typo
from giant.text.words import join_words, split_words

_LOOKS_ALIKE = 0.6
_NUMERALS = frozenset("0123456789零一二两三四五六七八九十百千万")


@dataclass(frozen=True)
class Titles:
    """The titles that one node's queries led to."""

    nodes: Searches
    node: int

    @property
    def catalogue(self) -> Catalogue:
        return self.nodes.catalogue

    def share(self, word: str) -> float:
        """The share of the node's clicks that went to titles with the word."""
        seen = self.nodes.seen
        row = slice(seen.indptr[self.node], seen.indptr[self.node + 1])
        return seen.data[row][seen.indices[row] == self.catalogue.find([word])].sum()


def find_aliases(names: pd.DataFrame, nodes: Searches) -> pd.DataFrame:
    """node, alias, origin, from the queries and phrases of each node (node, text, clicks).

    A name that two nodes claim goes to the one that it labels, or else to the one with more of its clicks.
    """
    labels = nodes.texts
    names = names.sort_values("clicks", ascending=False, kind="stable")
    owners = dict(zip(each(phrase_key, labels), range(len(labels)), strict=True))
    pairs = zip(names["node"].tolist(), names["text"].tolist(), strict=True)
    claims = [
        (node, name)
        for node, text in pairs
        if (name := text.rstrip(" .,;:!?。、")) != labels[node].rstrip(".")
    ]
    _ = nodes.seen  # made once, before the workers part

    def judge(claim: tuple[int, str]) -> tuple[str, str] | None:
        node, text = claim
        origin = alias_origin(text, labels[node], Titles(nodes, node))
        return (origin, phrase_key(text)) if origin else None

    aliases = {}
    for (node, text), verdict in zip(claims, each(judge, claims), strict=True):
        if verdict and text not in aliases and owners.setdefault(verdict[1], node) == node:
            aliases[text] = (node, text, verdict[0])
    table = pd.DataFrame(list(aliases.values()), columns=["node", "alias", "origin"]).astype(
        {"node": "int64"}
    )
    return table.sort_values("node", kind="stable", ignore_index=True)


def alias_origin(text: str, label: str, titles: Titles) -> str | None:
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
        return "misspelling" if _has_wrong_character(text, label, titles.catalogue) else None
    return "misspelling" if _has_slips(words, label_words, titles) else None


def _letters(words: list[str]) -> list[str]:
    return sorted("".join(phrase_key(word) for word in words if word not in STOP_WORDS))


def _has_slips(words: list[str], label_words: list[str], titles: Titles) -> bool:
    """Whether putting the label's words in place of look-alikes gives the label."""
    have, want = set(map(singular, words)), set(map(singular, label_words))
    odd = [word for word in words if singular(word) not in want]
    lacking = [word for word in label_words if singular(word) not in have]
    if not odd or not lacking:
        return False
    if odd[-1] == words[-1] and any(word.startswith(odd[-1]) for word in lacking):
        return False  # half-typed
    if len(odd) != len(lacking):  # a slip across a space: "wheel barrel"
        return is_typo("".join(odd), "".join(lacking)) and all(map(titles.share, lacking))
    meant = {word: max(lacking, key=lambda other: OSA.normalized_similarity(word, other)) for word in odd}
    fixed = join_words([meant.get(word, word) for word in words])
    sure = all(_is_slip(typed, right, titles) for typed, right in meant.items())
    return sure and same_words(meaning_of(fixed), meaning_of(join_words(label_words)))


def _is_slip(typed: str, meant: str, titles: Titles) -> bool:
    """The titles must vouch for the label's word, or the mistake may be the miner's."""
    near = is_typo(typed, meant) or is_typo(singular(typed), singular(meant))
    if titles.catalogue.uses(typed):
        return near and titles.share(meant) >= MOST_CLICKS and not titles.share(typed)
    if not titles.share(meant):
        return near and titles.catalogue.uses(meant) and len(typed) > 5 and OSA.distance(typed, meant) == 1
    alike = typed[0] == meant[0] and OSA.normalized_similarity(typed, meant) >= _LOOKS_ALIKE
    return near or (alike and (typed + meant).isalpha() and titles.share(meant) >= MOST_CLICKS)


def _has_wrong_character(text: str, label: str, catalogue: Catalogue) -> bool:
    """One character differs, as when a homophone is picked, and it makes no known word."""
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
    known = [*dictionary_words(text), *filter(catalogue.uses, split_words(text))]
    return not any(len(word) > 1 and typed in word for word in known)
