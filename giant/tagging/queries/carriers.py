"""The documents that carry a query's concepts."""

from collections.abc import Iterator

from giant.ontology.documents import top_documents
from giant.ontology.neighbours import Neighbours
from giant.ontology.view import Json
from giant.tagging.queries.matching import Reading
from giant.tagging.queries.words import Match
from giant.text.sensitive import is_adult

MOST_MEMBERS, NEAR = 6, 6
NODE_SAY = 0.5  # of a node's score, against the share of the query's words that a title has


def find_carriers(graph: Neighbours, matches: list[Match], reading: Reading, top: int) -> Iterator[Json]:
    """Best first, and perhaps more than `top`: by clicks for a known query, by its words for a new one."""
    found = _of_matches(graph, matches, top) if reading.whole else _by_words(graph, matches, reading, top)
    return (document for document in found if not is_adult(document["title"]))


def _of_nodes(graph: Neighbours, nodes: list[int], limit: int) -> Iterator[tuple[int, Json]]:
    offered = graph.offered(nodes)
    for node in filter(offered.__contains__, nodes):
        for document in top_documents(graph.view.build, graph.view.members(node)[:MOST_MEMBERS], limit):
            yield node, document | {"node": offered[node].id, "reason": offered[node].label}


def _of_matches(graph: Neighbours, matches: list[Match], top: int) -> Iterator[Json]:
    """Their own, then those of the most wanted nodes below them, level by level."""
    level = [match.node for match in matches]
    while level:
        yield from (document for _, document in _of_nodes(graph, level, top))
        level = [child for node in level for child in graph.children(node, top)][: 2 * top]


def _by_words(graph: Neighbours, matches: list[Match], reading: Reading, top: int) -> Iterator[Json]:
    """A node that is worded like the query is often nearer to it than the broader one that it names."""
    scores = {match.node: match.score for match in [*reading.near[:NEAR], *matches]}

    def fit(found: tuple[int, Json]) -> float:
        title = found[1]["title"].lower()
        return NODE_SAY * scores[found[0]] + sum(
            share for word, share in reading.shares.items() if word in title
        )

    yield from (
        document for _, document in sorted(_of_nodes(graph, [*scores], 2 * top), key=fit, reverse=True)
    )
    yield from _of_matches(graph, matches, top)
