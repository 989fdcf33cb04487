"""The `placement` section of the config."""

from typing import Annotated

from pydantic import Field

from giant.settings import Settings

Name = Annotated[str, Field(min_length=1)]


class PlacementSettings(Settings):
    encoder: Name | Annotated[tuple[Name, ...], Field(min_length=1)] = Field(
        default="auto",
        description='"auto" downloads encoders for the taxonomy\'s language; "lexical" uses none. Or a local '
        "folder or Hugging Face name, or a list: the first reads all texts, the others only names.",
    )
    wordnet: bool = Field(
        default=False, description="Take missing English definitions from WordNet. Needs the wordnet extra."
    )
    decline_share: float = Field(
        default=0.03,
        ge=0,
        lt=1,
        description="A term is declined if it is stranger to the taxonomy than all but this share of its "
        "own nodes. 0 declines nothing.",
    )
