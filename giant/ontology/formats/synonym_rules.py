"""Which aliases and substitutions a search engine may apply without harm."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from rapidfuzz.distance import OSA

from giant.ontology.formats.selection import Selection, grouped, rows
from giant.ontology.model import LIVE
from giant.progress import log
from giant.text.keys import phrase_key, singular
from giant.text.normalize import is_chinese, normalize
from giant.text.sensitive import is_adult
from giant.text.stopwords import STOP_WORDS
from giant.text.typos import is_typo
from giant.text.words import join_words, split_words

SURE_ORIGINS = ("variant", "misspelling", "given")

# Analyzers drop these signs, and then a rule for "c++" would fire on "c".
_LOST_SIGN = re.compile(r"[+#$%](?!\w)|(?<!\w)[+#$%]")
_NUMBER = re.compile(r"\d+(?:[./]\d+)*")


class Rule(NamedTuple):
    term: str
    replacement: str
    accepted: bool  # by an analyst, or given in the user's own file
    from_alias: bool


def rules(selection: Selection) -> set[tuple[str, str]]:
    """Each term with a text to search for as well. Accepting a rule does not lift the guards."""
    guards = _Guards(selection)
    candidates = [*_from_aliases(selection), *_from_substitutions(selection)]
    kept = {(rule.term, rule.replacement) for rule in candidates if guards.allow(rule)}
    kept -= _between_generations(kept, selection)
    accepted = selection.snapshot.substitutions.query("status == 'accepted'")
    asked = {(normalize(term), normalize(other)) for term, other in rows(accepted, "term", "replacement")}
    if "accepted" in selection.statuses and (withheld := len(asked - kept)):
        log.warning(
            "%d accepted substitutions are left out, as they could damage search: see docs/formats.md.",
            withheld,
        )
    return kept


def _from_aliases(selection: Selection) -> Iterator[Rule]:
    nodes = selection.reachable[~selection.reachable["adult"].astype(bool)]
    aliases = selection.snapshot.aliases.merge(nodes[["id", "label", "status", "source"]], on="id")
    if selection.options.additions_only:
        aliases = aliases[(aliases["origin"] != "given") | (aliases["source"] != "seed")]
    unsure_too = "proposed" in selection.options.status
    for alias, label, origin, status, source in rows(aliases, "alias", "label", "origin", "status", "source"):
        accepted = status == "accepted" and source != "seed"  # nobody reviewed what a seed node gained
        if accepted or origin in SURE_ORIGINS or unsure_too:
            yield Rule(normalize(alias), normalize(label), accepted or origin == "given", True)


def _from_substitutions(selection: Selection) -> Iterator[Rule]:
    table = selection.snapshot.substitutions
    unsure_too = "proposed" in selection.options.status
    for term, replacement, status, safe in rows(
        table[selection.passes(table)], "term", "replacement", "status", "safe"
    ):
        if status == "accepted" or safe or unsure_too:
            yield Rule(normalize(term), normalize(replacement), status == "accepted", False)


def _between_generations(rules: set[tuple[str, str]], selection: Selection) -> set[tuple[str, str]]:
    """The rules of which one side names an ancestor of the other."""
    nodes = selection.snapshot.nodes
    named = grouped(
        (phrase_key(label), id) for id, label in rows(nodes[nodes["status"].isin(LIVE)], "id", "label")
    )
    pairs = {rule: list(product(*(named.get(phrase_key(side), ()) for side in rule))) for rule in rules}
    in_line = selection.in_line([pair for of_rule in pairs.values() for pair in of_rule])
    return {rule for rule, of_rule in pairs.items() if in_line.intersection(of_rule)}


class _Guards:
    def __init__(self, selection: Selection) -> None:
        snapshot = selection.snapshot
        self._catalogue = set(snapshot.catalogue_terms["term"].tolist())
        self._adult = set(map(phrase_key, snapshot.nodes["label"][snapshot.nodes["adult"].astype(bool)]))
        rejected = snapshot.substitutions[snapshot.substitutions["status"] == "rejected"]
        self._rejected = {
            _difference(split_words(normalize(term)), split_words(normalize(replacement)))
            for term, replacement in rows(rejected, "term", "replacement")
        }

    def allow(self, rule: Rule) -> bool:
        term, replacement, accepted, from_alias = rule
        words, others = split_words(term), split_words(replacement)
        typed, meant = _difference(words, others)
        # With nothing typed or nothing meant, a word was only added, dropped, moved or made plural.
        if not typed or not meant or (typed, meant) in self._rejected:
            return False
        if self._in_catalogue(typed) or self._in_catalogue(words):
            return False
        if _LOST_SIGN.search(f"{term} {replacement}") or _extends(term, replacement):
            return False
        if not accepted and (_numbers(term) != _numbers(replacement) or _is_rash(term, typed, meant)):
            return False
        if not accepted and from_alias and not self._attested(meant, others):
            return False
        return not any(phrase_key(text) in self._adult or is_adult(text) for text in (term, replacement))

    def _attested(self, meant: Sequence[str], words: Sequence[str]) -> bool:
        """Whether titles use each new word beside one of its neighbours: no title says "con roller"."""
        parts = _parts(words)
        return all(any(word in part and self._in_catalogue(part) for part in parts) for word in meant)

    def _in_catalogue(self, words: Sequence[str]) -> bool:
        """The catalogue lists words and pairs: a longer phrase is its own if each of its pairs is."""
        return all(join_words([singular(word) for word in part]) in self._catalogue for part in _parts(words))


def _parts(words: Sequence[str]) -> list[Sequence[str]]:
    return list(pairwise(words)) or [words]


def _difference(words: Sequence[str], others: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The content words that only the one has, and those that only the other has."""
    return _without(words, set(map(singular, others))), _without(others, set(map(singular, words)))


def _without(words: Sequence[str], others: Collection[str]) -> tuple[str, ...]:
    return tuple(word for word in words if word not in STOP_WORDS and singular(word) not in others)


def _is_rash(term: str, typed: Sequence[str], meant: Sequence[str]) -> bool:
    """People seldom miss a first letter, and four letters alone could be anything: these are other words."""
    slips = [(a, b) for a, b in product(typed, meant) if is_typo(a, b) or a[1:] == b]
    brief = term.isascii() and len(term) <= 4 and any(OSA.distance(term, other) <= 1 for other in meant)
    return brief or any(word[0] != other[0] for word, other in slips)


def _numbers(text: str) -> list[str]:
    return sorted(_NUMBER.findall(text))


def _extends(term: str, replacement: str) -> bool:
    """Chinese adds a head without a space: 红酒 is not 红酒柜."""
    return is_chinese(term) and (term in replacement or replacement in term)
