"""Candidate phrases for each group: the R-GCN's likeliest word sets in tour order, and the spans."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch

from giant.learning.arrays import places, ranks
from giant.phrases.context import Context
from giant.phrases.interaction import Interaction
from giant.phrases.node_features import NodeInputs
from giant.phrases.occurrences import WORDS
from giant.phrases.ordering import link_costs, shortest_tours
from giant.phrases.rgcn import RGCN
from giant.phrases.shortlist import Shortlist
from giant.phrases.spans import Spans

SETS = 8  # word sets for a group, at most
DOUBTED = 6  # they differ in the words that the network is least sure of
UNLIKELY = 5.0  # and are at most e^5 times less likely than the best
GENEROSITY = 0.5  # a clause with a doubtful word too many is better than one cut short
HOPELESS = 0.95  # a group this likely to be `none` gets only its best set
LONGEST = 24  # words in a set
SOURCES = ("best set", "other set", "core", "respelt", "aligned", "clause")

_FLIPS = (np.arange(1 << DOUBTED)[:, None] >> np.arange(DOUBTED) & 1).astype(bool)


@dataclass(frozen=True)
class Proposals:
    """Distinct candidates, sorted by group. Every group has at least one."""

    graph: Interaction
    word_logits: np.ndarray  # for each node
    kind_logits: np.ndarray  # for each group
    group: np.ndarray
    nodes: np.ndarray  # candidates x words, in order, padded with -1
    words: list[list[str]]
    sources: np.ndarray  # candidates x SOURCES
    tour_costs: np.ndarray
    pair_levels: np.ndarray  # of each word with the next, laid out as `nodes`

    @cached_property
    def starts(self) -> np.ndarray:
        return np.searchsorted(self.group, np.arange(len(self.graph.groups) + 1))


def _word_sets(graph: Interaction, logits: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The nodes of the best sets; and for each group's few likeliest sets, the nodes flipped (else -1)."""
    rank, doubt = ranks(graph.group, logits), ranks(graph.group, -np.abs(logits))
    best = ((logits > 0) | (rank == 0)) & (rank < LONGEST)
    doubted = np.full((len(graph.groups), DOUBTED), -1)
    doubted[graph.group[doubt < DOUBTED], doubt[doubt < DOUBTED]] = np.flatnonzero(doubt < DOUBTED)
    prices = np.where(doubted >= 0, np.abs(logits[doubted]), UNLIKELY).astype(np.float64) @ _FLIPS.T
    cheapest = np.argsort(prices, 1, kind="stable")[:, :SETS]
    group, choice = np.nonzero(np.take_along_axis(prices, cheapest, 1) < UNLIKELY)
    return best, group, np.where(_FLIPS[cheapest[group, choice]], doubted[group], -1)


def _clauses(graph: Interaction, logits: np.ndarray) -> np.ndarray:
    """In each headline, the stretch with the greatest sum of log-odds: an event's phrase is often one."""
    found = graph.found
    clause = graph.corpus.headlines[graph.groups][found.group] & (found.gap >= 0)
    row, position = np.unique(found.text[clause], return_inverse=True)[1], found.position[clause]
    sums = np.zeros((row.max(initial=-1) + 1, WORDS + 1))
    sums[row, position + 1] = logits[graph.node[clause]].clip(-3, 3) + GENEROSITY
    sums = sums.cumsum(1)
    end = (sums - np.minimum.accumulate(sums, 1)).argmax(1)
    start = np.where(np.arange(WORDS + 1) <= end[:, None], sums, np.inf).argmin(1)
    clause[clause] = (start[row] <= position) & (position < end[row])
    return clause


def _span_orders(shortlist: Shortlist, span: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    graph = shortlist.graph
    _, first, row = np.unique(graph.found.text[span], return_index=True, return_inverse=True)
    orders = np.zeros((len(first), width), np.int64)
    orders[row, places(row)] = shortlist.place[graph.node[span]]
    return graph.found.group[span][first], orders


def _members(orders: np.ndarray, width: int) -> np.ndarray:
    members = np.zeros((len(orders), width), bool)
    np.put_along_axis(members, orders, True, 1)
    return members


def _distinct(graph: Interaction, group: np.ndarray, nodes: np.ndarray) -> tuple[np.ndarray, list[list[str]]]:
    """Number the candidates so that those of one group that read the same share a number."""
    flat, ends = graph.spelt[nodes[nodes >= 0]].tolist(), np.cumsum((nodes >= 0).sum(1)).tolist()
    words = [flat[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    numbers: dict[tuple[int, str], int] = {}
    number = [
        numbers.setdefault(
            (owner, text if (text := " ".join(some)).isascii() else "".join(some)), len(numbers)
        )
        for owner, some in zip(group.tolist(), words, strict=True)
    ]
    return np.array(number), words


@torch.inference_mode()
def propose(
    network: RGCN, graph: Interaction, spans: Spans, inputs: NodeInputs, context: Context, tours: bool = True
) -> Proposals:
    """Without `tours`, a set's words stay in the order in which the texts first have them."""
    reading = network(inputs)
    logits = reading.words.cpu().numpy()
    best, group, flipped = _word_sets(graph, logits)
    fixed = (spans.core, spans.respelt, spans.aligned, _clauses(graph, logits))
    listed = np.concatenate([np.flatnonzero(best), flipped[flipped >= 0], graph.node[np.any(fixed, 0)]])
    shortlist = Shortlist(graph, np.unique(listed))
    width, pair_levels = shortlist.nodes.shape[1], shortlist.pair_levels(context.counts)
    tables = (torch.as_tensor(table, device=reading.words.device) for table in (shortlist.nodes, pair_levels))
    successors = network.successors(reading, *tables).cpu().numpy()

    members = (best[shortlist.nodes] & (shortlist.nodes >= 0))[group]
    members ^= _members(np.where(flipped >= 0, shortlist.place[flipped], 0), width)
    members[:, 0] = True
    source = flipped.max(1) >= 0
    hopeless = (reading.kinds.softmax(1)[:, 0] > HOPELESS).cpu().numpy()
    kept = members[:, 1:].any(1) & ~(source & hopeless[group])
    group, members, source = group[kept], members[kept], source[kept]
    if tours:
        ordered = shortest_tours(link_costs(successors[group], members), members)
    else:
        ordered = np.sort(np.where(members, (np.arange(width) - 1) % width, width - 1), 1) + 1
    length = 1 + max(width, *(np.bincount(graph.found.text[span]).max(initial=0) for span in fixed))
    parts = [(group, np.pad(ordered % width, ((0, 0), (0, length - width))))]
    parts += [_span_orders(shortlist, span, length) for span in fixed]
    source = np.concatenate([source, *(np.full(len(part[0]), n) for n, part in enumerate(parts[1:], 2))])
    group, orders = (np.concatenate(column) for column in zip(*parts, strict=True))
    by_group = np.argsort(group, kind="stable")
    group, orders, source = group[by_group], orders[by_group], source[by_group]

    number, words = _distinct(graph, group, shortlist.nodes[group[:, None], orders])
    kept = np.unique(number, return_index=True)[1]
    sources = np.zeros((len(kept), len(SOURCES)), bool)
    sources[number, source] = True
    group, orders = group[kept], orders[kept]
    before = np.roll(orders, 1, 1)
    costs = link_costs(successors[group], _members(orders, width))[
        np.arange(len(kept))[:, None], before, orders
    ]
    return Proposals(
        graph,
        logits,
        reading.kinds.cpu().numpy(),
        group,
        shortlist.nodes[group[:, None], orders],
        [words[candidate] for candidate in kept.tolist()],
        sources,
        (np.minimum(costs, 10) * ((before > 0) | (orders > 0))).sum(1),
        pair_levels[group[:, None], orders, np.roll(orders, -1, 1)],
    )
