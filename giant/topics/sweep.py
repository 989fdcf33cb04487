"""The Gibbs loop of every model: a token's weight for a topic is document factor x emission."""

import numpy as np

from giant.topics.compiling import compiled

LANES = 32  # rows are padded to a multiple of this, so that a whole row is summed in vector registers
ONE, ZERO, HALF = np.float32(1), np.float32(0), np.float32(0.5)
_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)


@compiled
def _factor(count: np.float32, followers: np.float32, alpha: np.float32) -> np.float32:
    """The document's pull towards a topic. Mentions that follow its words gain from one more of them."""
    if followers == 0:
        return count + alpha
    return (count + alpha) * ((count + ONE) / count) ** followers


@compiled
def sweep(
    items: np.ndarray,  # each token's row in `emission`
    topics: np.ndarray,  # each token's topic
    bounds: np.ndarray,  # document d has words from bounds[2d], mentions from bounds[2d + 1]
    low: int,  # only items from `low` and below `high` are drawn
    high: int,
    counts: np.ndarray,  # documents x topics: tokens drawn from the document's mixture
    alpha: np.ndarray,
    emission: np.ndarray,  # items x topics
    beta: np.float32,  # the words' rows are count + beta and follow the tokens; with 0, they are fixed
    totals: np.ndarray,  # of each topic's column in the words' rows
    following: bool,  # whether a mention takes the topic of one of its document's words
    seeds: np.ndarray,  # one a document
) -> None:
    """Draw the tokens' topics once, in place."""
    width = np.uint64(emission.shape[1])  # unsigned indices spare the checks for negative ones
    pull, followers = np.zeros(width, np.float32), np.zeros(width, np.float32)
    state = np.uint64(0)
    for part in range(len(bounds) - 1):
        first, stop, document = bounds[part], bounds[part + 1], np.uint64(part // 2)
        words = part % 2 == 0
        if words:
            state = seeds[document]
        while first < stop and items[first] < low:  # a document's items are sorted
            first += 1
        if first == stop or items[first] >= high:
            continue
        live, follows = beta > 0 and words, following and not words
        if following:
            followers[:] = 0
            for token in range(stop, bounds[part + 2] if words else stop):
                followers[topics[token]] += ONE
        for k in range(width):
            pull[k] = counts[document, k] if follows else _factor(counts[document, k], followers[k], alpha[k])
            if live:
                pull[k] /= np.float32(totals[k])

        for token in range(np.uint64(first), np.uint64(stop)):
            item, old = items[token], topics[token]
            if item >= high:
                break
            # Most tokens stay where they are, so nothing is written until this one is known to move.
            left = counts[document, old] - ONE
            if left == 0 and followers[old] > 0:
                continue  # the last word that the topic's mentions can follow
            old_pull = pull[old] if follows else _factor(left, followers[old], alpha[old])
            old_emission = emission[item, old]
            if live:
                old_pull /= np.float32(totals[old] - 1)
                old_emission = np.floor(old_emission - beta - HALF) + beta  # no rounding drift
            others = ZERO
            for k in range(width):
                others += pull[k] * emission[item, k]
            others -= pull[old] * emission[item, old]
            state = state * _MULTIPLIER + _INCREMENT
            chance = np.float32(np.int64(state >> np.uint64(40))) * np.float32(2.0**-24)
            rest = chance * (others + old_pull * old_emission)
            if rest >= others:
                continue

            kept, pull[old] = pull[old], ZERO
            new = np.uint64(0)
            while new < width:
                rest -= pull[new] * emission[item, new]
                if rest < 0:
                    break
                new += np.uint64(1)
            pull[old] = kept
            if new == width:
                continue  # rounding left a crumb
            topics[token] = new
            if follows:
                continue
            counts[document, old] = left
            counts[document, new] += ONE
            new_pull = _factor(counts[document, new], followers[new], alpha[new])
            if live:
                emission[item, old] = old_emission
                emission[item, new] = np.floor(emission[item, new] - beta + HALF) + ONE + beta
                totals[old] -= 1
                totals[new] += 1
                new_pull /= np.float32(totals[new])
            pull[old], pull[new] = old_pull, new_pull
