"""Queries and titles, parsed by spaCy, as lessons for the built-in parser."""

import json
import subprocess
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from giant.text.normalize import is_chinese, normalize, unescape
from giant.text.trees import Tree, project, with_punctuation
from giant.text.words import split_words, tokenize
from pipelines.holdout import training_log
from pipelines.parser_treebanks import Lesson

# How many distinct queries and titles each log gives.
SAMPLES = {
    "en_shop": (8000, 6000),
    "en_lists": (500, 5000),
    "zh_concepts": (3500, 3500),
    "zh_web": (5000, 5500),
    "zh_medical": (2500, 2500),
    "zh_oppo": (1000, 2000),
}
SHOP = "en_shop"
LONGEST = 40
# Alone, "miter saw" is a sentence to spaCy. In this frame it is a thing.
FRAME = ["We", "sell", "the"]
_PREPOSITIONS = frozenset("at by for from in into of on per to with without".split())
_QUESTIONS = frozenset("can do does how is what when where which who why".split())


def ask_teacher(python: Path, model: str, texts: Sequence[list[str]]) -> list[Tree]:
    answer = subprocess.run(
        [python, "-m", "pipelines.parser_teacher", model],
        input="".join(json.dumps(words) + "\n" for words in texts),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
        cwd=Path(__file__).parent.parent,
    )
    return [Tree(**json.loads(line)) for line in answer.stdout.splitlines()]


def _brands(titles: pd.Series) -> set[str]:
    """A shop's titles capitalise every word, but the brand is the one that comes first."""
    texts = [words for title in titles.unique() if (words := split_words(normalize(title)))]
    everywhere = Counter(word for words in texts for word in words)
    first = Counter(words[0] for words in texts)
    return {word for word, count in first.items() if 2 * count > everywhere[word] and word[0].isalpha()}


def _spell_out(pieces: list[str], places: list[int]) -> tuple[list[str], list[int]]:
    """Drop the points of abbreviations, and tell the inch of "3 in. pipe" from the preposition."""
    kept = [place for place, piece in enumerate(pieces) if piece != "."]
    pieces = [pieces[place] for place in kept]
    for place, (before, after) in enumerate(zip(["a", *pieces], [*pieces[1:], "a"], strict=False)):
        if pieces[place] == "in" and before[-1].isdigit() and after != "1":
            pieces[place] = "inch"
    return pieces, [kept.index(place) for place in places]


def _opens_phrase(pieces: list[str], place: int) -> bool:
    """A preposition does, but not in "built-in", "2 in 1" or "10 to 8 inch"."""
    if pieces[place] not in _PREPOSITIONS or not 0 < place < len(pieces) - 1:
        return False
    before, word, after = pieces[place - 1 : place + 2]
    return "-" not in (before, after) and not (word in ("to", "in", "by") and after[0].isdigit())


def _runs(pieces: list[str]) -> list[list[int]]:
    """Cut a product's name before each preposition, and at brackets and commas."""
    runs: list[list[int]] = [[]]
    for place, piece in enumerate(pieces):
        if piece in ("(", ")", ",", ";", ":") or _opens_phrase(pieces, place):
            runs.append([])
        if any(map(str.isalnum, piece)) or piece == "&":
            runs[-1].append(place)
    return [run for run in runs if run]


def _is_unit(pieces: list[str], place: int) -> bool:
    return place > 0 and pieces[place - 1][-1].isdigit() and len(pieces[place]) <= 4


def _as_product(tree: Tree, pieces: list[str], brands: set[str]) -> Tree:
    """Correct the teacher by English grammar: each run of a noun phrase ends in its head.

    The frame is taken off. Arcs that point forward within a run are the teacher's, and so are most tags.
    """
    inside = slice(len(FRAME), len(FRAME) + len(pieces))
    heads = [head - len(FRAME) for head in tree.heads[inside]]
    tags = ["NOUN" if tag == "PROPN" else tag for tag in tree.tags[inside]]
    fixed = Tree(tags, [-1] * len(pieces), ["dep"] * len(pieces))
    root = -1
    for run in _runs(pieces):
        named = [place for place in run if pieces[place].isalpha() and pieces[place] not in ("x", "inch")]
        # A size at the end ("hose 50 ft") does not take the place of the thing.
        things = [place for place in named if place < run[-1] or not _is_unit(pieces, place)]
        last = (things or named or run)[-1]
        for place in run:
            if place < heads[place] <= last and heads[place] in run:
                fixed.heads[place] = heads[place]
            else:
                fixed.heads[place] = last
            tags[place], fixed.relations[place] = _modifier(pieces[place], tags[place], brands)
        if len(run) > 1 and pieces[run[0]] in _PREPOSITIONS and root >= 0 and last != run[0]:
            tags[run[0]], fixed.heads[run[0]], fixed.relations[run[0]] = "ADP", last, "case"
        if tags[last] not in ("NUM", "PROPN") and (root < 0 or tags[last] != "ADJ"):
            tags[last] = "NOUN"
        fixed.heads[last], fixed.relations[last] = root, "nmod"
        root = last if root < 0 else root
    return fixed


def _modifier(word: str, tag: str, brands: set[str]) -> tuple[str, str]:
    """The tag and relation of a word that stands in a noun phrase."""
    if word in brands:
        return "PROPN", "compound"
    if any(map(str.isdigit, word)):
        return "NUM", "nummod"
    participle = tag == "VERB" and word.endswith(("ed", "ing"))
    if tag == "ADJ" or participle:
        return tag, "amod"
    if tag in ("CCONJ", "DET", "ADV", "SYM", "PART") or (tag == "ADP" and len(word) < 6):
        return tag, "dep"
    return "NOUN", "compound"


def _teach(raw: list[str], python: Path, brands: set[str] | None) -> list[Lesson]:
    """`brands` is given for a shop's texts, which name products."""
    texts = [normalize(text) for text in raw]
    tokens = tokenize(texts)
    asked: dict[str, list] = {"en_core_web_sm": [], "zh_core_web_sm": []}
    for number, text in enumerate(texts):
        if not 0 < tokens.lengths[number] <= LONGEST:
            continue
        pieces, places = with_punctuation(tokens, number)
        product = brands is not None and pieces[0] not in _QUESTIONS
        if product:
            pieces, places = _spell_out(pieces, places)
            words = [*FRAME, *pieces, "."]
        else:
            written = {word.lower(): word for word in split_words(unescape(raw[number]))}
            words = [written.get(piece, piece) for piece in pieces]
        model = "zh_core_web_sm" if is_chinese(text) else "en_core_web_sm"
        asked[model].append((text, words, pieces if product else None, places))
    lessons = []
    for model, rows in asked.items():
        trees = ask_teacher(python, model, [row[1] for row in rows]) if rows else []
        for (text, _, name, places), tree in zip(rows, trees, strict=True):
            corrected = _as_product(tree, name, brands or set()) if name else tree
            lessons.append(Lesson(text, project(corrected, [[place] for place in places])))
    return lessons


def log_lessons(data: Path, python: Path) -> dict[str, list[Lesson]]:
    """A sample of each log's queries and of its titles, without the test groups and with no text twice."""
    lessons, seen = {}, set[str]()
    for name, sizes in SAMPLES.items():
        log = training_log(data, name)
        kind_of, raw = {}, []
        for column, size in zip(("query", "title"), sizes, strict=True):
            for text in log[column].drop_duplicates().sample(frac=1, random_state=0)[:size]:
                if (normal := normalize(text)) not in seen:
                    seen.add(normal)
                    kind_of[normal] = column
                    raw.append(text)
        taught = _teach(raw, python, _brands(log["title"]) if name == SHOP else None)
        for column in ("query", "title"):
            lessons[f"{name} {column}"] = [lesson for lesson in taught if kind_of[lesson.text] == column]
    return lessons
