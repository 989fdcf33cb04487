"""What the ranker is told about each candidate as a whole phrase."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import expit, log_softmax

from giant.learning.arrays import hashes, places, ranges
from giant.phrases.arrays import mix
from giant.phrases.context import Context
from giant.phrases.counts import ENDS_QUERY, IN_QUERY, SEARCHED, squeeze
from giant.phrases.occurrences import WORDS
from giant.phrases.proposals import Proposals
from giant.phrases.shortlist import PAIR_LEVELS
from giant.text.analysis import TAGS
from giant.text.stopwords import STOP_WORDS

MEASURES = 55


@dataclass(frozen=True)
class Evidence:
    group: torch.Tensor
    place: torch.Tensor  # among the group's candidates
    measures: torch.Tensor  # candidates x MEASURES; the first is the R-GCN's log-probability of the phrase
    clues: torch.Tensor  # hashes of words and contexts, candidate after candidate
    clue_starts: torch.Tensor
    query_clues: torch.Tensor  # the same for each group's main query
    query_clue_starts: torch.Tensor
    kinds: torch.Tensor  # the R-GCN's log-probabilities


def _in_texts(proposals: Proposals, phrases: list[str], context: Context) -> tuple[np.ndarray, np.ndarray]:
    """Where the query and the titles hold each phrase: measures, and hashes of what stands around it."""
    graph, suffixes = proposals.graph, tuple(map(squeeze, context.patterns.suffixes))
    queries = [f"\n{squeeze(query)}\n" for query in graph.lead_texts]
    rows = []
    around: list[str] = []
    for phrase, group in zip(phrases, proposals.group.tolist(), strict=True):
        query, titles = queries[group], graph.squeezed_titles[group]
        before, held, after = query.partition(phrase)
        pieces = titles.split(phrase)
        listed = next((n for n in range(1, len(pieces)) if pieces[n].startswith(suffixes)), 0)
        left, right = (pieces[max(listed, 1) - 1], pieces[max(listed, 1)]) if len(pieces) > 1 else ("", "")
        rows.append(
            (
                bool(held),
                before == "\n",
                after == "\n",
                len(pieces) > 1,
                min(len(pieces) - 1, 4) / 2,
                len(pieces) > 1 and "\n" not in pieces[0][1:],
                listed > 0,
                f"\n{phrase}" in titles,
                f"{phrase}\n" in titles,
                listed > 0 and not left[-1:].isalnum(),
                phrase[:2] == query[1:3],
                phrase[-2:] in query,
                len(phrase) / (len(query) + 2),
                len(phrase) / 16,
                phrase.isascii(),
                titles.startswith(suffixes, len(phrase) + 1) and titles.startswith(phrase, 1),
            )
        )
        around += (
            left[-1:],
            left[-3:],
            right[:2],
            right[:4],
            before[-3:] if held else "",
            after[:4],
            phrase[-2:],
        )
    return np.array(rows, np.float32), hashes(around).reshape(len(rows), -1)


def _dropped(proposals: Proposals) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a candidate and a node of the main query that it lacks."""
    graph = proposals.graph
    sizes = np.bincount(graph.group[graph.in_lead])[proposals.group]
    candidate, node = np.repeat(np.arange(len(sizes)), sizes), ranges(graph.starts[proposals.group], sizes)
    lacks = ~(proposals.nodes[candidate] == node[:, None]).any(1)
    return candidate[lacks], node[lacks]


def _measures(
    proposals: Proposals, phrases: list[str], dropped: tuple[np.ndarray, ...], context: Context
) -> list:
    graph, nodes, logits, size = proposals.graph, proposals.nodes, proposals.word_logits, len(phrases)
    real, linked = nodes >= 0, (nodes >= 0) & (np.roll(nodes, -1, 1) >= 0)
    lengths, links = real.sum(1), np.maximum(linked.sum(1), 1)
    in_set = (logits[nodes] * real).sum(1) - np.bincount(graph.group, np.logaddexp(0, logits))[
        proposals.group
    ]
    whole = np.clip(in_set - proposals.tour_costs, -30, 0)
    common = np.array([*map(context.speller.commonness, graph.words)])[graph.word]
    content = np.array([word not in STOP_WORDS for word in graph.words])[graph.word]
    untitled = graph.count(graph.found.in_title) == 0
    in_query, in_title, _, title_pairs, query_pairs = np.moveaxis(proposals.pair_levels % PAIR_LEVELS, -1, 0)
    candidate, node = dropped
    chances = expit(logits)
    shared = (graph.count(graph.found.gap >= 0) - 1).clip(0, 3) * content  # words that the texts agree on
    anchors = np.where(real, graph.anchor[nodes], WORDS)
    lost = content[node] & ~(anchors[candidate] == graph.anchor[node, None]).any(1)  # and not respelt
    rising = np.sort(anchors, 1)
    last = nodes[np.arange(size), lengths - 1]
    last_hashes = graph.hashed[last]
    return [
        whole / 4,
        (whole - np.maximum.reduceat(whole, proposals.starts[:-1])[proposals.group]) / 4,
        np.exp(whole) * 2,
        np.minimum(proposals.tour_costs, 8) / 2,
        np.where(real, logits[nodes], 8).min(1).clip(-8, 8) / 4,
        *proposals.sources.T,
        lengths / 4,
        8 * (chances[nodes] * real).sum(1) / (lengths + np.bincount(graph.group, chances)[proposals.group])
        - 3,
        2 * (shared[nodes] * real).sum(1) / (np.bincount(graph.group, shared)[proposals.group] + 1),
        graph.corpus.headlines[graph.groups][proposals.group],
        np.bincount(candidate, lost, size),
        ((rising[:, 1:] == rising[:, :-1]) & (rising[:, 1:] < WORDS)).sum(1),  # two spellings of one word
        (real & (anchors == WORDS) & content[nodes]).sum(1),
        context.counts[mix(last_hashes, ENDS_QUERY)] / (context.counts[mix(last_hashes, IN_QUERY)] + 1),
        np.isin(graph.found.tag[graph.first[last]], [TAGS.index("NOUN"), TAGS.index("PROPN")]),
        (real & ~graph.in_lead[nodes]).sum(1),
        (real & ~content[nodes]).sum(1),
        (real & untitled[nodes]).sum(1) / 2,
        np.where(real, common[nodes], 8).min(1) / 3,
        np.bincount(candidate, minlength=size) / 2,
        np.bincount(candidate, content[node], size) / 2,
        np.bincount(candidate, content[node] & ~untitled[node], size),
        np.bincount(candidate, common[node] < 2.5, size),
        (linked & (in_query > 1)).sum(1),
        (linked & (in_title > 1)).sum(1) / 2,
        (linked & (in_query > 1) & (in_title > 1)).sum(1),
        (linked * title_pairs).sum(1) / links / 4,
        np.where(linked, title_pairs, 8).min(1) / 4,
        (linked * query_pairs).sum(1) / links / 3,
        np.log1p(context.counts[mix(hashes(phrases), SEARCHED)]).clip(max=3),
        *np.exp(log_softmax(proposals.kind_logits, 1))[proposals.group].T,
    ]


def _bags(owners: int, *clues: tuple[np.ndarray, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of owners and hashes, one pair for each sort of clue, as `nn.EmbeddingBag` takes them."""
    owner = np.concatenate([owner for owner, _ in clues])
    keys = np.concatenate([mix(keys, sort) for sort, (_, keys) in enumerate(clues)]).astype(np.int64)
    order = np.argsort(owner, kind="stable")
    return keys[order], np.searchsorted(owner[order], np.arange(owners))


def _clues(
    proposals: Proposals, around: np.ndarray, dropped: tuple[np.ndarray, ...]
) -> tuple[np.ndarray, ...]:
    graph, nodes, each = proposals.graph, proposals.nodes, np.arange(len(proposals.nodes))
    hashed, tags = graph.hashed, graph.found.tag[graph.first].astype(np.uint32)
    first, last = nodes[:, 0], nodes[each, (nodes >= 0).sum(1) - 1]
    owner, position = np.nonzero(nodes >= 0)
    node, following = nodes[owner, position], nodes[owner, position + 1]
    added, linked = ~graph.in_lead[node], following >= 0
    return _bags(
        len(each),
        *(
            (each, column)
            for column in (*around.T, hashed[first], hashed[last], mix(tags[first], tags[last]))
        ),
        (dropped[0], hashed[dropped[1]]),
        (dropped[0], tags[dropped[1]]),
        (owner[added], hashed[node[added]]),
        (owner[added], tags[node[added]]),
        (owner[~added], hashed[node[~added]]),
        (owner[linked], mix(hashed[node], hashed[following])[linked]),
        (owner[linked], mix(tags[node], tags[following])[linked]),
    )


def _query_clues(proposals: Proposals) -> tuple[np.ndarray, np.ndarray]:
    graph, each = proposals.graph, np.arange(len(proposals.graph.groups))
    group, hashed, queries = graph.group, graph.hashed, graph.lead_texts
    pairs = [
        (n, query[at : at + 2])
        for n, query in enumerate(queries)
        if not query.isascii()
        for at in range(len(query))
    ]
    owner = np.array([n for n, _ in pairs], np.int64)
    titled = (
        ~graph.in_lead & ~np.array([*map(str.isascii, queries)])[group]
    )  # sites' names tell much in Chinese
    return _bags(
        len(each),
        (group[graph.in_lead], hashed[graph.in_lead]),
        (group[titled], hashed[titled]),
        (owner, hashes(pair for _, pair in pairs)),
        (owner, hashes(pair[0] for _, pair in pairs)),
        *(
            (each, hashes(query[end] for query in queries))
            for end in (np.s_[:1], np.s_[:4], np.s_[-1:], np.s_[-2:])
        ),
    )


def gather_evidence(proposals: Proposals, context: Context) -> Evidence:
    phrases = [squeeze("".join(words)) for words in proposals.words]
    in_texts, around = _in_texts(proposals, phrases, context)
    dropped = _dropped(proposals)
    measures = np.column_stack([*_measures(proposals, phrases, dropped, context), in_texts]).astype(
        np.float32
    )
    arrays = (
        proposals.group,
        places(proposals.group),
        measures,
        *_clues(proposals, around, dropped),
        *_query_clues(proposals),
        log_softmax(proposals.kind_logits, 1),
    )
    return Evidence(*map(torch.as_tensor, arrays))
