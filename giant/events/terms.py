"""Articles as bags of hashed terms, and the document frequencies that weigh them."""

import zlib

import numpy as np
import pandas as pd
from scipy import sparse

from giant.text.normalize import normalize
from giant.text.words import split_words

BUCKETS = 1 << 20


def _counts(articles: pd.DataFrame) -> sparse.csr_matrix:
    texts = (articles.title + " ") * 3 + articles.text.str[:600]
    bags = [[zlib.crc32(word.encode()) % BUCKETS for word in split_words(normalize(t))] for t in texts]
    rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags]).astype(int)
    terms = np.array([term for bag in bags for term in bag], int)
    return sparse.csr_matrix((np.ones(len(rows)), (rows, terms)), (len(bags), BUCKETS))


def count_terms(articles: pd.DataFrame) -> np.ndarray:
    """The statistics of some articles: int32 counts of one fixed length, which add up over batches.

    They are how many articles hold each hashed term, then the number of articles.
    """
    return np.append(_counts(articles).getnnz(axis=0), len(articles)).astype(np.int32)


def unit_rows(matrix: sparse.csr_matrix) -> sparse.csr_matrix:
    lengths = np.sqrt(np.asarray(matrix.multiply(matrix).sum(axis=1)).ravel())
    return sparse.csr_matrix(sparse.diags(1 / np.maximum(lengths, 1e-9)) @ matrix)


def vectors(articles: pd.DataFrame, statistics: np.ndarray) -> sparse.csr_matrix:
    counts = _counts(articles)
    counts.data = np.log1p(counts.data) * np.log((statistics[-1] + 10) / (statistics[counts.indices] + 1))
    return unit_rows(counts)
