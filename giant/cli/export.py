from pathlib import Path
from typing import Annotated

import typer

from giant.cli.options import Json, OntologyDir
from giant.ontology.formats.vocabulary import BASE_IRI

_FORMATS = ["jsonl", "csv", "skos", "owl", "paths", "neo4j", "solr"]


def command(
    folder: OntologyDir,
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            autocompletion=lambda: _FORMATS,
            help="jsonl, csv, skos, owl, paths, neo4j or solr.  [default: by the file's ending, else jsonl]",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            "-o",
            metavar="FILE",
            help="Write here, not to stdout. skos and owl are Turtle, unless it ends in .rdf, .owl, "
            ".xml, .nt or .jsonld. For neo4j, a folder for neo4j-admin's CSV files; stdout or "
            "FILE.cypher gets a script.",
        ),
    ] = None,
    base_iri: Annotated[
        str, typer.Option(metavar="IRI", help="In skos and owl, what goes before an id to make its IRI.")
    ] = BASE_IRI,
    status: Annotated[
        list[str] | None,
        typer.Option(
            "--status",
            metavar="STATUS",
            help="Keep only these, between commas: proposed, accepted, and in jsonl and csv rejected, "
            "retired. In solr, naming proposed adds the rules that are not sure.",
        ),
    ] = None,
    min_score: Annotated[
        float, typer.Option(metavar="P", help="Leave out what scores less, unless seed or accepted.")
    ] = 0.0,
    additions_only: Annotated[
        bool, typer.Option("--additions-only", help="Leave out the seed taxonomy's own nodes.")
    ] = False,
    json: Json = False,
) -> None:
    """Write the ontology in a format that other tools read.

    Example: giant export ontology/ --format skos -o thesaurus.ttl
    """
    from giant.ontology.formats import export

    if json and (out or format not in (None, "jsonl")):
        raise typer.BadParameter("--json writes jsonl to stdout. Leave it out, or --format and --out.")
    statuses = [name.strip() for names in status or () for name in names.split(",")]
    export(
        folder, format, out, base_iri=base_iri, status=statuses, min_score=min_score,
        additions_only=additions_only,
    )  # fmt: skip
