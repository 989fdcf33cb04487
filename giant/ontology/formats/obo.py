"""Reading OBO 1.2 and 1.4: the [Term] stanzas, and of those only the tags that a taxonomy needs.

Strict parsers refuse a whole file over an unknown tag or a loose xref, which OBO 1.2 allows.
"""

import re
from collections.abc import Iterator

from giant.ontology.formats.terms import Term, drop_outside_parents, fault
from giant.ontology.formats.texts import Text
from giant.ontology.formats.vocabulary import OBO

_QUOTED = re.compile(r'"((?:\\.|[^"\\])*)"\s*([A-Z]*)')
_BEFORE_COMMENT = re.compile(r"(?:\\.|[^\\!]|(?<=\S)!)*")
_MODIFIERS = re.compile(r"\s\{[^{}=]*=[^{}]*\}$")
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}
_SCOPES = {"EXACT": "alias", "BROAD": "broad", "NARROW": "narrow"}


def read(text: str, source: object) -> list[Term]:
    (_, _, header), *stanzas = _stanzas(text)
    spaces = {
        words[0]: words[1] for tag, value in header if tag == "idspace" and (words := value.split())[1:]
    }
    terms = [_term(tags, f"line {line}", spaces, source) for kind, line, tags in stanzas if kind == "[Term]"]
    if any(tag == "import" for tag, _ in header):
        drop_outside_parents(terms, source, lambda parent: True)
    return terms


def _stanzas(text: str) -> Iterator[tuple[str, int, list[tuple[str, str]]]]:
    """The header, then each stanza: its kind, its first line, and its tags with their values."""
    kind, start = "", 1
    tags: list[tuple[str, str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith("["):
            yield kind, start, tags
            kind, start, tags = _plain(line), number, []
        elif ":" in line:
            tag, _, value = line.partition(":")
            tags.append((tag.strip(), value.strip()))
    yield kind, start, tags


def _term(tags: list[tuple[str, str]], place: str, spaces: dict[str, str], source: object) -> Term:
    term = Term("", place)
    for tag, value in tags:
        if tag == "id":
            term.id = _plain(value)
        elif tag == "name":
            term.texts.append(Text("label", _plain(value)))
        elif tag == "is_a":
            term.parents.append(_plain(value))
        elif tag == "is_obsolete":
            term.deprecated = _plain(value) == "true"
        elif tag == "def" or tag.endswith("synonym"):
            if not (quoted := _QUOTED.match(value)):
                raise fault(source, place, f"the text of this term's {tag} needs a quote at each end.")
            scope = quoted[2] or tag.partition("_")[0].upper()  # once written as exact_synonym
            role = "definition" if tag == "def" else _SCOPES.get(scope, "related")
            term.texts.append(Text(role, _unescape(quoted[1])))
    if not term.id:
        raise fault(source, place, "this term has no id. Give it one.")
    term.texts = [text for text in term.texts if text.text]
    if not any(text.role == "label" for text in term.texts):
        term.texts.append(Text("label", term.id))
    prefix, colon, local = term.id.partition(":")
    if colon:
        term.iri = term.id if local.startswith("//") else spaces.get(prefix, f"{OBO}{prefix}_") + local
    return term


def _plain(value: str) -> str:
    """An unquoted value without its trailing {modifiers} and ! comment."""
    found = _BEFORE_COMMENT.match(value)
    return _unescape(_MODIFIERS.sub("", found[0].strip() if found else ""))


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text).strip()
