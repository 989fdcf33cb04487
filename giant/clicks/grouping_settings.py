"""The `grouping` section of the config."""

from pydantic import Field

from giant.settings import Settings


class GroupingSettings(Settings):
    hub_cap: int = Field(
        default=20,
        ge=1,
        description="The walk leaves a query or a document by only this many of its heaviest edges.",
    )
    min_visit: float = Field(
        default=0.05,
        gt=0,
        le=1,
        description="Two queries are close when a walk from one meets the other this often.",
    )
    min_documents: int = Field(
        default=3,
        ge=0,
        description="A group with fewer documents borrows from close groups; 0 turns this off.",
    )
