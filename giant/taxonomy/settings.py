"""The `taxonomy` section of the config."""

from pydantic import Field

from giant.settings import Settings


class TaxonomySettings(Settings):
    language: str | None = Field(
        None, description='Which labels to read from a seed taxonomy in several languages, such as "zh".'
    )
    min_score: float = Field(
        default=0.1,
        ge=0,
        le=1,
        description="A phrase becomes a node when one of its groups gives it this score.",
    )
    documents_kept: int = Field(
        default=10, ge=1, description="How many of a group's documents are kept as evidence."
    )
    min_substitution_score: float = Field(
        default=0.35, gt=0, le=1, description="Substitutions that score lower are not proposed."
    )
