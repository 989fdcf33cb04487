"""The `store` section of the config."""

from pydantic import Field

from giant.settings import Settings


class StoreSettings(Settings):
    retire_after: int = Field(
        default=3, ge=1, description="Retire a node after this many builds without evidence."
    )
    keep_builds: int = Field(
        default=10, ge=2, description="How many builds to keep for rollback and click history."
    )
    max_lost_share: float = Field(
        default=0.3,
        ge=0,
        le=1,
        description="Hold back a build that loses a larger share of its evidence.",
    )
