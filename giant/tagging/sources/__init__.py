"""The sources of candidate tags. Each proposes some, and then measures those of all the sources."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse

from giant.tagging.batch import Batch

Measures = dict[str, np.ndarray]


class Clues(NamedTuple):
    proposed: sparse.csr_matrix  # documents by nodes
    measure: Callable[[np.ndarray, np.ndarray], Measures]  # of (document, node) pairs; 0 is "no evidence"


class Source(Protocol):
    def __call__(self, batch: Batch) -> Clues: ...
