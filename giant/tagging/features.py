"""A document as hashed features: its words, its title's, word pairs, mentioned nodes and their parents."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from giant.learning.arrays import hashes
from giant.tagging.matrices import Entries, matrix_of
from giant.tagging.stems import parts, stem

if TYPE_CHECKING:
    from giant.tagging.batch import Batch

# A feature's key is its kind, then 32 bits of hash.
WORD, TITLE_WORD, PAIR, NODE, PARENT = range(5)


def _hashes(texts: Sequence[str]) -> np.ndarray:
    return hashes(texts).astype(np.int64)


def count_features(batch: "Batch") -> tuple[sparse.csr_matrix, np.ndarray]:
    """Documents by features, and each feature's key."""
    tokens, vocabulary = batch.tokens, batch.names.vocabulary
    stems = _hashes([*map(stem, tokens.vocabulary)])[tokens.words]
    content = np.flatnonzero(stems)
    owner, word, titled = batch.document[content], stems[content], batch.in_title[content]
    follows = np.flatnonzero(np.diff(batch.sentences[content]) == 0)
    pieces = [(row, part) for row, whole in enumerate(tokens.vocabulary) for part in parts(whole)]
    rows = np.array([row for row, _ in pieces], np.int64)
    split = matrix_of(np.ones(len(rows)), rows, np.arange(len(rows)), (len(tokens.vocabulary), len(rows)))
    said, named = Entries.of(split, tokens.words), batch.mention_counts(batch.mentions).tocoo()
    above = (named.tocsr() @ vocabulary.isa).tocoo()

    def of_nodes(nodes: np.ndarray) -> np.ndarray:
        distinct, places = np.unique(nodes, return_inverse=True)
        return _hashes(vocabulary.ids[distinct].tolist())[places]

    found = [
        (WORD, owner, word, 1),
        (WORD, batch.document[said.owners], _hashes([part for _, part in pieces])[said.columns], 0.5),
        (TITLE_WORD, owner[titled], word[titled], 2),
        (PAIR, owner[follows], (word[follows] * 1_000_003 + word[follows + 1]) % 0xFFFFFFFB, 1),
        (NODE, named.row, of_nodes(named.col), named.data),
        (PARENT, above.row, of_nodes(above.col), above.data),
    ]
    columns, keys = pd.factorize(np.concatenate([kind << 32 | codes for kind, _, codes, _ in found]))
    counts = np.concatenate([np.broadcast_to(count, len(rows)) for _, rows, _, count in found])
    return matrix_of(
        counts, np.concatenate([rows for _, rows, _, _ in found]), columns, (batch.size, len(keys))
    ), keys
