"""More to learn from the same labels: queries as other searchers might have typed them."""

import random
import re
import string

import pandas as pd

VARIANT_SHARE = 0.15
SEARCHED_LENGTH = 13  # words or Chinese characters: an event is seldom searched by a longer name
_NEAR_KEYS = ("qwertyuiop", "asdfghjkl", "zxcvbnm", "aeiou", "sck", "iy")
_QUESTIONS = (  # a Chinese concept, and how it is asked for: 的 gives way to a question word
    (re.compile("([^的]{2,})的(原因|病因)"), ("{}是什么{}", "{}是啥{}", "{}是什么{}引起的", "{}什么{}")),
    (
        re.compile("([^的]{2,})的(危害|症状|作用|功效|好处|坏处|区别|影响|表现|特点|要求|用途)"),
        ("{}有什么{}", "{}有啥{}", "{}有哪些{}", "{}会有什么{}", "{}都有什么{}吗"),
    ),
    (
        re.compile("([^的]{2,}[吃喝用擦涂穿戴送买养])的([^的]{1,3})"),
        ("{}什么{}好", "{}什么{}最好", "{}什么{}比较好", "{}啥{}效果好", "{}什么{}好得快"),
    ),
)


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


def _retyped(phrase: str, chance: random.Random) -> str:
    """A short English concept with a typo or in another order, a Chinese one as a question; else nothing."""
    if phrase.isascii():
        return _mistyped(phrase, chance) if len(phrase.split()) <= 6 else ""
    for shape, questions in _QUESTIONS:
        if match := shape.fullmatch(phrase):
            return chance.choice(questions).format(*match.groups())
    return ""


def drills(labels: pd.DataFrame) -> pd.DataFrame:
    """Concepts asked for in other words; and events, searched by name."""
    chance, searched = random.Random(0), labels.queries.map(len) > 0
    concepts, events = (
        labels[searched & (labels.kind == "concept")],
        labels[~searched & (labels.kind == "event")],
    )
    retyped = [_retyped(phrase, chance) for phrase in concepts.phrase]
    concepts = concepts.assign(queries=[[query] for query in retyped]).loc[[*map(bool, retyped)]]
    events = events.assign(queries=[[phrase] for phrase in events.phrase])
    short = [len(re.findall("[a-z0-9]+|[^ -~]", phrase)) <= SEARCHED_LENGTH for phrase in events.phrase]
    return pd.concat([concepts, events.loc[[brief or n % 3 == 0 for n, brief in enumerate(short)]]])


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
