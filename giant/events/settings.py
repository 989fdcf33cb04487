"""The [events] section of the config."""

from pathlib import Path
from zoneinfo import ZoneInfo

from pydantic import Field, field_validator

from giant.settings import Settings


class EventSettings(Settings):
    model: Path | None = Field(
        default=None, description="A folder made by `giant train matcher`; else the bundled model."
    )
    same_event: float = Field(
        default=0.35,
        gt=0,
        lt=1,
        description="The mean probability that joins articles; higher gives smaller events.",
    )
    same_story: float = Field(
        default=0.3,
        gt=0,
        lt=1,
        description="The mean probability that joins events; higher gives smaller stories.",
    )
    timezone: str = Field(
        default="UTC", description='The zone of times that name none, such as "Asia/Shanghai".'
    )
    day_first: bool | None = Field(
        default=None,
        description="Whether 01/02/2024 is 1 February; else the file's other dates must show it.",
    )

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            raise ValueError(f'"{name}" is no time zone. Use a name such as "Europe/London"') from None
        return name
