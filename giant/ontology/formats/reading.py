"""Telling a taxonomy file's format from its content, and reading it."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from giant.ontology.formats import obo, owl, paths, rdf, skos, table
from giant.ontology.formats.terms import Term, assemble
from giant.ontology.model import Taxonomy
from giant.tables import read_cells
from giant.tables.opening import TableFile, open_table, wrong_encoding

_OBO = re.compile(r"\Aformat-version:|^\[Term\]\s*^id:", re.MULTILINE)


def read_taxonomy(
    source: Path | str | pd.DataFrame, language: str | None = None, encoding: str | None = None
) -> Taxonomy:
    """Read a table, a list of paths, SKOS, OWL or OBO; docs/formats.md describes each.

    Where a node has labels in several languages, `language` ("en", "zh-Hant") says which to prefer.
    """
    if isinstance(source, pd.DataFrame):
        header = table.COLUMNS.match([str(name) for name in source.columns])
        return assemble(table.read(source, header, "The taxonomy", None), "The taxonomy", language)
    encoding = encoding or rdf.declared_encoding(Path(source))
    with open_table(Path(source), encoding) as file:
        return assemble(_read_terms(file, encoding), file.name, language)


def _read_terms(file: TableFile, encoding: str | None) -> Iterable[Term]:
    text = _read_text(file)
    if _OBO.search(text) or file.name.suffix == ".obo":
        return obo.read(text, file.name)
    if syntax := rdf.syntax_of(text, file.name):
        graph = rdf.parse(text, syntax, file.name)
        concepts, classes = skos.concepts(graph), owl.classes(graph)
        return skos.read(graph, concepts) if len(concepts) >= len(classes) else owl.read(graph, classes)
    source, encoding = (file.name, encoding) if file.name.is_file() else (file.path, None)  # a pipe is spent
    header = table.find_header(file)
    named_as_table = file.format != "csv" or {".csv", ".tsv"} & set(file.name.suffixes)
    if not named_as_table and len(header.places) < 2 and paths.looks_like(text):
        return paths.read(text.split("\n"), file.name)
    if not header.places and len((rows := read_cells(source, encoding))[0]) == 1:
        lines = [cell for (cell,) in rows]
        if paths.looks_like("\n".join(lines)):
            return paths.read(lines, file.name)
    return table.read(source, header, file.name, encoding)


def _read_text(file: TableFile) -> str:
    try:
        return file.path.read_text(encoding="utf-8-sig") if file.format in ("csv", "json") else ""
    except UnicodeError:
        raise wrong_encoding(file.name, "UTF-8") from None
