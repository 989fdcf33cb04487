"""The base of each stage's section of the config."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """Rejects unknown keys, so that a typo in a config is never a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
