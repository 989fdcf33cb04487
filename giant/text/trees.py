"""Another parser's tree, in its own words and labels, as a tree over our words in ours."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from giant.text.analysis import RELATIONS, TAGS, Syntax
from giant.text.words import Tokens

# Universal Dependencies and the Chinese Treebank in capitals, Peking University's set in lower case.
_TAGS = {
    "NOUN": "NN NT M n s t q vn an j l tg",
    "PROPN": "NR nr ns nt nz nx nh ni",
    "VERB": "VV VE v i",
    "AUX": "VC SB LB",
    "ADJ": "JJ VA a b z",
    "ADV": "AD d ad vd",
    "NUM": "CD OD m",
    "PRON": "PN r",
    "DET": "DT",
    "ADP": "P LC BA p f nd",
    "CONJ": "CCONJ SCONJ CC CS c",
    "PART": "DEC DEG DER DEV AS SP MSP ETC u y h k",
}
# Universal, Stanford and ClearNLP dependencies. A subtype that is not listed goes with its type.
_RELATIONS = {
    "other": "compound:prt mark:clf",
    "compound": "nn flat name fixed goeswith",
    "amod": "ordmod",
    "nummod": "clf",
    "nmod": "obl poss assmod appos prep agent npadvmod tmod loc range",
    "case": "mark assm cpm",
    "subj": "nsubj nsubjpass csubj csubjpass xsubj top",
    "obj": "dobj iobj dative",
    "clause": "acl relcl rcmod advcl ccomp xcomp vmod parataxis",
    "conj": "",
}
_TAG_OF = {theirs: TAGS.index(ours) for ours, rest in _TAGS.items() for theirs in (ours, *rest.split())}
_RELATION_OF = {
    theirs: RELATIONS.index(ours) for ours, rest in _RELATIONS.items() for theirs in (ours, *rest.split())
}
# Stanford and ClearNLP hang these under a preposition or a copula; we do the opposite.
_UNDER_PREPOSITION = ("pobj", "pcomp", "pccomp", "lobj", "lccomp", "plmod")
_UNDER_COPULA = ("attr", "acomp")
_MARK = re.compile(r"(\S)\1*")

Arc = tuple[int, int, int]  # a word's tag, head and relation, as in Syntax


@dataclass
class Tree:
    tags: list[str]
    heads: list[int]  # -1 for a root
    relations: list[str]


def our_tag(tag: str) -> int:
    """Peking University's subtypes (nrf, Ng, vi) fall back on their first letters."""
    forms = (tag,) if tag.isupper() else (tag, tag[:2], tag[:1].lower())
    return next((_TAG_OF[form] for form in forms if form in _TAG_OF), TAGS.index("X"))


def our_relation(relation: str) -> int:
    return _RELATION_OF.get(relation, _RELATION_OF.get(relation.split(":")[0], RELATIONS.index("other")))


def with_punctuation(tokens: Tokens, text: int) -> tuple[list[str], list[int]]:
    """A text's words and marks, as other parsers expect them, and the place of each word in that list."""
    pieces: list[str] = []
    places = []
    for token in range(tokens.offsets[text], tokens.offsets[text + 1]):
        pieces += _MARK.findall(tokens.separators[tokens.gaps[token]])[:2]
        places.append(len(pieces))
        pieces.append(tokens.vocabulary[tokens.words[token]])
    return pieces, places


def _without_cycles(heads: Sequence[int]) -> list[int]:
    heads = list(heads)
    for start in range(len(heads)):
        seen, token = {start}, start
        while heads[token] >= 0 and heads[token] not in seen:
            token = heads[token]
            seen.add(token)
        heads[token] = -1
    return heads


def _content_words_as_heads(tree: Tree) -> Tree:
    tags, heads, relations = list(tree.tags), _without_cycles(tree.heads), list(tree.relations)
    for token in range(len(heads)):
        while heads[token] >= 0 and relations[token] in _UNDER_PREPOSITION + _UNDER_COPULA:
            upper, label = heads[token], "case" if relations[token] in _UNDER_PREPOSITION else "cop"
            heads = [token if head == upper else head for head in heads]
            heads[token], relations[token] = heads[upper], relations[upper]
            heads[upper], relations[upper] = token, label
    for token, following in pairwise(range(len(heads))):  # "and" belongs to the conjunct after it
        if relations[token] == "cc" and heads[token] < token:
            later = range(following, len(heads))
            conjuncts = (
                other for other in later if (heads[other], relations[other]) == (heads[token], "conj")
            )
            heads[token] = next(conjuncts, heads[token])
    return Tree(tags, _without_cycles(heads), relations)


def project(tree: Tree, spans: Sequence[Sequence[int]]) -> list[Arc]:
    """The arcs of our words, where word i overlaps the tree's tokens `spans[i]`."""
    tree = _content_words_as_heads(tree)

    def ancestors(token: int) -> list[int]:
        above = []
        while (token := tree.heads[token]) >= 0:
            above.append(token)
        return above

    highest = [min(reversed(span), key=lambda token: len(ancestors(token))) for span in spans]
    word_of = {token: word for word, span in enumerate(spans) for token in span}
    last_part = {token: word for word, token in enumerate(highest)}
    arcs = []
    for word, token in enumerate(highest):
        if last_part[token] != word:  # one token of theirs, several words of ours
            head, relation = last_part[token], RELATIONS.index("compound")
        else:
            head = next((word_of[above] for above in ancestors(token) if above in word_of), -1)
            relation = our_relation(tree.relations[token]) if head >= 0 else RELATIONS.index("root")
        arcs.append((our_tag(tree.tags[token]), head, relation))
    return arcs


def as_syntax(texts: Iterable[Sequence[Arc]]) -> Syntax:
    return Syntax(*np.array([arc for arcs in texts for arc in arcs], np.int64).reshape(-1, 3).T.copy())
