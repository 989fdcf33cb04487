"""Telling a term that belongs nowhere: it is further from the taxonomy than nearly all its own nodes are."""

from collections.abc import Sequence

import numpy as np

from giant.taxonomy.placement.seed import Seed
from giant.taxonomy.placement.wording import Wording
from giant.text.encoder import Encoder

_NEIGHBOURS = 5
_SAMPLE = 1000
_UNRELATED = 0.1  # a mean cosine that is strange however scattered the nodes are


def find_strangers(
    seed: Seed, encoders: Sequence[Encoder], terms: Sequence[Wording], share: float
) -> np.ndarray:
    """The terms whose name is strange, and whose definition, if they have one, is too."""
    if not share:
        return np.zeros(len(terms), bool)
    names = _strange(seed, encoders[-1], [n.name for n in seed.wordings], [t.name for t in terms], share)
    defined = np.flatnonzero(names & [bool(term.definition) for term in terms])
    if len(defined):
        texts = [terms[row].text for row in defined.tolist()]
        names[defined] = _strange(seed, encoders[0], [node.text for node in seed.wordings], texts, share)
    return names


def _strange(seed: Seed, encoder: Encoder, nodes: list[str], terms: list[str], share: float) -> np.ndarray:
    # The encoder's own vectors: those that rank parents have lost what all the nodes have in common.
    known = encoder.encode(nodes)

    def nearness(vectors: np.ndarray, skip: int) -> np.ndarray:
        count = min(_NEIGHBOURS + skip, len(known))
        parts = [
            np.partition(-vectors[rows] @ known.T, count - 1)[:, :count]
            for rows in seed.batches(len(vectors))
        ]
        return -np.sort(np.concatenate(parts))[:, skip:].sum(axis=1) / max(count - skip, 1)

    usual = nearness(known[:: len(known) // _SAMPLE + 1], skip=1)  # a node's nearest is itself
    return nearness(encoder.encode(terms), skip=0) < max(
        np.quantile(usual, share, method="lower"), _UNRELATED
    )
