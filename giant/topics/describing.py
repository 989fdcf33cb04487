"""Topics as people read them: words, entities, concepts, a name and the best documents."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import rel_entr

from giant.learning.sparse import indicator
from giant.topics.coherence import TOP_WORDS, likeliest, npmi
from giant.topics.corpus import Corpus
from giant.topics.knowledge import Knowledge
from giant.topics.model import Json

WORDS, ENTITIES, CONCEPTS, DOCUMENTS = 15, 8, 5, 5
COVERED = 0.9  # of a topic's tokens, by the terms that it is said to need
_EXCERPT = 200  # characters


def terms_needed(counts: np.ndarray) -> np.ndarray:
    """For each column, how many of its largest counts hold nine tenths of it."""
    held = -np.sort(-counts, axis=0).cumsum(0)
    return (held < COVERED * held[-1]).sum(0) + (held[-1] > 0)


def describe(corpus: Corpus, counts: np.ndarray, mixtures: np.ndarray, documents: pd.DataFrame) -> list[Json]:
    """From the words' counts in each topic. An ontology has not had its say yet."""
    words, shares = np.array(corpus.words, object), counts.sum(0) / counts.sum()
    tops, terms = likeliest(counts, WORDS), terms_needed(counts).tolist()
    # Of two documents given over to a topic, the one with more to say shows it better.
    bests = likeliest(
        np.nan_to_num(mixtures) * (corpus.lengths / (corpus.lengths + 5))[:, None], 4 * DOCUMENTS
    )
    return [
        {
            "topic": topic,
            "name": ", ".join(words[top[:3]]) or "(empty)",
            "words": words[top].tolist(),
            "concepts": [],
            "coherence": round(npmi(corpus.counts, top[:TOP_WORDS]), 4),
            "share": round(float(shares[topic]), 4),
            "terms": terms[topic],
            "word_shares": (counts[top, topic] / counts[:, topic].sum()).round(4).tolist(),
            "entities": [],
            "documents": _excerpts(documents.iloc[best], mixtures[best, topic]) if len(top) else [],
        }
        for topic, (top, best) in enumerate(zip(tops, bests, strict=True))
    ]


def _excerpts(documents: pd.DataFrame, shares: np.ndarray) -> list[Json]:
    found: dict[str, Json] = {}
    for id, title, text, share in zip(
        documents["id"], documents["title"], documents["text"], shares, strict=True
    ):
        whole = " ".join((title or text)[: 2 * _EXCERPT].split())
        shown = whole if len(whole) <= _EXCERPT else whole[:_EXCERPT] + "…"
        found.setdefault(shown, {"id": id, "title": shown, "share": round(float(share), 3)})
    return list(found.values())[:DOCUMENTS]


def deal_mentions(knowledge: Knowledge, mixtures: np.ndarray) -> np.ndarray:
    """Entities x topics, for a model that emits only words: by EM, with the mixtures held fixed."""
    mentioned = indicator(*knowledge.mentions, (len(mixtures), len(knowledge.entities))).tocoo()
    blocks = np.array_split(np.arange(mentioned.nnz), 1 + mentioned.nnz // 20_000)
    counts = mentioned.T @ mixtures.astype(float)
    for _ in range(5):
        emission = counts / counts.sum(0)
        chances = [np.vecdot(mixtures[mentioned.row[b]], emission[mentioned.col[b]]) for b in blocks]
        weights = sparse.csr_matrix(
            (1 / np.concatenate(chances), (mentioned.col, mentioned.row)), mentioned.T.shape
        )
        counts = emission * (weights @ mixtures)
    return counts


def _marks(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """How much each row sets each topic apart: its part in the topic's divergence from the corpus."""
    overall = counts.sum(1, keepdims=True) / totals.sum()
    return np.where(
        counts >= np.maximum(1, 0.01 * totals), rel_entr(counts / np.maximum(totals, 1), overall), 0
    )


def unrelated_best(knowledge: Knowledge, visits: np.ndarray, totals: np.ndarray) -> list[np.ndarray]:
    """For each topic, the concepts that set it apart, none above or below an earlier one."""
    lower, upper = knowledge.hierarchy.ancestors(np.arange(len(visits)))
    above = indicator(lower, upper, (len(visits),) * 2)
    depths = above.getnnz(axis=1)[:, None]  # of concepts that hold the same mentions, the narrowest wins
    related, chosen = (above + above.T).tocsr(), []
    for best in likeliest(_marks(visits, totals) * (1 + 0.02 * depths), 20 * CONCEPTS):
        kin, kept = related[best][:, best].toarray(), list[int]()
        for place in range(len(best)):
            if len(kept) < CONCEPTS and not kin[place, kept].any():
                kept.append(place)
        chosen.append(best[kept])
    return chosen


def add_knowledge(
    topics: list[Json],
    knowledge: Knowledge,
    mentions: np.ndarray,
    visits: np.ndarray,
    concepts: list[np.ndarray],
) -> None:
    """`mentions` are entities x topics and `visits` concepts x topics; `concepts` are those to show."""
    vocabulary, totals = knowledge.names.vocabulary, mentions.sum(0)

    def listed(nodes: np.ndarray, counts: np.ndarray, total: float) -> list[Json]:
        return [
            {
                "id": vocabulary.ids[node],
                "label": vocabulary.labels[node],
                "score": round(count / max(total, 1), 4),
            }
            for node, count in zip(nodes, counts.tolist(), strict=True)
        ]

    for k, (topic, best) in enumerate(
        zip(topics, likeliest(_marks(mentions, totals), ENTITIES), strict=True)
    ):
        best = best[np.argsort(-mentions[best, k], kind="stable")]
        topic["entities"] = listed(knowledge.entities[best], mentions[best, k], float(totals[k]))
        topic["concepts"] = listed(knowledge.concepts[concepts[k]], visits[concepts[k], k], float(totals[k]))
