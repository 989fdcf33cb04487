"""From the nodes that a query names to its concepts, rewrites, related searches and documents."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, zip_longest

from giant.ontology.model import ITEM_KINDS
from giant.ontology.neighbours import Neighbours
from giant.ontology.view import Json, View
from giant.tagging.queries.carriers import find_carriers
from giant.tagging.queries.matching import ENTITY, Matcher, Reading
from giant.tagging.queries.rewriting import Substitutions, put_entity
from giant.tagging.queries.words import Match
from giant.text.keys import phrase_key
from giant.text.normalize import normalize
from giant.text.sensitive import is_adult

UP = 0.6  # what a concept keeps of its child's score
MOST_MATCHES, MOST_ABOVE, LEADING = 6, 12, 2
CATEGORY, CONCEPT = map(ITEM_KINDS.index, ("category", "concept"))
LISTS = {
    "concept": "concepts",
    "entity": "entities",
    "category": "categories",
    "event": "events",
    "topic": "events",
}
Scored = dict[int, tuple[float, str]]


class Answerer:
    """Answers queries from one view. Threads may share one."""

    def __init__(self, view: View) -> None:
        self.view, self.graph = view, Neighbours(view)
        self._matcher = Matcher(self.graph)
        self._substitutions = Substitutions(view)

    def meaning(self, text: str) -> tuple[Reading, str | None]:
        """The reading of a normalised query, or of its other wording if that names a node and it does not."""
        reading = self._matcher.read(text)
        other = self._substitutions.apply(reading.words)
        if other and not reading.whole and (again := self._matcher.read(other)).whole:
            return replace(again, text=reading.text), other
        return reading, other

    def answer(self, query: str, top: int) -> Json:
        text = normalize(query)
        reading, substituted = self.meaning(text)
        allowed = self.graph.offered(match.node for match in reading.matches[:MOST_MATCHES])
        matches = [match for match in reading.matches if match.node in allowed]
        meant = self._with_parents(matches)
        leading = [match for match in matches if match.score >= matches[0].score * UP][:LEADING]
        members = {match: self._entities(match.node, top) for match in leading}
        related = self._related(leading, reading, top)
        nodes = self.graph.offered({*meant, *related, *chain.from_iterable(members.values())})

        corrected = reading.text if reading.text != text and not is_adult(reading.text) else None
        answer: Json = {"query": query, "corrected": corrected} | {name: [] for name in LISTS.values()}
        for node, (score, reason) in sorted(meant.items(), key=lambda entry: -entry[1][0]):
            if node in nodes and len(listed := answer[LISTS[nodes[node].kind]]) < top:
                listed.append(nodes[node].scored(score, reason))
        rewrites = [(corrected, "spelling"), (substituted, "substitution")]
        for match, entities in members.items():
            rewrites += [
                (put_entity(nodes[e].label, match, reading), "entity") for e in entities if e in nodes
            ]
        texts = ((text.lower(), {"text": text, "reason": why}) for text, why in rewrites if text)
        searches = (
            (phrase_key(nodes[node].label), nodes[node]._asdict() | {"reason": why})
            for node, why in related.items()
            if node in nodes and node not in meant
        )
        documents = ((each["id"], each) for each in find_carriers(self.graph, leading, reading, top))
        return answer | {
            "rewrites": _distinct(texts, {text}, top),
            "related": _distinct(searches, {phrase_key(text), phrase_key(reading.text)}, top),
            "documents": _distinct(documents, set(), top),
        }

    def _with_parents(self, matches: list[Match]) -> Scored:
        """A parent of several matches gains from each, which settles an entity with more than one sense."""
        found: Scored = {match.node: (match.score, match.reason) for match in matches}
        for match in matches:
            for node, score in self._above(match).items():
                before, reason = found.get(node, (0.0, "parent"))
                found[node] = (
                    (1 - (1 - before) * (1 - score), reason) if reason == "parent" else (before, reason)
                )
        return found

    def _above(self, match: Match) -> dict[int, float]:
        """Its parents, and the nearest categories however far up."""
        above: dict[int, float] = {}
        level, kinds = [match.node] * int(self.graph.kinds[match.node] != CATEGORY), self.graph.kinds
        for depth in range(MOST_ABOVE):
            parents = list(dict.fromkeys(p for node in level for p in self.graph.parents(node)))[:MOST_ABOVE]
            for parent in parents:
                if kinds[parent] == CATEGORY or not depth:
                    above.setdefault(
                        parent, match.score * (0.9 ** (depth + 1) if kinds[parent] == CATEGORY else UP)
                    )
            level = [parent for parent in parents if kinds[parent] != CATEGORY]
        return above

    def _entities(self, node: int, top: int) -> list[int]:
        """A concept's own, then those of its most wanted branches."""
        if self.graph.kinds[node] not in (CONCEPT, CATEGORY):
            return []
        found = self.graph.children(node, top, ENTITY)
        for branch in self.graph.children(node, top) if len(found) < top else ():
            found += self.graph.children(branch, top, ENTITY)
        return found[: 2 * top]

    def _related(self, matches: list[Match], reading: Reading, top: int) -> dict[int, str]:
        """The kinds of neighbour take turns, so that a long list of one cannot crowd out the others."""
        graph, lists = self.graph, []
        for match in matches:
            parents = graph.parents(match.node)[:1]
            lists += [
                [(other, type) for other, type, _ in graph.relations(match.node, top)],
                [(child, "narrower") for child in graph.children(match.node, top)],
                [
                    (other, "sibling")
                    for parent in parents
                    for other in graph.children(parent, top + 1)
                    if other != match.node
                ],
            ]
        similar = [(match.node, "similar") for match in reading.near[:top]]
        turns = zip_longest(*lists) if reading.whole else zip_longest(similar, *lists)
        related: dict[int, str] = {}
        for node, reason in chain(filter(None, chain.from_iterable(turns)), similar):
            related.setdefault(node, reason)
        return dict(islice(related.items(), 2 * top + MOST_MATCHES))


def _distinct(keyed: Iterator[tuple[str, Json]], seen: set[str], top: int) -> list[Json]:
    kept: dict[str, Json] = {}
    for key, item in keyed:
        if key not in seen:
            kept.setdefault(key, item)
        if len(kept) == top:
            break
    return list(kept.values())
