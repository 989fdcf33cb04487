"""Every word of every text in a batch of groups, as flat arrays."""

from collections import defaultdict
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from giant.learning.arrays import ranges
from giant.phrases.corpus import Corpus
from giant.phrases.groups import QUERIES, TITLES
from giant.phrases.spelling import Speller
from giant.text.normalize import is_chinese
from giant.text.stopwords import ASKING_WORDS

WORDS = 32  # of a text; with this a group's graph has under 256 nodes

# A text's role, in the order in which texts join the graph.
LEAD, RESPELT, TITLE, PARTICLE = 0, QUERIES, QUERIES + 1, QUERIES + 1 + TITLES
_ROLES = np.array([*range(QUERIES), *range(TITLE, PARTICLE)])


@dataclass(frozen=True)
class Occurrences:
    """Sorted by group, role and position."""

    group: np.ndarray
    role: np.ndarray
    word: np.ndarray  # a place in the batch's words
    position: np.ndarray  # in the text; in a respelt query, that of the word it stands for
    gap: np.ndarray  # a place in the corpus's separators, or -1 for an added word
    tag: np.ndarray
    relation: np.ndarray
    head: np.ndarray  # how many places on its head is; 0 for none
    gain: np.ndarray  # in a respelt query, how much likelier the word is than the one typed

    @cached_property
    def in_title(self) -> np.ndarray:
        return (self.role >= TITLE) & (self.role < PARTICLE)

    @cached_property
    def text(self) -> np.ndarray:
        return self.group * (PARTICLE + 1) + self.role


@dataclass(frozen=True)
class Spellings:
    """Pairs of a main query's word that no title has, and a title's word that resembles it."""

    group: np.ndarray
    position: np.ndarray
    other: np.ndarray  # a place in the batch's words
    likeness: np.ndarray


def gather(corpus: Corpus, groups: np.ndarray) -> tuple[list[str], Occurrences]:
    tokens, syntax = corpus.tokens, corpus.syntax
    texts = corpus.members[groups].ravel()
    lengths = np.minimum(tokens.lengths[texts], WORDS)
    token = ranges(tokens.offsets[texts], lengths)
    group, column = np.divmod(np.repeat(np.arange(len(texts)), lengths), len(_ROLES))
    distinct, word = np.unique(tokens.words[token], return_inverse=True)
    position, head = ranges(np.zeros_like(lengths), lengths), syntax.heads[token]
    step = np.where((head >= 0) & (head < WORDS), head - position, 0)
    found = Occurrences(
        group,
        _ROLES[column],
        word,
        position,
        tokens.gaps[token],
        syntax.tags[token],
        syntax.relations[token],
        step,
        np.zeros_like(step),
    )
    return [tokens.vocabulary[number] for number in distinct.tolist()], found


def near_spellings(words: list[str], found: Occurrences) -> Spellings:
    keys = found.group * len(words) + found.word
    titled = np.unique(keys[found.in_title])
    title_group, title_word = np.divmod(titled, max(len(words), 1))
    lone = np.flatnonzero((found.role == LEAD) & ~np.isin(keys, titled))
    starts, ends = (np.searchsorted(title_group, found.group[lone], side) for side in ("left", "right"))
    token, other = np.repeat(lone, ends - starts), title_word[ranges(starts, ends - starts)]
    spelt = np.array(words, object)
    ours, theirs = spelt[found.word[token]], spelt[other]
    likeness = process.cpdist(ours, theirs, scorer=OSA.normalized_similarity, score_cutoff=0.3)
    latin = np.fromiter(map(str.isascii, words), bool, len(words))[other]
    near = likeness >= np.where(latin, 0.6, 0.5)
    for pair in np.flatnonzero((likeness > 0) & ~near).tolist():  # half-typed and run-together words
        short, long = sorted((ours[pair], theirs[pair]), key=len)
        near[pair] = len(short) >= 3 and (long.startswith(short) or long.endswith(short))
    return Spellings(found.group[token[near]], found.position[token[near]], other[near], likeness[near])


def _respelt_queries(
    words: list[str], found: Occurrences, spellings: Spellings, speller: Speller
) -> dict[int, list[tuple[int, str, float]]]:
    """For each group whose main query seems misspelt: the words as meant, with old position and gain."""
    near: dict[int, dict[int, list[str]]] = defaultdict(dict)
    for group, place, other in zip(
        *(a.tolist() for a in (spellings.group, spellings.position, spellings.other)), strict=True
    ):
        if words[other].isascii():
            near[group].setdefault(place, []).append(words[other])
    leads = np.flatnonzero(found.role == LEAD)
    for group, place, word in zip(
        *(a[leads].tolist() for a in (found.group, found.position, found.word)), strict=True
    ):
        if speller.doubts(words[word]):
            near[group].setdefault(place, [])
    spelt = np.array(words, object)[found.word].tolist()
    starts = np.searchsorted(
        found.text, np.add.outer(np.array(list(near), int) * (PARTICLE + 1), [0, 1, TITLE, PARTICLE])
    )
    respelt = {}
    for (group, doubted), (start, end, title_start, title_end) in zip(
        near.items(), starts.tolist(), strict=True
    ):
        query = spelt[start:end]
        meant = speller.respell(query, doubted, set(spelt[title_start:title_end]))
        if [some for _, some in meant] != [(word,) for word in query]:
            respelt[group] = [
                (place, word, gain) for place, (gain, some) in enumerate(meant) for word in some
            ][:WORDS]
    return respelt


def with_suggestions(
    words: list[str], found: Occurrences, spellings: Spellings, speller: Speller
) -> tuple[list[str], Occurrences]:
    """Add words that a phrase may need and no text has: respelt queries, 的, and "that" for a question."""
    numbers = dict(zip(words, range(len(words)), strict=True))
    rows = [
        (group, RESPELT, numbers.setdefault(word, len(numbers)), place, 1 + 2 * gain)
        for group, meant in _respelt_queries(words, found, spellings, speller).items()
        for place, word, gain in meant
    ]
    for particle, needs in (("的", is_chinese), ("that", ASKING_WORDS.__contains__)):
        needed = np.fromiter(
            (needs(w) and w.isascii() == particle.isascii() for w in words), bool, len(words)
        )
        for group in np.unique(found.group[needed[found.word] & (found.role == LEAD)]).tolist():
            rows.append((group, PARTICLE, numbers.setdefault(particle, len(numbers)), 0, 0))
    group, role, word, position, gain = np.array(rows).astype(np.int64).reshape(-1, 5).T
    blank = np.zeros_like(group)
    added = Occurrences(group, role, word, position, blank - 1, blank, blank, blank, gain)
    order = np.argsort(np.concatenate([found.text, added.text]), kind="stable")
    both = {
        f.name: np.concatenate([getattr(found, f.name), getattr(added, f.name)])[order] for f in fields(found)
    }
    return list(numbers), replace(found, **both)
