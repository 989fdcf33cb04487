"""What the API gives."""

from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, Field

from giant.ontology.word_graph import WordGraph
from giant.web.questions import Change, Kind, Status, Verb

Item = TypeVar("Item")
Marks = list[tuple[int, int]]


class Page(BaseModel, Generic[Item]):
    total: int
    items: list[Item]
    revision: int | None = None


class Problem(BaseModel):
    message: str
    faults: list[dict[str, str]] = Field([], description="The `id` and the `fault` of each refused decision.")


class State(BaseModel):
    name: str
    build: int
    at: str
    revision: int = Field(description="Rises with every batch of decisions, and with every undo.")
    read_only: bool
    user: str | None = Field(description="The server's login, unless other people can reach it.")


class Named(BaseModel):
    id: str
    label: str


class Placed(Named):
    path: list[Named] = Field(description="From a root down to the first parent.")


class Scored(Named):
    score: float


class Relation(Scored):
    type: str
    direction: Literal["in", "out"]


class Card(Scored):
    kind: Kind
    status: Status
    version: int = Field(description="Send it back as `seen` with a decision.")
    clicks: int
    demand: int = Field(description="The clicks at and below it.")
    children: int = 0
    source: str | None = None
    role: str | None = None
    adult: bool = False


class Queued(Card, Placed):
    queries: list[str]
    reasons: list[str] = Field(description="How it changed in this build, and `doubtful` for a low score.")


class Match(Card, Placed):
    match: str


class Gap(Card):
    query_count: int
    document_count: int
    place: Placed | None = Field(description="The nearest seed node above it.")


class Changed(Card):
    change: Change
    before: str | int | None
    after: str | int | None
    into: str | None = None


class Changes(BaseModel):
    build: int
    previous: int | None
    totals: dict[str, int]
    items: list[Changed]


class Unclicked(BaseModel):
    text: str
    searches: int
    nearest: Named | None


class Decided(Named):
    batch: int
    decision: Verb
    value: str
    target: Named | None
    who: str
    at: str
    build: int
    state: Literal["standing", "replaced", "undone"]
    undone_by: str | None
    problem: str | None = Field(description="Why it cannot apply to this build.")


class Search(BaseModel):
    text: str
    clicks: int
    marks: Marks = Field(description="Where the phrase starts and ends, in code points.")


class Document(BaseModel):
    key: str
    title: str
    category: str | None
    clicks: int
    marks: Marks


class Group(BaseModel):
    phrase: str
    score: float
    clicks: int
    graph: WordGraph | None


class Alias(BaseModel):
    alias: str
    origin: str


class Point(BaseModel):
    build: int
    at: str
    clicks: int


class Example(BaseModel):
    query: str
    title: str
    query_marks: Marks
    title_marks: Marks


class Node(Card, Placed):
    definition: str
    extra: dict[str, Any]
    builds_without_evidence: int
    aliases: list[Alias]
    merged_ids: list[str]
    parents: list[Scored]
    candidates: list[Scored]
    top_children: list[Card]
    relations: list[Relation]
    query_count: int
    queries: list[Search]
    documents: list[Document]
    groups: list[Group]
    below: list[Example] = Field(description="If it has no query of its own, one from each main branch.")
    history: list[Point]
    decisions: list[Decided]


class Substitution(Card):
    term: str
    replacement: str
    safe: bool = Field(description="Whether a search engine may apply it without an analyst's approval.")
    evidence: list[Example]
    decisions: list[Decided]


class Fate(BaseModel):
    stage: str
    reason: str | None
    message: str
    phrase: str | None
    node: Placed | None
    nearest: Named | None


class Overview(BaseModel):
    build: int
    at: str
    funnel: dict[str, int | None]
    rows_dropped: dict[str, int]
    groups_without_node: dict[str, int]
    kinds: dict[str, int]
    statuses: dict[str, int]
    clicks: int
    covered: float = Field(description="The share of clicks whose query has a node that is not rejected.")
    covered_by_accepted: float
    changes: dict[str, int]
    open: int
    gaps: int
    unclicked: int
    flagged_decisions: int


class Article(BaseModel):
    id: str
    time: str | None
    title: str


class Event(BaseModel):
    id: str
    phrase: str
    story: str
    story_label: str
    parent: str | None
    time: str | None
    heat: float = Field(description="Its articles, each halved for every day before the forest's newest.")
    entities: list[str]
    trigger: str
    location: str
    when: str
    article_count: int
    articles: list[Article]
    node: bool = Field(description="Whether the published build has a node with this id.")


class Story(Named):
    events: list[Event]
    branches: list[str] = Field(description="For each event, its row of the timeline as line drawing.")


class Receipt(BaseModel):
    batch: int | None = Field(description="What to undo. Null if everything was already so.")
    revision: int
    decided: int
    unchanged: int


class Undone(BaseModel):
    batch: int
    revision: int
    undone: int
    ids: list[str]
