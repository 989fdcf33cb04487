"""Scoring candidates by what hidden edges looked like.

Some edges are hidden, the vectors are learned again without them, and a logistic regression learns to tell
the hidden edges from the other candidates. So the weights fit this graph, and a node's own edges never leak.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit

from giant.embeddings.graph import Graph
from giant.embeddings.suggestions.choosing import check_acyclic, fitting_parents
from giant.embeddings.suggestions.evidence import Evidence, Wording
from giant.errors import InputError
from giant.ontology.hierarchy import Pairs, pair_codes
from giant.progress import log
from giant.tables.header import name_key

FOLDS = 5
ENOUGH = 500  # hidden edges of each type; with so many, no further fold is learned
FEWEST = 10
SHRINK = 2.0
LOWEST_SCORE = 0.1
# What a file of triples may call the two types.
SPELLINGS = {
    "isA": ("isa", "hypernym", "instancehypernym", "subclassof", "instanceof", "broader", "parent", "属于"),
    "correlate": ("correlate", "related", "relatedto", "alsosee", "seealso", "similarto", "相关"),
}

Embedder = Callable[[Graph], np.ndarray]
Lesson = tuple[pd.DataFrame, np.ndarray]


def edges_by_type(graph: Graph) -> dict[str, Pairs]:
    heads, kinds, tails = graph.triples.T
    keys = [name_key(relation.rpartition(":")[2]) for relation in graph.relations]
    rows = {type: np.isin(keys, spellings)[kinds] for type, spellings in SPELLINGS.items()}
    return {type: (heads[some], tails[some]) for type, some in rows.items()}


def check_suggestible(graph: Graph) -> None:
    edges = edges_by_type(graph)
    if all(len(heads) < FEWEST for heads, _ in edges.values()):
        raise InputError(
            f"Suggestions are learned from the graph's own isA or correlate edges, and it has fewer than "
            f"{FEWEST} of each. Add some; in a file of triples, call their relations isA and correlate."
        )
    check_acyclic(graph, edges["isA"])


def suggest(
    graph: Graph, vectors: np.ndarray, embed: Embedder, count: int, seed: int
) -> list[dict[str, Any]]:
    """Up to `count` edges of each type, best first. `vectors` is `embed(graph)`."""
    wording, edges = Wording.of(graph.names), edges_by_type(graph)
    lessons = _lessons(graph, embed, wording, seed)
    evidence, found = Evidence(graph, edges, vectors, wording, seed), []
    for type in SPELLINGS:
        if sum(right.sum() for _, right in lessons[type]) < FEWEST:
            log.warning("No %s edge is suggested: too few of the graph's own could be foreseen", type)
            continue
        (nodes, targets), signs = evidence.of(type)
        scores = _fit(lessons[type])(signs)
        order = np.argsort(-scores, kind="stable")[: (scores >= LOWEST_SCORE).sum()]
        if type == "isA":
            order = order[~graph.nodes["id"].isin(graph.settled).to_numpy()[nodes[order]]]
            order = order[fitting_parents(edges[type], (nodes[order], targets[order]), len(graph), count)]
        for row in order[:count]:
            to = graph.describe(targets[row])
            edge = {
                "type": type,
                "to": to["id"],
                "to_label": to["label"],
                "score": round(float(scores[row]), 3),
            }
            found.append(graph.describe(nodes[row]) | edge)
    return found


def hiding(graph: Graph, seed: int) -> Iterator[tuple[Graph, dict[str, Pairs]]]:
    """For each fold, the graph without a share of its isA and correlate edges; and those edges."""
    heads, _, tails = graph.triples.T
    codes, edges = _unordered(heads, tails), edges_by_type(graph)
    pairs = np.unique(np.concatenate([_unordered(*ends) for ends in edges.values()]))
    for gone in np.array_split(np.random.default_rng(seed).permutation(pairs), FOLDS):
        hidden = np.isin(codes, gone)
        rest, lost = (replace(graph, triples=graph.triples[rows]) for rows in (~hidden, hidden))
        yield rest, edges_by_type(lost)


def _unordered(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return pair_codes(np.minimum(first, second), np.maximum(first, second))


def _lessons(graph: Graph, embed: Embedder, wording: Wording, seed: int) -> dict[str, list[Lesson]]:
    lessons: dict[str, list[Lesson]] = {type: [] for type in SPELLINGS}
    wanted = {type: ENOUGH for type, (heads, _) in edges_by_type(graph).items() if len(heads) >= FEWEST}
    for rest, hidden in hiding(graph, seed):
        evidence = Evidence(rest, edges_by_type(rest), embed(rest), wording, seed)
        for type in wanted:
            pairs, signs = evidence.of(type)
            code = pair_codes if type == "isA" else _unordered
            lessons[type].append((signs, np.isin(code(*pairs), code(*hidden[type]))))
            wanted[type] -= len(hidden[type][0])
        if max(wanted.values()) <= 0:
            break
    return lessons


def _fit(lessons: list[Lesson]) -> Callable[[pd.DataFrame], np.ndarray]:
    """Unlike `fit_logistic` it leaves the rare class rare, so that a score can be read as a chance."""
    signs = np.concatenate([table.to_numpy(np.float32) for table, _ in lessons])
    right = np.concatenate([each for _, each in lessons])
    mean, spread = signs.mean(0, float), signs.std(0, float) + 0.05
    signs = ((signs - mean) / spread).astype(np.float32)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = signs @ weights[1:].astype(np.float32) + weights[0]
        errors = (expit(odds) - right).astype(np.float32)
        value = (np.logaddexp(0, odds) - odds * right).sum() + SHRINK / 2 * weights[1:] @ weights[1:]
        return value, np.append(errors.sum(), errors @ signs + SHRINK * weights[1:])

    weights = minimize(loss, np.zeros(1 + len(mean)), jac=True, method="L-BFGS-B", tol=1e-6).x
    return lambda table: expit((table.to_numpy(np.float32) - mean) / spread @ weights[1:] + weights[0])
