"""What the words of a name and of a definition say about where a term belongs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from giant.text.keys import singular
from giant.text.normalize import is_chinese, normalize
from giant.text.stopwords import STOP_WORDS
from giant.text.words import split_words

MAX_NAME, MAX_DEFINITION = 200, 400  # characters that are read
_LONGEST_MENTION = 4  # words

_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_ALTERNATIVES = re.compile(r"(?<!\d)/|[,、]| & | and | or |(?<=\w\w)(?:以及|[和与及或])(?=\w\w)")
_DESCRIPTION = re.compile(r"(?<=[a-z]) (?:about|by|for|from|in|of|on|to|with|without) ")
_COPULA = re.compile(r"\b(?:is|are|refers? to|means)\b|是指|指的是")
_CLAUSE_END = re.compile(r"[,;。:]|\. ")
_VAGUE = re.compile(
    r"^(?:\s*\b(?:an?|the|any|one|of|various|several|numerous|types?|kinds?|forms?|variety|sort|class|group"
    r"|(?:sub-?)?(?:branch|field|discipline|area|category)|term|for)\b)+"
)
_GENUS_END = re.compile(
    r"(?<=\w) (?:of|that|which|who|with|in|for|from|by|to|on|as|at|where|made|used|having|\w{3,}(?:ed|ing))\b"
)

Bag = dict[str, float]


@dataclass(frozen=True)
class Wording:
    name: str
    definition: str  # without the name that opens it
    head: str

    @property
    def text(self) -> str:
        return f"{self.name}: {self.definition}" if self.definition else self.name

    @property
    def modifier(self) -> str:
        """The name without its head: "Bicycle Spokes" belong with other things of a bicycle."""
        before, _, after = self.name.rpartition(self.head or " ")
        return " ".join(f"{before} {after}".split()) or self.name

    @property
    def alternatives(self) -> list[str]:
        """ "Bolts & Screws" is two names."""
        parts = [part.strip() for part in _ALTERNATIVES.split(_ASIDE.sub("", self.name))]
        return list(dict.fromkeys(filter(None, [self.name, *parts])))

    @property
    def genus(self) -> str:
        """The kind that the definition names: "light muffin" in "a light muffin made of batter"."""
        clause = _CLAUSE_END.split(self.definition)[0]
        if is_chinese(clause):
            return clause.rpartition("的")[2][-8:] or self.head
        words = _GENUS_END.split(_VAGUE.sub("", clause).strip())[0].split()
        return " ".join(words[-3:]) or self.head


def read_wordings(names: Sequence[str], definitions: Sequence[str]) -> list[Wording]:
    names = [normalize(name)[:MAX_NAME] for name in names]
    return [
        Wording(name, _without_subject(name, definition), _head(name))
        for name, definition in zip(names, definitions, strict=True)
    ]


def _head(name: str) -> str:
    """The last word before any description: "lock" in "lock for doors"."""
    return [name, *split_words(_DESCRIPTION.split(_ASIDE.sub("", name))[0])][-1]


def _without_subject(name: str, definition: str) -> str:
    definition = " ".join(_ASIDE.sub("", normalize(definition)[:MAX_DEFINITION]).split())
    subject, *rest = _COPULA.split(definition, maxsplit=1)
    return rest[0].strip() if rest and name in subject else definition


def _terms(text: str) -> list[str]:
    """Singular words. Chinese goes by character, since word breaks differ from text to text."""
    return [term for word in split_words(text) for term in (word if is_chinese(word) else [singular(word)])]


def _spans(terms: list[str]) -> Iterator[tuple[int, int, str]]:
    for start, term in enumerate(terms):
        longest = _LONGEST_MENTION * (2 if is_chinese(term) else 1)
        for end in range(start + 1, min(start + longest, len(terms)) + 1):
            yield start, end, "".join(terms[start:end])


def content_words(text: str) -> Bag:
    return {singular(word): 1.0 for word in split_words(text) if word not in STOP_WORDS}


def whole_names(wording: Wording) -> Bag:
    return {"".join(_terms(name)): 1.0 for name in wording.alternatives}


def endings(wording: Wording) -> Bag:
    """The last words and letters of the name, which in both languages tell what kind of thing it is."""
    keys = [("".join(_terms(name)), is_chinese(name)) for name in wording.alternatives]
    letters = {key[-size:]: 1.0 for key, chinese in keys for size in ((1, 2, 3) if chinese else (3, 5, 8))}
    return letters | {f" {singular(wording.head)}": 1.0}


def name_spans(wording: Wording, *, closing: bool) -> Bag:
    """The runs of words that close the name, or the others, each by its share of the name."""
    return {
        span: 0.5 + 0.5 * (end - start) / len(terms)
        for terms in map(_terms, wording.alternatives)
        for start, end, span in _spans(terms)
        if (end == len(terms)) == closing
    }


def mentions(wording: Wording) -> Bag:
    """The runs of words in the definition; the earlier, the likelier the genus."""
    spans = reversed(list(_spans(_terms(wording.definition))))
    return {span: 0.3 + 0.7 * 0.9**start for start, _, span in spans}


def genus_spans(wording: Wording) -> Bag:
    terms = _terms(wording.genus)
    return {
        span: 0.5 + 0.5 * (end - start) / len(terms)
        for start, end, span in _spans(terms)
        if end == len(terms)
    }
