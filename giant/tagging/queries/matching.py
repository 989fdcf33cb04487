"""The nodes that a query names: as a whole, within it, or nearly."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from giant.ontology.build_file import AMONG
from giant.ontology.identity import name_key
from giant.ontology.model import ITEM_KINDS
from giant.ontology.neighbours import Neighbours
from giant.ontology.word_index import WordIndex, terms_of
from giant.tagging.queries.spelling import respell_characters, respell_words
from giant.text.keys import singular, spell_lengths
from giant.text.normalize import is_chinese
from giant.text.sensitive import is_adult
from giant.text.stopwords import STOP_WORDS
from giant.text.words import join_words, split_words

MOST_WORDS, LONGEST_RUN, SHORTLIST = 24, 4, 16
OFF_HEAD = 0.7  # "drill" says less of "drill holder" than "holder" does
BY_QUERY = 0.85  # a node's queries are looser than its names
SIMILAR, LEAST_LIKENESS = 0.85, 0.6
ENTITY, *NEWS = map(ITEM_KINDS.index, ("entity", "event", "topic"))
_AFTER_HEAD = frozenset("for with without in on by from to near under".split())


class Match(NamedTuple):
    score: float
    node: int
    reason: str  # name, query, part or similar
    places: frozenset[int]  # of the query's words that it accounts for


@dataclass(frozen=True)
class Reading:
    text: str  # normalised, and perhaps respelt
    words: list[str]
    matches: list[Match]  # best first
    near: list[Match]  # other nodes that are worded like the query, nearest first
    shares: dict[str, float]  # how much of the query each content word is
    whole: bool  # whether one name or logged query accounts for all of it


@lru_cache(maxsize=1 << 16)
def _content(text: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """A wording's words that are no stop words, each with its terms."""
    words = (word for word in split_words(spell_lengths(text)) if word not in STOP_WORDS)
    return tuple((word, tuple(terms)) for word in words if (terms := terms_of(word)))


class _Query:
    """A query's words, and how much of it each one is."""

    def __init__(self, text: str, index: WordIndex) -> None:
        self.text, self.words = text, split_words(spell_lengths(text))[:MOST_WORDS]
        self.terms = {n: terms_of(word) for n, word in enumerate(self.words) if word not in STOP_WORDS}
        self.terms = {n: terms for n, terms in self.terms.items() if terms}
        self.all_terms = {term for terms in self.terms.values() for term in terms}
        self.weigh = lru_cache(None)(index.weight)
        self.weights = {n: sum(map(self.weigh, terms)) for n, terms in self.terms.items()}
        self.total = sum(self.weights.values()) or 1.0
        self._ends = [0, *accumulate(map(len, self.words))]
        self._joined = "".join(self.words)
        tail = next((n for n, word in enumerate(self.words) if n and word in _AFTER_HEAD), len(self.words))
        self.head = max((n for n in self.terms if n < tail and not self.words[n][0].isdigit()), default=-1)

    def part(self, node: int, places: frozenset[int], trust: float, reason: str) -> Match:
        places = places.intersection(self.terms)
        if len(places) == len(self.terms):
            return Match(trust * 0.95, node, reason, places)
        share = sum(self.weights[n] for n in places) / self.total
        return Match(
            trust * (0.3 + 0.6 * share) * (1 if self.head in places else OFF_HEAD), node, "part", places
        )

    def echoes(self, word: str) -> bool:
        """Whether it is a longer or shorter form of a Chinese word of the query: 汽车 and 车."""
        own = (self.words[n] for n in self.terms)
        return is_chinese(word) and any(word.endswith(other) or other.endswith(word) for other in own)

    def places_of(self, word: str, terms: tuple[str, ...]) -> set[int] | None:
        """Where another text's word stands in the query. A short Chinese one must end where a word does."""
        if not is_chinese(word):
            if not self.all_terms.issuperset(terms):
                return None
            return {n for n, own in self.terms.items() if set(own) <= set(terms)} or None
        start = self._joined.find(word)
        end = start + len(word)
        if (
            start < 0
            or (len(word) < 3 and end not in self._ends)
            or (len(word) < 2 and start not in self._ends)
        ):
            return None
        return {n for n in range(len(self.words)) if self._ends[n] < end and start < self._ends[n + 1]}


class Matcher:
    def __init__(self, graph: Neighbours) -> None:
        self._graph, self._build, self._index = graph, graph.view.build, WordIndex(graph.view.build)
        self._renamed = {name_key(label): node for node, label in graph.view.renamed_to.items()}
        self._own_words = {word for label in graph.view.renamed_to.values() for word in label.split()}

    def read(self, text: str) -> Reading:
        """`text` is normalised. One that names a node, or was searched for one, is never respelt."""
        if is_adult(text):
            return Reading(text, [], [], [], {}, False)
        exact = [*self._exact(text)]
        if not exact and (meant := respell_words(text, self._index, self._own_words)) != text:
            text, exact = meant, [*self._exact(meant)]
        query = _Query(text, self._index)
        wordings = self._nearest(query)
        if not exact and is_chinese(text):
            meant = respell_characters(text, [wording for _, wording, _ in wordings])
            if meant != text:
                query, exact = _Query(meant, self._index), [*self._exact(meant)]
                wordings = self._nearest(query)
        whole = [Match(score, node, reason, frozenset(query.terms)) for score, node, reason in exact]
        parts, similar = self._compare(query, wordings)
        matches = self._cover(self._standing([*whole, *self._runs(query), *parts]))
        similar = self._standing(similar)
        is_whole = any(match.reason != "part" for match in matches)
        best = max((match.score for match in matches), default=0)
        if not is_whole and (alike := next((match for match in similar if match.places), None)):
            matches = [alike, *matches] if alike.score > best else matches
        shares = {singular(query.words[n]): weight / query.total for n, weight in query.weights.items()}
        return Reading(query.text, query.words, matches, similar, shares, is_whole)

    def _exact(self, text: str) -> Iterator[tuple[float, int, str]]:
        yield from ((1.0, node, "name") for _, node in self._named([name_key(text)]))
        logged = self._build.rows("SELECT node FROM queries WHERE text = ? AND node >= 0", text)
        yield from ((0.99, node, "query") for (node,) in logged)

    def _named(self, keys: list[str]) -> list[tuple[str, int]]:
        found = self._build.rows(f"SELECT key, node FROM names WHERE key {AMONG}", keys)
        return [(key, self._renamed[key]) for key in keys if key in self._renamed] + found

    def _runs(self, query: _Query) -> Iterator[Match]:
        """Names that stand in the query word for word, however they are spaced."""
        runs = {
            name_key(join_words(query.words[first : last + 1])): frozenset(range(first, last + 1))
            for first in query.terms
            for last in query.terms
            if first <= last < first + LONGEST_RUN
        }
        for key, node in self._named([key for key in runs if len(key) > 1]):
            yield query.part(node, runs[key], 1, "name")

    def _nearest(self, query: _Query) -> list[tuple[int, str, bool]]:
        return [*map(self._index.wording, self._index.nearest([*query.all_terms], SHORTLIST))]

    def _compare(
        self, query: _Query, wordings: list[tuple[int, str, bool]]
    ) -> tuple[list[Match], list[Match]]:
        """Wordings whose words the query holds, in any order; and the others, with places if close."""
        parts, similar = [], []
        for node, wording, is_name in wordings:
            words = _content(wording)
            held = [query.places_of(*word) for word in words]
            places = frozenset(n for some in held for n in some or ())
            if words and all(held):
                match = query.part(node, places, *((1, "name") if is_name else (BY_QUERY, "query")))
                parts += [match] * (is_name or len(words) > 1)
            elif places:
                terms = {term for _, some in words for term in some}
                shared, own = (sum(map(query.weigh, some)) for some in (terms & query.all_terms, terms))
                likeness = shared / (own * query.total) ** 0.5
                close = all(some or query.echoes(word) for (word, _), some in zip(words, held, strict=True))
                # Nobody types all of an event's name. A concept with more words is another, narrower one.
                close = close or (self._graph.kinds[node] in NEWS and places >= query.terms.keys())
                if close or query.head in places or likeness >= LEAST_LIKENESS:
                    score = SIMILAR * likeness**2
                    similar.append(Match(score, node, "similar", places if close else frozenset()))
        return parts, similar

    def _standing(self, matches: list[Match]) -> list[Match]:
        """Best first, and of equals the most wanted. A whole match that was rejected is dropped like any."""
        kept: dict[int, Match] = {}
        for match in sorted(matches, key=lambda match: (-round(match.score, 6), match.node)):
            if (node := self._graph.standing(match.node)) is not None:
                kept.setdefault(node, match._replace(node=node))
        return list(kept.values())

    def _cover(self, matches: list[Match]) -> list[Match]:
        """Drop a match inside a longer one: no hammer is meant in "hammer drill"."""
        # But an entity inside a concept is meant: "acme" in "acme drill".
        is_entity = {match.node: self._graph.kinds[match.node] == ENTITY for match in matches}
        return [
            match
            for match in matches
            if not any(
                match.places < other.places and (is_entity[other.node] or not is_entity[match.node])
                for other in matches
            )
        ]
