from pathlib import Path
from typing import Annotated

import typer

from giant.cli.options import OntologyDir
from giant.ontology.formats.vocabulary import BASE_IRI

_BY_SUFFIX = {
    ".csv": "csv", ".ttl": "skos", ".rdf": "skos", ".nt": "skos", ".jsonld": "skos", ".owl": "owl",
    ".cypher": "neo4j", ".cql": "neo4j",
}  # fmt: skip


def command(
    folder: OntologyDir,
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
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
        float, typer.Option(metavar="0..1", help="Leave out what scores less, unless seed or accepted.")
    ] = 0.0,
    additions_only: Annotated[
        bool, typer.Option("--additions-only", help="Leave out the seed taxonomy's own nodes.")
    ] = False,
) -> None:
    """Write the ontology in a format that other tools read.

    Example: giant export ontology/ --format skos -o thesaurus.ttl
    """
    from pydantic import ValidationError

    from giant.errors import InputError
    from giant.ontology.formats import ExportOptions, export
    from giant.ontology.reading import Ontology

    statuses = [name.strip() for names in status or () for name in names.split(",")]
    given = {
        "base_iri": base_iri,
        "status": statuses,
        "min_score": min_score,
        "additions_only": additions_only,
    }
    try:
        options = ExportOptions.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(
            f"--{str(fault['loc'][0]).replace('_', '-')} {fault['input']!r}: {fault['msg']}."
        ) from None
    format = format or _BY_SUFFIX.get(out.suffix.lower() if out else "", "jsonl")
    export(Ontology(folder).snapshot(), format, out, options)
