"""Finding a log's own patterns: known patterns yield concepts, and concepts yield new patterns."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from giant.phrases.counts import squeeze
from giant.phrases.patterns import Patterns
from giant.text.normalize import normalize
from giant.text.words import join_words, split_words

ROUNDS = 2
AFFIX_WORDS = 3
MIN_KNOWN = 3  # a pattern must find this many known concepts
MIN_KNOWN_SHARE = 0.2  # and not drown them in unknown ones
MAX_ECHO = 0.2  # titles repeat a restriction ("white X") but seldom a mere way of asking ("X on sale")


def _cuts(words: list[str]) -> Iterator[tuple[str, str, list[str]]]:
    """Each way to read a query as a pattern: the pattern, what X stands for, and the pattern's words."""
    for size in range(1, min(AFFIX_WORDS, len(words) - 1) + 1):
        yield join_words([*words[:size], "X"]), "".join(words[size:]), words[:size]
        yield join_words(["X", *words[-size:]]), "".join(words[:-size]), words[-size:]


def bootstrap(groups: pd.DataFrame, patterns: Patterns) -> Patterns:
    """The patterns, and those that the groups' queries and titles bear out."""
    searches = [
        (normalize(queries[0]), squeeze(normalize(" ".join(titles))))
        for queries, titles in zip(groups.queries, groups.titles, strict=True)
        if queries and titles
    ]
    titled = {
        word for titles in groups.titles for title in titles for word in split_words(normalize(title))[:4]
    }
    for _ in range(ROUNDS):
        cores = [
            ("".join(split_words(core := patterns.strip(query))), split_words(core)) for query, _ in searches
        ]
        # A concept is known when a pattern gave it, or when it was searched bare and its titles say it.
        known = {
            core
            for (core, words), (query, titles) in zip(cores, searches, strict=True)
            if len(words) < len(split_words(query)) or core in titles
        }
        finds: dict[str, dict[str, bool]] = defaultdict(
            dict
        )  # for each concept, whether the titles echo the affix
        for (_, words), (_, titles) in zip(cores, searches, strict=True):
            for pattern, concept, affix in _cuts(words):
                if "".join(affix).isalpha() and not (len(affix) == 1 and affix[0] in titled):
                    finds[pattern][concept] = any(word in titles for word in affix if len(word) > 1)
        new = [
            pattern
            for pattern, concepts in finds.items()
            if len(concepts) > len(concepts.keys() & known) >= max(MIN_KNOWN, MIN_KNOWN_SHARE * len(concepts))
            and sum(concepts.values()) <= MAX_ECHO * len(concepts)
        ]
        patterns = Patterns([*patterns.patterns, *sorted(new)])
    return patterns
