"""The concept-topic model (Chemudugunta et al., 2008): a concept is a topic that may emit only its own words.

The paper's concepts came with word lists, or with web pages filed under them. Here a document is filed under
every concept at or above an entity that it mentions, and a concept's words are those that mark its documents.
"""

import numpy as np
from scipy import sparse
from scipy.special import rel_entr

from giant.learning.sparse import indicator
from giant.topics.chain import Story
from giant.topics.corpus import Corpus
from giant.topics.knowledge import Knowledge

LIFT = 4.0  # how much commoner a concept's word is in its documents than in the others
EVIDENCE = 3.3  # nats: the likelihood ratio test at 1%
FEWEST_WORDS = 5
BROADEST = 1.5  # times a topic's even share of the documents; a broader concept holds several topics
CANDIDATES = 1500
SAMPLE = 30_000  # documents


def marking_words(filed: sparse.csr_matrix, holders: sparse.csr_matrix) -> np.ndarray:
    """Concepts x words: the evidence, in nats, that a word marks a concept's documents; else 0."""
    size, inside = filed.shape[1], filed.getnnz(axis=1)[:, None].astype(np.float32)
    overall = holders.getnnz(axis=0).astype(np.float32)
    both = (filed @ holders).toarray()
    within, without = both / inside, (overall - both) / np.maximum(size - inside, 1)

    def surprise(share: np.ndarray) -> np.ndarray:
        return rel_entr(share, overall / size) + rel_entr(1 - share, 1 - overall / size)

    evidence = inside * surprise(within) + (size - inside) * surprise(without)
    return np.where((within >= LIFT * without) & (evidence >= EVIDENCE) & (both > 1), evidence, 0)


def choose_concepts(
    corpus: Corpus, knowledge: Knowledge, topics: int, count: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Up to `count` concepts, and their words as a mask. Each adds the most evidence to those before it."""
    sample = random.permutation(len(corpus))[:SAMPLE]
    mentioned = indicator(*knowledge.mentions, (len(corpus), len(knowledge.entities)))[sample]
    filed = (knowledge.covers @ mentioned.T).sign().astype(np.float32).tocsr()
    # Of concepts with the same documents, the narrowest comes first and so is chosen.
    depths = np.bincount(
        knowledge.hierarchy.ancestors(np.arange(filed.shape[0]))[0], minlength=filed.shape[0]
    )
    sizes = filed.getnnz(axis=1)
    candidates = np.lexsort((-depths, -sizes))
    candidates = candidates[((sizes > 0) & (sizes <= BROADEST * len(sample) / topics))[candidates]][
        :CANDIDATES
    ]
    holders = corpus.counts.tocsr()[sample].sign()
    blocks = np.array_split(candidates, 1 + len(candidates) // 100)
    evidence = sparse.vstack(
        [sparse.csr_matrix(marking_words(filed[rows], holders)) for rows in blocks], "csr"
    )
    chosen, explained = list[int](), np.zeros(len(corpus.words))
    while len(chosen) < count:
        extra = evidence.copy()
        extra.data = np.maximum(extra.data - explained[extra.indices], 0)
        gains = extra.sum(axis=1).A1 * (evidence.getnnz(axis=1) >= FEWEST_WORDS)
        if gains.max(initial=0) <= 0:
            break
        chosen.append(gains.argmax())
        explained = np.maximum(explained, evidence[chosen[-1]].toarray().ravel())
    return candidates[chosen], evidence[chosen].toarray() > 0


def concept_story(topics: int, words: np.ndarray) -> Story:
    """A topic for each row of `words`, and then free ones."""
    free = np.ones((topics - len(words), words.shape[1]), bool)
    return Story(topics, allowed=np.vstack([words, free]).T)
