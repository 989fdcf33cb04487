"""From documents to their candidates, as both tagging and training need them."""

from collections.abc import Callable, Collection
from typing import TypeAlias

import numpy as np
import pandas as pd

from giant.tagging.batch import Batch
from giant.tagging.candidates import Candidates, describe_nodes, find_candidates, make_sources
from giant.tagging.linking import NodeLinker
from giant.tagging.matrices import matrix_of
from giant.tagging.memory import Memory
from giant.tagging.peers import Peers

# (documents, rows, nodes) -> for each pair (documents.iloc[rows[i]], nodes[i]), how well the node agrees with
# the document's topics: from 0 to 1, with 0.5 for "cannot say". Nodes are numbered as in the Vocabulary.
Agreement: TypeAlias = Callable[[pd.DataFrame, np.ndarray, np.ndarray], np.ndarray]


class Finder:
    def __init__(
        self, linker: NodeLinker, sources: Collection[str], salience: np.ndarray, memory: Memory | None
    ) -> None:
        self.linker, self.salience = linker, salience if "salience" in sources else None
        self.sources = make_sources(sources, linker.names, memory)
        self.nodes = describe_nodes(linker.names)
        self.peers = Peers(linker.names, memory if "habits" in sources else None)

    def find(self, documents: pd.DataFrame, agreement: Agreement | None = None) -> tuple[Batch, Candidates]:
        batch = Batch(documents, self.linker)
        batch.choose_keys(self.salience)
        if agreement and (keys := batch.keys.tocoo()).nnz:
            agreed = 2 * agreement(documents, keys.row, keys.col)
            batch.keys = matrix_of((keys.data * agreed).clip(0.01, 1), keys.row, keys.col, batch.shape)
        return batch, find_candidates(batch, self.sources, self.nodes)
