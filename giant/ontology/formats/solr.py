"""Synonyms for Solr, Elasticsearch and OpenSearch, in the syntax of Lucene's SolrSynonymParser."""

import re
from collections.abc import Iterator

from giant.ontology.formats.selection import Selection, grouped
from giant.ontology.formats.synonym_rules import rules

# The parser splits at "=>" and ",", skips a line that starts with "#", and takes "\" as an escape.
_SYNTAX = re.compile(r"[\\,#=>]")


def write(selection: Selection) -> Iterator[str]:
    """A mapping replaces its left side, so the term stands on the right as well."""
    yield "# Written by giant export. Apply at query time, before stop words and stemming.\n"
    for term, replacements in grouped(sorted(rules(selection))).items():
        yield f"{_escape(term)} => {', '.join(map(_escape, [term, *replacements]))}\n"


def _escape(term: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", term)
