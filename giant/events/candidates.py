"""Which pairs of articles are worth the matcher's time: reprints, an inverted index, keyword communities."""

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from giant.events.terms import Terms
from giant.learning.arrays import ranks
from giant.learning.sparse import heaviest, indicator, row_products, unit_rows

REPRINT_COSINE = 0.9
REPRINT_HOURS = 20  # under a day, since a daily bulletin may repeat nearly every word
BANDS, HASHES = 4, 3

INDEXED_TERMS = 24
POSTINGS = 256
SHORTLIST = 40
NEIGHBOURS = 16
OUTSIDERS = 8  # of the nearest neighbours, so many need not be in the article's keyword community

KEYWORDS = 8
TOGETHER, CONDITIONAL = 3, 0.15


def find_originals(terms: Terms) -> np.ndarray:
    """For each article, the first of its reprints. MinHash proposes them, and shared wording decides."""
    wording = terms.word_pairs()
    filled = np.flatnonzero(wording.getnnz(axis=1))
    links = [np.empty((0, 2), int)]
    for band in np.random.default_rng(0).integers(1 << 62, size=(BANDS, HASHES)) | 1:
        least = [np.minimum.reduceat(wording.indices * np.int64(f), wording.indptr[filled]) for f in band]
        order = np.lexsort((terms.hours[filled], *least))
        same = (np.diff(np.array(least)[:, order]) == 0).all(axis=0)
        links.append(np.column_stack([filled[order[:-1]], filled[order[1:]]])[same])
    pairs = np.concatenate(links)
    apart = terms.gaps(pairs) > REPRINT_HOURS
    pairs = pairs[~apart & (row_products(wording, wording, pairs) >= REPRINT_COSINE)]
    groups = connected_components(indicator(pairs[:, 0], pairs[:, 1], (len(terms),) * 2), directed=False)[1]
    return np.unique(groups, return_index=True)[1][groups]


def _index(vectors: sparse.csr_matrix, hours: np.ndarray) -> sparse.csr_matrix:
    """Articles x posting lists. A long list is cut by time, twice and staggered, which bounds the work."""
    cells = heaviest(vectors, INDEXED_TERMS).tocoo()
    place = ranks(cells.col, -np.nan_to_num(hours)[cells.row])
    blocks = np.concatenate([2 * (place // POSTINGS), 2 * ((place + POSTINGS // 2) // POSTINGS) + 1])
    long = np.bincount(cells.col)[cells.col] > POSTINGS
    used = np.concatenate([np.ones_like(long), long])
    lists = np.unique((blocks * vectors.shape[1] + np.tile(cells.col, 2))[used], return_inverse=True)[1]
    weights = np.tile(cells.data / np.sqrt(1 + long), 2)[used]
    return sparse.csr_matrix((weights, (np.tile(cells.row, 2)[used], lists)), (len(hours), len(lists)))


def nearest(terms: Terms, among: np.ndarray, first_new: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a new article and a neighbour, both of `among`; and the neighbour's rank."""
    index = _index(terms.vectors[among], terms.hours[among])
    postings, asking = index.T.tocsr(), np.flatnonzero(among >= first_new)
    found = []
    for rows in np.array_split(asking, 1 + len(asking) // 1024):
        cells = heaviest(index[rows] @ postings, SHORTLIST).tocoo()
        found.append(among[np.column_stack([rows[cells.row], cells.col])])
    pairs = np.concatenate(found)
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    places = ranks(pairs[:, 0], row_products(terms.vectors, terms.vectors, pairs))
    return pairs[places < NEIGHBOURS], places[places < NEIGHBOURS]


def keyword_communities(vectors: sparse.csr_matrix) -> np.ndarray:
    """Each article's nearest community of the keyword graph, or -1 if it has a keyword in none."""
    keywords = heaviest(vectors, KEYWORDS).sign()
    together, holders = sparse.triu(keywords.T @ keywords, 1).tocoo(), keywords.getnnz(axis=0)
    chance = together.data / np.maximum(holders[together.row], holders[together.col])
    joined = (together.data >= TOGETHER) & (chance > CONDITIONAL)
    if not joined.any():
        return np.full(vectors.shape[0], -1)
    graph = nx.Graph(np.column_stack([together.row, together.col])[joined].tolist())
    communities = nx.community.louvain_communities(graph, seed=0)
    place, term = np.array([(place, term) for place, terms in enumerate(communities) for term in terms]).T
    fit = heaviest(vectors @ unit_rows(indicator(place, term, (len(communities), vectors.shape[1]))).T, 1)
    best = np.full(vectors.shape[0], -1)
    best[fit.getnnz(axis=1) > 0] = fit.indices
    return best


def candidate_pairs(terms: Terms, among: np.ndarray, first_new: int = 0) -> np.ndarray:
    """Distinct pairs (a < b) of the articles `among`, at least one of each from `first_new` on."""
    pairs, places = nearest(terms, among, first_new)
    community = np.full(len(terms), -1)
    community[among] = keyword_communities(terms.vectors[among])
    kept = (places < OUTSIDERS) | (community[pairs[:, 0]] == community[pairs[:, 1]])
    return np.unique(np.sort(pairs[kept]), axis=0)
