"""Universal Dependencies treebanks as lessons for the built-in parser."""

import gzip
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from giant.text.analysis import RELATIONS, TAGS
from giant.text.normalize import is_chinese, normalize
from giant.text.trees import Arc, Tree, project
from giant.text.words import split_words

# Where Chinese GSD departs from the Chinese Treebank, which taught the teacher: 的, adverbs, noun suffixes.
_CHINESE_TAGS = {"DEC": "PART", "RB": "ADV", "SFN": "NOUN"}


@dataclass(frozen=True)
class Lesson:
    text: str  # normalised
    arcs: list[Arc]  # one for each of its words


def _starts(text: str, words: list[str]) -> Iterator[int]:
    end = 0
    for word in words:
        start = text.index(word, end)
        end = start + len(word)
        yield start


def _lesson(sentence: str) -> Lesson:
    rows = [line.split("\t") for line in sentence.splitlines() if not line.startswith("#")]
    # A line like "3-4 don't" says that two tokens are written as one.
    spans = [row[0].split("-") + row[9:] for row in rows if "-" in row[0]]
    glued = {
        n for first, last, more in spans for n in range(int(first), int(last) + ("SpaceAfter=No" in more))
    }
    rows = [row for row in rows if row[0].isdigit()]
    text, owners = "", []
    for token, row in enumerate(rows):
        form = normalize(row[1]) + ("" if "SpaceAfter=No" in row[9] or token + 1 in glued else " ")
        text += form
        owners += [token] * len(form)
    tags = [_CHINESE_TAGS.get(row[4], row[3]) if is_chinese(row[1]) else row[3] for row in rows]
    tree = Tree(tags, [int(row[6]) - 1 for row in rows], [row[7] for row in rows])
    words = split_words(text)
    places = zip(_starts(text, words), words, strict=True)
    overlaps = [sorted(set(owners[start : start + len(word)])) for start, word in places]
    return Lesson(text.strip(), project(tree, overlaps))


def read_treebank(path: Path) -> list[Lesson]:
    """The sentences of a gzipped CoNLL-U file, split into our words."""
    sentences = gzip.decompress(path.read_bytes()).decode().strip().split("\n\n")
    return [lesson for lesson in map(_lesson, sentences) if lesson.arcs]


def noun_phrases(sentence: Lesson, longest: int = 8) -> Iterator[Lesson]:
    """A sentence's noun phrases, each alone and without its first "of the": what a query looks like."""
    words = split_words(sentence.text)
    starts = list(_starts(sentence.text, words))
    below = [[word] for word in range(len(words))]
    for word in range(len(words)):
        above = word
        while (above := sentence.arcs[above][1]) >= 0:
            below[above].append(word)
    for root, members in enumerate(map(sorted, below)):
        while members[0] != root and TAGS[sentence.arcs[members[0]][0]] in ("DET", "ADP", "CONJ", "PRON"):
            del members[0]
        first, last = members[0], members[-1]
        arcs = [(tag, head - first, relation) for tag, head, relation in sentence.arcs[first : last + 1]]
        arcs[root - first] = (sentence.arcs[root][0], -1, RELATIONS.index("root"))
        text = sentence.text[starts[first] : starts[last] + len(words[last])]
        whole = len(members) == len(arcs) and sum(head < 0 for _, head, _ in arcs) == 1
        nominal = TAGS[sentence.arcs[root][0]] == "NOUN" and 2 <= len(arcs) <= longest
        if whole and nominal and split_words(text) == words[first : last + 1]:
            yield Lesson(text, arcs)
