"""Exporting an ontology: choosing the format's writer, and replacing files atomically."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, get_args

from giant.errors import InputError
from giant.files import replacing
from giant.ontology.formats import jsonl, neo4j, owl, paths, rdf_writing, skos, solr, spreadsheet
from giant.ontology.formats.selection import Selection
from giant.ontology.formats.settings import ExportOptions, Format
from giant.ontology.formats.vocabulary import BASE_IRI
from giant.ontology.model import LIVE, STATUSES, Snapshot
from giant.ontology.reading import Ontology
from giant.progress import log

_LINES = {
    "jsonl": jsonl.write,
    "csv": spreadsheet.write,
    "paths": paths.write,
    "solr": solr.write,
    "neo4j": neo4j.write_script,
}
_TRIPLES = {"skos": skos.write, "owl": owl.write}
_BY_SUFFIX = {
    ".csv": "csv", ".ttl": "skos", ".rdf": "skos", ".nt": "skos", ".jsonld": "skos", ".owl": "owl",
    ".cypher": "neo4j", ".cql": "neo4j",
}  # fmt: skip
_SQLITE = b"SQLite format 3\0"


def export(
    ontology: Ontology | Snapshot | Path | str,
    format: str | None = None,
    out: Path | str | None = None,
    *,
    base_iri: str = BASE_IRI,
    status: Sequence[str] | str = (),
    min_score: float = 0.0,
    additions_only: bool = False,
) -> None:
    """Write the ontology to `out`, or to stdout. With no format, the file's ending decides, else jsonl."""
    path = None if out is None else Path(out)
    format = format or _BY_SUFFIX.get(path.suffix.lower() if path else "", "jsonl")
    if format not in get_args(Format):
        raise InputError(f"There is no format {format!r}. Choose one of {', '.join(get_args(Format))}.")
    options = ExportOptions().changed(
        base_iri=rdf_writing.whole_base(base_iri),
        status=[status] if isinstance(status, str) else status,
        min_score=min_score,
        additions_only=additions_only,
    )
    snapshot = ontology if isinstance(ontology, Snapshot) else Ontology.of(ontology).snapshot()
    selection = Selection(snapshot, options, _statuses(format, options))
    if format == "neo4j" and path and path.suffix not in (".cypher", ".cql"):
        _write_neo4j_folder(selection, path)
        return
    with _opened(path) as file:
        if format in _TRIPLES:
            rdf_writing.write(
                _TRIPLES[format](selection), file, path.suffix if path else "", options.base_iri
            )
        else:
            file.writelines(map(str.encode, _LINES[format](selection)))


def _statuses(format: str, options: ExportOptions) -> tuple[str, ...]:
    carried = STATUSES if format in ("jsonl", "csv") else LIVE
    if unfit := [status for status in options.status if status not in carried]:
        raise InputError(f"{format} never holds {unfit[0]} nodes. Export those as jsonl or csv.")
    return options.status or carried


@contextmanager
def _opened(path: Path | None) -> Iterator[IO[bytes]]:
    if path is None:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if _is_database(path):  # a slip of the tab key must not cost the store its ids and decisions
        raise InputError(f"{path} is a database, and was left as it is. Name another file to write.")
    with replacing(path) as scratch, scratch.open("wb") as file:
        yield file


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE


def _write_neo4j_folder(selection: Selection, folder: Path) -> None:
    """Both files are written whole before either takes the old one's place."""
    if folder.exists() and not folder.is_dir():
        raise InputError(
            f"{folder} is a file. Name a folder for Neo4j's CSV files, or a script ending in .cypher."
        )
    nodes, relationships = folder / "nodes.csv", folder / "relationships.csv"
    with replacing(nodes) as new_nodes, replacing(relationships) as new_relationships:
        for scratch, write in (new_nodes, neo4j.write_nodes), (new_relationships, neo4j.write_relationships):
            with scratch.open("wb") as file:
                file.writelines(map(str.encode, write(selection)))
    files = shlex.join([f"--nodes={nodes}", f"--relationships={relationships}"])
    log.info("To load it: neo4j-admin database import full neo4j --multiline-fields=true %s", files)
