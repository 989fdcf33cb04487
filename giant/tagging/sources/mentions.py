"""Nodes that a document names, and how salient each is."""

import numpy as np
import pandas as pd

from giant.ontology.hierarchy import pair_codes
from giant.tagging.batch import Batch
from giant.tagging.matrices import at, highest, of_best
from giant.tagging.names import ALIAS, PART, TURNED
from giant.tagging.sources import Clues, Measures
from giant.text.linker import breaks_before


def mentioned(batch: Batch) -> Clues:
    found = batch.senses
    start, end = found["start"].to_numpy(), found["end"].to_numpy()
    owner, longest = found["document"].to_numpy(), found["longest"].to_numpy()
    origin, title = batch.names.origins[found["name"].to_numpy()], batch.in_title[start]
    position, length = batch.position[start], batch.lengths[owner]
    breaks = np.append(breaks_before(batch.tokens), True)
    # What follows or precedes a name tells a thing ("a drill, ...") from a modifier ("drill bit").
    bounded = breaks | np.append(batch.stop_words, True)
    summed = {
        "count": longest,
        "inside": ~longest,
        "ends": bounded[end],
        "alone": bounded[end] & (breaks[start] | batch.stop_words[start - 1]),
    }
    most = {
        "title": title & longest,
        "title_inside": title & ~longest,
        "title_share": title * (end - start) / np.maximum(batch.tokens.lengths[2 * owner], 1),
        "title_late": title * (position + end - start) / np.maximum(batch.tokens.lengths[2 * owner], 1),
        "early": 1 - position / length,
        "first": 1 / np.sqrt(1 + position),
        "late": (position + end - start) / length,
        "words": np.log1p(end - start),
        "chance": found["chance"].to_numpy(),
        "as_given": origin <= ALIAS,
        "alias": origin == ALIAS,
        "turned": origin == TURNED,
        "part": origin == PART,
    }

    def measure(document: np.ndarray, node: np.ndarray) -> Measures:
        pair = pd.Index(pair_codes(document, node)).get_indexer(pair_codes(owner, found["node"].to_numpy()))
        counts = {name: np.log1p(np.bincount(pair, values, len(node))) for name, values in summed.items()}
        peaks = {name: highest(pair, values.astype(np.float32), len(node)) for name, values in most.items()}
        return counts | peaks | {"of_most": of_best(document, counts["count"])}

    return Clues(batch.mention_counts(found), measure)


def salient(batch: Batch) -> Clues:
    def measure(document: np.ndarray, node: np.ndarray) -> Measures:
        return {"body": np.sqrt(at(batch.salience, document, node)), "key": at(batch.keys, document, node)}

    return Clues(batch.keys, measure)
