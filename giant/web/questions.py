"""What the API takes."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

LARGEST = 2**31

Kind = Literal["category", "concept", "entity", "event", "topic", "substitution"]
Status = Literal["proposed", "accepted", "rejected", "retired"]
Change = Literal["added", "retired", "renamed", "moved", "merged", "rose"]
Verb = Literal["accept", "reject", "rename", "merge", "move"]
Text = Annotated[str, StringConstraints(max_length=1000)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=80, pattern=r"^\P{Cc}+$")]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a mistyped filter must not widen a bulk decision


class Wanted(Question):
    kind: Kind | None = None
    source: Literal["mined", "derived", "log", "seed", "list", "news"] | None = None
    under: Text | None = Field(None, description="A category's or any other node's id: it and all below it.")
    min_score: float | None = Field(None, ge=0, le=1)
    max_score: float | None = Field(None, ge=0, le=1)
    status: Literal["open", "any", Status] = Field(
        "open", description="Open is proposed and never decided on."
    )
    changed: bool = Field(False, description="Only what is new or changed in this build.")


class QueuePage(Wanted):
    offset: int = Field(0, ge=0, le=LARGEST)
    limit: int = Field(50, ge=0, le=1000)


class Signed(Question):
    who: Name | None = Field(None, description="Who decides. By default, the server's login.")


class OneDecision(Question):
    id: Text
    decision: Verb
    value: Text = Field("", description="The new label, the survivor's id or the new parent's id.")
    seen: int | None = Field(None, description="The node's `version` when you read it.")


class Decisions(Signed):
    decisions: list[OneDecision]


class Bulk(Signed):
    decision: Literal["accept", "reject"]
    filter: Wanted
    total: int = Field(description="The queue's `total` under this filter when you read it.")
    seen: int | None = Field(None, description="The queue's `revision` when you read it.")


class Undo(Signed):
    batch: int | None = Field(None, ge=1, le=LARGEST, description="By default, the last one that `who` made.")
