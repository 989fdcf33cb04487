"""The [tagging] section of the config."""

from pathlib import Path
from typing import Literal, get_args

from pydantic import Field

from giant.settings import Settings

SourceName = Literal[
    "mentions", "salience", "words", "matching", "meaning", "clicks", "events",
    "parents", "inference", "mdl", "centrality", "similar", "linear", "habits",
]  # fmt: skip
SOURCES: tuple[SourceName, ...] = get_args(SourceName)
OFF = ("inference",)  # beside the others, it adds nothing that we could measure
FROM_EXAMPLES = ("similar", "linear", "habits")  # these need a trained model


class TaggingSettings(Settings):
    model: Path | None = Field(
        default=None, description="A folder made by `giant train tagger`; else the bundled ranker."
    )
    top: int = Field(default=10, ge=1, le=40, description="The most tags that a document gets.")
    min_score: float = Field(default=0.05, ge=0, le=1, description="Tags less likely than this are left out.")
    sources: tuple[SourceName, ...] = Field(
        default=tuple(source for source in SOURCES if source not in OFF),
        min_length=1,
        description="Where candidate tags come from; see tagging.md.",
    )
