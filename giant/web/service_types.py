"""What the routes for tags, queries and interests take and give."""

from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints, model_validator

from giant.web.answers import Named, Scored
from giant.web.questions import Kind, Question, Text

MOST_DOCUMENTS, MOST_QUERIES, MOST_ROWS, LONGEST_TEXT = 1000, 1000, 5000, 100_000

Id = Text | int
Time = Text | float
Long = Annotated[str, StringConstraints(max_length=LONGEST_TEXT)]


class Sent(BaseModel):
    """Other fields are ignored, so that a feed's records can be sent as they are."""

    id: Id | None = None
    title: Text = ""
    text: Long = ""
    time: Time | None = Field(None, description="When it was published, if it is news.")

    @model_validator(mode="after")
    def _has_words(self) -> "Sent":
        if not self.model_fields_set & {"title", "text"}:
            raise ValueError("a document needs a title or a text")
        return self


class ToTag(Question):
    documents: list[Sent] = Field(min_length=1, max_length=MOST_DOCUMENTS)


class Queries(Question):
    queries: list[Text] = Field(max_length=MOST_QUERIES)
    top: int = Field(5, ge=1, le=100)


class Visit(Question):
    user: Id = "user"
    time: Time | None = None
    document: Id | None = Field(None, description="The id of what was read.")
    query: Text | None = None
    title: Text = Field("", description="Of a document that is neither in the build nor among `documents`.")
    text: Long = ""


class ToProfile(Question):
    history: list[Visit] = Field(max_length=MOST_ROWS)
    documents: list[Sent] | None = Field(
        None, max_length=MOST_DOCUMENTS, description="The candidates. By default, the build's own documents."
    )
    at: Text | None = Field(None, description="The moment to weigh from. By default, the newest row's.")
    half_life: float = Field(14, gt=0, description="In days.")
    top: int = Field(10, ge=1, le=100)


class Tag(Scored):
    kind: Kind
    why: str


class Tagged(BaseModel):
    id: str
    tags: list[Tag]


class Related(Named):
    kind: Kind
    reason: str


class Meant(Related, Scored):
    pass


class Rewrite(BaseModel):
    text: str
    reason: str


class Carrier(BaseModel):
    id: str
    title: str
    clicks: int
    node: str
    reason: str = Field(description="The label of the node that it carries.")


class Understood(BaseModel):
    query: str
    corrected: str | None
    concepts: list[Meant]
    entities: list[Meant]
    categories: list[Meant]
    events: list[Meant] = Field(description="Events, and the topics that group them.")
    rewrites: list[Rewrite]
    related: list[Related]
    documents: list[Carrier]


class Interest(Named):
    kind: Kind
    weight: float = Field(description="1 is one fresh reading of a document that is surely about it.")
    via: str | None = Field(description="The label of the node that it spread from.")


class Recommendation(BaseModel):
    id: str
    title: str
    score: float
    reason: str
    interest: str | None = Field(description="The id of the interest that counts most.")


class Profile(BaseModel):
    user: str
    interests: list[Interest]
    recommendations: list[Recommendation]
    unknown: int = Field(description="The documents read that nothing describes.")
