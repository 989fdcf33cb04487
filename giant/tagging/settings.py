"""The [tagging] section of the config."""

from pathlib import Path

from pydantic import Field

from giant.settings import Settings


class TaggingSettings(Settings):
    model: Path | None = Field(
        default=None, description="A folder made by `giant train tagger`; else the bundled ranker."
    )
    top: int = Field(default=10, ge=1, le=100, description="The most tags that a document gets.")
    min_score: float = Field(default=0.05, ge=0, le=1, description="Tags less likely than this are left out.")
