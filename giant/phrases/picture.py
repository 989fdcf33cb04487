"""A group's interaction graph as an SVG picture."""

from html import escape
from itertools import pairwise

import networkx as nx
import numpy as np

from giant.ontology.word_graph import WordGraph

WIDTH, HEIGHT, MARGIN = 960, 620, 70
_STROKES = {
    "query": 'stroke="#5b7c99"',
    "title": 'stroke="#c3c9cf"',
    "dependency": 'stroke="#a58bc4" stroke-dasharray="6 4"',
    "spelling": 'stroke="#d9a03f" stroke-dasharray="2 3" stroke-width="2"',
    "tour": 'stroke="#1a7f4b" stroke-width="3" marker-end="url(#arrow)"',
}
_ARROW = '<marker id="arrow" refX="4" refY="2" orient="auto" markerWidth="4" markerHeight="4"><path d="M0 0L4 2L0 4" fill="#1a7f4b"/></marker>'  # noqa: E501


def _layout(graph: WordGraph) -> np.ndarray:
    links = nx.empty_graph(len(graph.words))
    links.add_edges_from((source, target) for source, target, _ in graph.arcs)
    links.add_edges_from((0, min(part)) for part in list(nx.connected_components(links)) if 0 not in part)
    points = np.array([*nx.kamada_kawai_layout(links).values()]).reshape(-1, 2)
    spread = np.maximum(np.abs(points).max(0, initial=0), 1e-9)
    return (points / spread + 1) / 2 * (WIDTH - 2 * MARGIN, HEIGHT - 2 * MARGIN) + MARGIN


def _line(start: np.ndarray, end: np.ndarray, kind: str, inset: float = 20) -> str:
    step = (end - start) / max(float(np.linalg.norm(end - start)), 1) * inset
    (x1, y1), (x2, y2) = start + step, end - step
    return f'<line x1="{x1:.0f}" y1="{y1:.0f}" x2="{x2:.0f}" y2="{y2:.0f}" {_STROKES[kind]}/>'


def draw(graph: WordGraph) -> str:
    """The likelier a word is to be in the phrase, the greener; arrows follow the tour."""
    points = _layout(graph)
    arcs = [*graph.arcs, *((source, target, "tour") for source, target in pairwise(graph.tour))]
    shapes = [_line(points[source], points[target], kind) for source, target, kind in arcs]
    for (x, y), word, chance in zip(points, graph.words, graph.probabilities, strict=True):
        shapes.append(
            f'<circle cx="{x:.0f}" cy="{y:.0f}" r="20" fill="#6d9" fill-opacity="{chance}" stroke="#bbb"/>'
            f'<text x="{x:.0f}" y="{y + 5:.0f}">{escape(word)}<title>{chance}</title></text>'
        )
    for number, kind in enumerate(_STROKES):
        start = np.array([30 + 150 * number, HEIGHT - 16])
        shapes += [
            _line(start, start + np.array([34, 0]), kind, 0),
            f'<text x="{start[0] + 82}" y="{start[1] + 4}">{kind}</text>',
        ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" '
        f'font-size="14" text-anchor="middle">{_ARROW}'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(shapes)}</svg>\n'
    )
