"""From a word to the wordings that hold it: every label, alias and query of a build's nodes.

The terms are Latin words and single Chinese characters. Wordings are numbered as they stand in the two search
texts, so names come before queries, and the most wanted nodes first.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from giant.learning.arrays import ranges
from giant.ontology.build_file import Build
from giant.ontology.hierarchy import Links
from giant.text.keys import key_pieces, singular
from giant.text.normalize import is_chinese
from giant.text.stopwords import STOP_WORDS
from giant.text.typos import letter_bits

MOST_POSTINGS = 8000  # read for one term
_TERM = "S24"
_TEXTS = ("search_names", "search_queries")


def terms_of(text: str) -> list[str]:
    """The terms of a normalised text."""
    return [
        term
        for piece in key_pieces(text)
        for term in (piece if is_chinese(piece) else [singular(piece)] * (piece not in STOP_WORDS))
    ]


def as_terms(words: Sequence[str]) -> np.ndarray:
    return np.array([word.encode() for word in words], _TERM)


def rarity(counts: Any, wordings: int) -> Any:
    return np.log1p(wordings / (counts + 1.0))


def word_parts(texts: Mapping[str, Any], title_words: Mapping[str, int]) -> dict[str, Any]:
    """The index of a build's search texts, in which each wording follows a tab."""
    import pyarrow as pa
    import pyarrow.compute as pc

    joined = b"".join(texts[name] for name in _TEXTS)
    starts = np.append(np.flatnonzero(np.frombuffer(joined, np.uint8) == 9), len(joined))
    lines = pa.LargeStringArray.from_buffers(len(starts) - 1, pa.py_buffer(starts), pa.py_buffer(joined))
    runs = pc.ascii_split_whitespace(lines)
    distinct = runs.flatten().dictionary_encode()  # each distinct run is read once
    read = pa.array(map(terms_of, distinct.dictionary.to_pylist()), pa.list_(pa.string()))
    spelt = read.flatten().dictionary_encode()
    terms, numbers = np.unique(as_terms(spelt.dictionary.to_pylist()), return_inverse=True)
    run, offsets = distinct.indices.to_numpy(), read.offsets.to_numpy()
    lengths = np.diff(offsets)[run]
    term = numbers[spelt.indices.to_numpy()][ranges(offsets[run], lengths)]
    postings = Links.of(term, np.repeat(pc.list_parent_indices(runs).to_numpy(), lengths), len(terms))
    counts = np.diff(postings.offsets)
    owners = np.repeat(np.arange(len(terms)), counts)
    is_label = np.isin(starts[:-1], np.append(0, texts["search_names_ends"])[:-1])
    in_labels = np.bincount(owners[is_label[postings.targets]], minlength=len(terms))
    return {
        "terms": terms,
        "term_offsets": postings.offsets,
        "term_wordings": postings.targets,
        "wording_starts": starts,
        "wording_weights": np.bincount(
            postings.targets, rarity(counts, len(lines))[owners], len(lines)
        ).astype(np.float32),
        **_spelling_parts(
            np.append(terms, as_terms([*title_words])), np.append(in_labels, [*title_words.values()])
        ),
    }


def _spelling_parts(words: np.ndarray, uses: np.ndarray) -> dict[str, Any]:
    """The words of plain letters that labels and titles use. Queries and aliases hold misspellings."""
    used = (uses > 0) & np.char.isalpha(words)
    spellings, numbers = np.unique(words[used], return_inverse=True)
    outlines = np.bincount(numbers, uses[used]), letter_bits(spellings), np.char.str_len(spellings)
    return {"spellings": spellings, "spelling_outlines": np.array(outlines, np.int32)}


def _place(terms: np.ndarray, word: str) -> int:
    """Where a word stands in a sorted array, or -1."""
    [term] = wanted = as_terms([word])
    place = int(terms.searchsorted(wanted)[0])
    return place if place < len(terms) and terms[place] == term else -1


class WordIndex:
    def __init__(self, build: Build) -> None:
        self._build = build
        self._terms, self._starts = build.array("terms"), build.array("wording_starts")
        self._postings = Links(build.array("term_offsets"), build.array("term_wordings"))
        self._weights = build.array("wording_weights")

    def holding(self, term: str) -> np.ndarray:
        """The wordings that hold a term, in order."""
        place = _place(self._terms, term)
        return self._postings.of_one(place) if place >= 0 else self._postings.targets[:0]

    def weight(self, term: str) -> float:
        return float(rarity(len(self.holding(term)), len(self._weights)))

    def uses(self, word: str) -> int:
        """How many labels and titles have a singular word."""
        place = _place(self._build.array("spellings"), word)
        return int(self._build.array("spelling_outlines")[0, place]) if place >= 0 else 0

    def together(self, first: str, second: str) -> bool:
        """Whether some wording holds both terms."""
        few, many = sorted((self.holding(first), self.holding(second)), key=len)
        return bool(_among(few[:MOST_POSTINGS], many).any())

    def spelt_like(self, word: str, slips: int) -> list[str]:
        """The words in use that have much the same letters: all within so many slips, and some more."""
        _, bits, lengths = self._build.array("spelling_outlines")
        differing = np.bitwise_count(bits ^ int(letter_bits(as_terms([word]))[0]))
        near = np.flatnonzero(differing <= 2 * slips)
        near = near[np.abs(lengths[near] - len(word)) <= slips]
        return [term.decode() for term in self._build.array("spellings")[near].tolist()]

    def nearest(self, terms: Sequence[str], limit: int) -> list[int]:
        """The wordings most like the terms, and the longest with no other term. Up to `limit` of each."""
        lists = [held for term in set(terms) if len(held := self.holding(term))]
        if not lists:
            return []
        weights = rarity(np.array([*map(len, lists)]), len(self._weights))
        # Sorting brings a wording's postings together; the low byte remembers each one's term.
        heads = [held[:MOST_POSTINGS].astype(np.int64) << 8 | n for n, held in enumerate(lists[:256])]
        merged = np.sort(np.concatenate(heads))
        firsts = np.flatnonzero(np.diff(merged >> 8, prepend=-1))
        wordings, shared = merged[firsts] >> 8, np.add.reduceat(weights[merged & 255], firsts)
        for held, weight in zip(lists, weights, strict=True):
            if len(held) > MOST_POSTINGS:
                hopeful = _best(shared * (wordings > held[MOST_POSTINGS - 1]), 25 * limit)
                shared[hopeful] += weight * _among(wordings[hopeful], held[MOST_POSTINGS:])
        covered = shared / self._weights[wordings]
        chosen = np.append(_best(shared * covered, limit), _best(shared * (covered > 0.999), limit))
        return sorted(set(wordings[chosen].tolist()))

    def wording(self, number: int) -> tuple[int, str, bool]:
        """Its node, its text, and whether it is a name and not a query."""
        start, end = self._starts[number : number + 2].tolist()
        names = len(self._build.blob(_TEXTS[0]))
        part, before = (_TEXTS[0], 0) if start < names else (_TEXTS[1], names)
        node = int(self._build.array(f"{part}_ends").searchsorted(start - before, "right"))
        return node, self._build.blob(part)[start - before + 1 : end - before].decode(), start < names


def _among(values: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    return ordered.take(ordered.searchsorted(values.astype(ordered.dtype)), mode="clip") == values


def _best(scores: np.ndarray, limit: int) -> np.ndarray:
    """The places of the highest scores above zero, in no order. Of equals, the earlier are taken."""
    places = np.flatnonzero(scores > 0)
    if len(places) <= limit:
        return places
    return places[np.argpartition(places * 1e-9 - scores[places], limit)[:limit]]
