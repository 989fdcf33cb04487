"""The nodes that a query names: as a whole, within it, or nearly."""

from collections.abc import Iterator
from dataclasses import dataclass

from giant.ontology.build_file import AMONG
from giant.ontology.identity import name_key
from giant.ontology.model import ITEM_KINDS
from giant.ontology.neighbours import Neighbours
from giant.ontology.word_index import WordIndex
from giant.tagging.queries.spelling import respell_characters, respell_words
from giant.tagging.queries.words import Match, Query, content_words
from giant.text.keys import singular
from giant.text.normalize import is_chinese
from giant.text.sensitive import is_adult
from giant.text.words import join_words

LONGEST_RUN, SHORTLIST = 4, 16
BY_QUERY = 0.85  # a node's queries are looser than its names
SIMILAR = 0.85
ALIKE, ALIKE_WITH_HEAD, SHORTENED = 0.6, 0.4, 0.75  # cosines of a wording and the query
ENTITY, *NEWS = map(ITEM_KINDS.index, ("entity", "event", "topic"))


@dataclass(frozen=True)
class Reading:
    text: str  # normalised, and perhaps respelt
    words: list[str]
    matches: list[Match]  # best first
    near: list[Match]  # other nodes that are worded like the query, nearest first
    shares: dict[str, float]  # how much of the query each content word is
    whole: bool  # whether one name or logged query accounts for all of it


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
        query = Query(text, self._index)
        wordings = self._nearest(query)
        if not exact and is_chinese(text):
            meant = respell_characters(text, [wording for _, wording, _ in wordings])
            if meant != text:
                query, exact = Query(meant, self._index), [*self._exact(meant)]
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

    def _runs(self, query: Query) -> Iterator[Match]:
        """Names that stand in the query word for word, however they are spaced."""
        runs = {
            name_key(join_words(query.words[first : last + 1])): frozenset(range(first, last + 1))
            for first in query.terms
            for last in query.terms
            if first <= last < first + LONGEST_RUN
        }
        for key, node in self._named([key for key in runs if len(key) > 1]):
            yield query.part(node, runs[key], 1, "name")

    def _nearest(self, query: Query) -> list[tuple[int, str, bool]]:
        return [*map(self._index.wording, self._index.nearest([*query.all_terms], SHORTLIST))]

    def _compare(
        self, query: Query, wordings: list[tuple[int, str, bool]]
    ) -> tuple[list[Match], list[Match]]:
        """Wordings whose words the query holds, in any order; and the others, with places if close."""
        parts, similar = [], []
        for node, wording, is_name in wordings:
            words = content_words(wording)
            held = [query.places_of(*word) for word in words]
            places = frozenset(n for some in held for n in some or ())
            terms = {term for _, some in words for term in some}
            if words and all(held):
                trust, reason = (1.0, "name") if is_name else (BY_QUERY, "query")
                match = query.part(node, places, trust, reason, lacks=not terms >= query.all_terms)
                parts += [match] * (is_name or len(words) > 1)
            elif places:
                shared, own = (sum(map(query.weigh, some)) for some in (terms & query.all_terms, terms))
                likeness, kind = shared / (own * query.total) ** 0.5, self._graph.kinds[node]
                close = all(some or query.echoes(word) for (word, _), some in zip(words, held, strict=True))
                # Few type all of an event's or a model's name. A concept with more words is a narrower one.
                shortened = kind in NEWS or (kind == ENTITY and bool(held[0]) and likeness >= SHORTENED)
                close = close or (shortened and places >= query.terms.keys())
                if close or likeness >= (ALIKE_WITH_HEAD if query.head in places else ALIKE):
                    similar.append(
                        Match(SIMILAR * likeness**2, node, "similar", places if close else frozenset())
                    )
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
