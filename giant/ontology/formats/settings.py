"""The options of an export, for the command and for the config of a nightly job."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from giant.ontology.formats.vocabulary import BASE_IRI
from giant.settings import Settings

Format = Literal["jsonl", "csv", "skos", "owl", "paths", "neo4j", "solr"]
Status = Literal["proposed", "accepted", "rejected", "retired"]


class ExportOptions(Settings):
    base_iri: str = Field(
        default=BASE_IRI, description="In SKOS and OWL, what goes before an id to make its IRI."
    )
    status: tuple[Status, ...] = Field(
        default=(), description="Keep only these statuses. If empty, all that the format can carry."
    )
    min_score: float = Field(
        default=0.0,
        ge=0,
        le=1,
        description="Leave out what scores less, unless it is a seed node or accepted.",
    )
    additions_only: bool = Field(
        default=False, description="Leave out the seed taxonomy's nodes, to load the rest on top of its file."
    )


class ExportJob(ExportOptions):
    """One entry in a list of exports: the arguments of `export`."""

    format: Format = Field(description="What to write.")
    out: Path = Field(description="The file to replace; for neo4j, a folder.")
