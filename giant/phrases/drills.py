"""More to learn from the same labels: queries as other searchers might have typed them."""

import random
import string

import pandas as pd

VARIANT_SHARE = 0.15
_NEAR_KEYS = ("qwertyuiop", "asdfghjkl", "zxcvbnm", "aeiou", "sck", "iy")


def _typo(word: str, chance: random.Random) -> str:
    at = chance.randrange(1, len(word))
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    near = [keys[n] for keys in _NEAR_KEYS for n in range(len(keys)) if letter in keys[max(n - 1, 0) : n + 2]]
    other = chance.choice(near or string.ascii_lowercase)
    slips = [tail, tail, other + tail, other + tail, letter + other + tail, tail[:1] + letter + tail[1:]]
    return head + chance.choice(slips)


def _mistyped(phrase: str, chance: random.Random) -> str:
    words = phrase.split()
    if len(words) > 1 and chance.random() < 0.5:  # searchers put the thing first, and add to it
        cut = chance.randrange(1, len(words))
        start = chance.randrange(cut) if chance.random() < 0.4 else 0
        words = words[:start] + words[cut:] + words[start:cut]
    long = [n for n, word in enumerate(words) if len(word) > 3 and word.isalpha()]
    if long and chance.random() < 0.5:
        at = chance.choice(long)
        if at and chance.random() < 0.15:
            words[at - 1 : at + 1] = [words[at - 1] + words[at]]
        else:
            words[at] = _typo(words[at], chance)
    return " ".join(words)


def drills(labels: pd.DataFrame) -> pd.DataFrame:
    """The short English concepts asked for with a typo or in another order; and events, searched by name."""
    chance = random.Random(0)
    fitting = [
        kind == "concept" and phrase.isascii() and len(phrase.split()) <= 6 and bool(queries)
        for kind, phrase, queries in zip(labels.kind, labels.phrase, labels.queries, strict=True)
    ]
    chosen = labels[fitting]
    mistyped = chosen.assign(queries=[[_mistyped(phrase, chance)] for phrase in chosen.phrase])
    events = labels[(labels.kind == "event") & (labels.queries.map(len) == 0)]
    return pd.concat([mistyped, events.assign(queries=[[phrase] for phrase in events.phrase])[::3]])


def with_variants(labels: pd.DataFrame) -> pd.DataFrame:
    """Labelled groups have one query, and a log's often have more: give some a variant or two."""
    chance = random.Random(0)

    def varied(queries: list[str], phrase: str) -> list[str]:
        if len(queries) != 1 or len(query := queries[0]) < 4 or chance.random() > VARIANT_SHARE:
            return queries
        plural = query + ("s" if query.isascii() else "大全")
        variants = [_typo(query, chance), _mistyped(query, chance), plural, phrase or query]
        return [query, *chance.sample(variants, chance.randint(1, 2))]

    return labels.assign(queries=[*map(varied, labels.queries, labels.phrase)])
