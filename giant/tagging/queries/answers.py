"""From the nodes that a query names to its concepts, rewrites, related searches and documents."""

from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from giant.ontology.documents import top_documents
from giant.ontology.model import ITEM_KINDS
from giant.ontology.neighbours import Neighbours, Offered
from giant.ontology.overlay import ACCEPTED, PROPOSED
from giant.ontology.view import Json, View
from giant.tagging.queries.matching import ENTITY, LONGEST_RUN, Match, Matcher, Reading
from giant.text.keys import phrase_key
from giant.text.normalize import normalize
from giant.text.sensitive import is_adult
from giant.text.stopwords import STOP_WORDS
from giant.text.words import join_words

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
        self.view, self._graph = view, Neighbours(view)
        self._matcher = Matcher(self._graph)
        rules = view.build.rows("SELECT node, term, replacement, safe FROM substitutions ORDER BY score")
        self._substitutions = {
            term: replacement
            for item, term, replacement, safe in rules
            if view.overlay.status[item] == ACCEPTED or (safe and view.overlay.status[item] == PROPOSED)
        }

    def meaning(self, text: str) -> tuple[Reading, str | None]:
        """The reading of a normalised query, or of its other wording if that names a node and it does not."""
        reading = self._matcher.read(text)
        other = self._substituted(reading.words)
        if other and not reading.whole and (again := self._matcher.read(other)).whole:
            return Reading(reading.text, again.words, again.matches, again.near, True), other
        return reading, other

    def answer(self, query: str, top: int) -> Json:
        text = normalize(query)
        reading, substituted = self.meaning(text)
        allowed = self._graph.offered(match.node for match in reading.matches[:MOST_MATCHES])
        matches = [match for match in reading.matches if match.node in allowed]
        meant = self._with_parents(matches)
        leading = [match for match in matches if match.score >= matches[0].score * UP][:LEADING]
        members = {match: self._entities(match.node, top) for match in leading}
        related = self._related(leading, reading, top)
        nodes = self._graph.offered({*meant, *related, *chain.from_iterable(members.values())})

        corrected = reading.text if reading.text != text and not is_adult(reading.text) else None
        answer: Json = {"query": query, "corrected": corrected} | {name: [] for name in LISTS.values()}
        for node, (score, reason) in sorted(meant.items(), key=lambda entry: -entry[1][0]):
            if node in nodes and len(listed := answer[LISTS[nodes[node].kind]]) < top:
                listed.append(nodes[node].scored(score, reason))
        rewrites = [(corrected, "spelling"), (substituted, "substitution")]
        for match, entities in members.items():
            rewrites += [(_put(nodes[e].label, match, reading), "entity") for e in entities if e in nodes]
        keys = {phrase_key(text), phrase_key(reading.text)}
        offers = (
            nodes[node]._asdict() | {"reason": why}
            for node, why in related.items()
            if node in nodes and node not in meant
        )
        return answer | {
            "rewrites": _distinct(
                ({"text": text, "reason": why} for text, why in rewrites if text),
                "text",
                {phrase_key(text)},
                top,
            ),
            "related": _distinct(offers, "label", keys, top),
            "documents": _distinct(self._documents(leading, allowed, reading, top), "id", set(), top),
        }

    def _substituted(self, words: list[str]) -> str | None:
        for length in range(LONGEST_RUN, 0, -1) if self._substitutions else ():
            for start in range(len(words) - length + 1):
                if replacement := self._substitutions.get(join_words(words[start : start + length])):
                    text = join_words([*words[:start], replacement, *words[start + length :]])
                    return None if is_adult(text) else text
        return None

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
        level, kinds = [match.node] * int(self._graph.kinds[match.node] != CATEGORY), self._graph.kinds
        for depth in range(MOST_ABOVE):
            parents = list(dict.fromkeys(p for node in level for p in self._graph.parents(node)))[:MOST_ABOVE]
            for parent in parents:
                if kinds[parent] == CATEGORY or not depth:
                    above.setdefault(
                        parent, match.score * (0.9 ** (depth + 1) if kinds[parent] == CATEGORY else UP)
                    )
            level = [parent for parent in parents if kinds[parent] != CATEGORY]
        return above

    def _entities(self, node: int, top: int) -> list[int]:
        """A concept's own, then those of its most wanted branches."""
        if self._graph.kinds[node] not in (CONCEPT, CATEGORY):
            return []
        found = self._graph.children(node, top, ENTITY)
        for branch in self._graph.children(node, top) if len(found) < top else ():
            found += self._graph.children(branch, top, ENTITY)
        return found[: 2 * top]

    def _related(self, matches: list[Match], reading: Reading, top: int) -> dict[int, str]:
        """The kinds of neighbour take turns, so that a long list of one cannot crowd out the others."""
        graph, lists = self._graph, []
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
        similar = [(node, "similar") for node in reading.near[:top]]
        turns = zip_longest(*lists) if reading.whole else zip_longest(similar, *lists)
        related: dict[int, str] = {}
        for node, reason in chain(filter(None, chain.from_iterable(turns)), similar):
            related.setdefault(node, reason)
        return dict(islice(related.items(), 2 * top + MOST_MATCHES))

    def _documents(
        self, matches: list[Match], nodes: dict[int, Offered], reading: Reading, top: int
    ) -> Iterator[Json]:
        """Those of each match, then of the nodes below it. Titles with the query's other words come first."""
        used = matches[0].places if matches else ()
        others = [word for n, word in enumerate(reading.words) if n not in used and word not in STOP_WORDS]
        waiting = [(match.node, nodes[match.node]) for match in matches]
        for node, offered in islice(waiting, 2 * top):
            found = top_documents(
                self.view.build, self.view.members(node)[:MOST_MATCHES], top * (4 if others else 1)
            )
            for document in sorted(
                found, key=lambda row: -sum(map(row["title"].lower().__contains__, others))
            ):
                if not is_adult(document["title"]):
                    yield document | {"node": offered.id, "reason": offered.label}
            below = self._graph.children(node, top)
            allowed = self._graph.offered(below)
            waiting += [(child, allowed[child]) for child in below if child in allowed]


def _put(entity: str, match: Match, reading: Reading) -> str:
    """The query with an entity in the place of its concept."""
    if match.reason != "part":
        return entity
    first, last = min(match.places), max(match.places)
    between = [
        word
        for n, word in enumerate(reading.words)
        if first < n < last and n not in match.places and word != "的"
    ]
    return join_words([*reading.words[:first], *between, entity, *reading.words[last + 1 :]])


def _distinct(items: Iterator[Json], field: str, seen: set[str], top: int) -> list[Json]:
    kept: list[Json] = []
    for item in items:
        if (key := item[field] if field == "id" else phrase_key(item[field])) not in seen:
            seen.add(key)
            kept.append(item)
        if len(kept) == top:
            break
    return kept
