"""Brands, which a catalogue puts first in its titles."""

import numpy as np

from giant.clicks.graph import matrix, values_at
from giant.clicks.log import ClickLog, once_per_log
from giant.taxonomy.usage import usage_of

MIN_OPENING_SHARE = 0.6  # of the titles that hold a brand, those that start with it
MIN_UNASKED_SHARE = 0.1  # and of those, the ones reached by a query that did not name it
MIN_BRANDED_SHARE = 0.3  # of the titles of a log that is a catalogue


@once_per_log
def brand_stems(log: ClickLog) -> np.ndarray:
    """For each stem, whether it starts a brand: it opens titles, also when the query did not ask for it.

    Web pages open with whatever was searched, which the second condition tells apart.
    """
    usage = usage_of(log)
    tokens, size = usage.tokens, len(usage.counts) + 1
    opening = usage.in_title & (tokens.positions == 0) & (tokens.lengths[tokens.texts] > 1)
    opener = np.full(usage.titles, -1)
    opener[tokens.texts[opening]] = usage.stems[opening]
    in_query = ~usage.in_title
    asked = matrix(tokens.texts[in_query] - usage.titles, usage.stems[in_query], 1, (len(log.queries), size))
    clicked = opener[log.clicks["document"].to_numpy(int)] % size
    unasked = np.bincount(clicked, values_at(asked, log.clicks["query"].to_numpy(int), clicked) == 0, size)
    opens = usage.tally(opening)
    return (
        (opens >= 2)
        & (opens >= MIN_OPENING_SHARE * usage.tally(usage.in_title))
        & (unasked >= np.maximum(2, MIN_UNASKED_SHARE * np.bincount(clicked, minlength=size)))
    )


def is_catalogue(log: ClickLog) -> bool:
    """Whether the titles are products' names, many of them opening with a brand."""
    usage = usage_of(log)
    openings = usage.tally(usage.in_title & (usage.tokens.positions == 0))
    return openings[brand_stems(log)].sum() >= MIN_BRANDED_SHARE * usage.titles


def goes_beyond_brand(first: np.ndarray, before: np.ndarray, stems: np.ndarray, log: ClickLog) -> np.ndarray:
    """Whether each stem of a name that opens with a brand (`first`) is no part of the brand itself.

    "weber" goes on in many ways besides "genesis", but "hampton" nearly always with "bay".
    """
    usage = usage_of(log)
    together = values_at(usage.pairs, before, stems)
    return brand_stems(log)[first] & (2 * together < np.append(usage.counts, 0)[first])
