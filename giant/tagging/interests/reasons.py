"""Interests and recommendations as they are shown, each with its reason."""

import numpy as np
from scipy import sparse

from giant.ontology.neighbours import Offered
from giant.ontology.view import Json
from giant.tagging.interests.ranking import Offer


def list_interests(
    wanted: sparse.csr_matrix,
    direct: sparse.csr_matrix,
    shares: sparse.csr_matrix,
    named: dict[int, Offered],
    top: int,
) -> list[Json]:
    """Each with the node that gave it most, if that is not itself."""
    best = np.lexsort((wanted.indices, -wanted.data))[:top]
    nodes, givers = wanted.indices[best], direct.indices
    given = shares[givers][:, nodes].toarray() * direct.data[:, None]
    sources = givers[given.argmax(axis=0)].tolist() if len(nodes) else []
    return [
        named[node]._asdict()
        | {"weight": float(f"{weight:.3g}"), "via": None if source == node else named[source].label}
        for node, weight, source in zip(nodes.tolist(), wanted.data[best], sources, strict=True)
    ]


def recommendation(offer: Offer, ids: list[str], titles: list[str], named: dict[int, Offered]) -> Json:
    interest = named.get(offer.node)
    reason = f"Interest in “{interest.label}”" if interest else "Earlier in a story that was read"
    return {
        "id": ids[offer.document],
        "title": titles[offer.document],
        "score": round(offer.score, 3),
        "reason": f"Follows “{titles[offer.follows]}”" if offer.follows >= 0 else reason,
        "interest": interest.id if interest else None,
    }
