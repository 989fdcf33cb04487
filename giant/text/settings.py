"""The `analysis` section of the config."""

from pydantic import Field

from giant.settings import Settings


class AnalysisSettings(Settings):
    hanlp: str | None = Field(
        None,
        min_length=1,
        description="A HanLP model that tags and parses: a name from hanlp.pretrained, or a local folder. "
        "Left out, the built-in parser is used.",
    )
