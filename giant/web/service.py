"""Tags, queries and interests over HTTP. Nothing that is sent here is stored or logged."""

from functools import cached_property
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Depends, Query, Request

from giant.events.settings import EventSettings
from giant.ontology.reading import Ontology
from giant.ontology.view import Json
from giant.tagging.current import CurrentTagger
from giant.tagging.settings import TaggingSettings
from giant.web import answers
from giant.web import service_types as types

if TYPE_CHECKING:
    from giant.tagging.interests.profiler import Profiler
    from giant.tagging.queries.reader import QueryReader

router = APIRouter(prefix="/api", responses={"4XX": {"model": answers.Problem, "description": "Refused"}})


class Models:
    """Each is imported and loaded when it is first asked for, so that the server starts at once."""

    def __init__(
        self, ontology: Ontology, tagging: TaggingSettings | None = None, events: EventSettings | None = None
    ) -> None:
        self._ontology, self._events = ontology, events
        self.tagger = CurrentTagger(ontology, tagging)

    @cached_property
    def queries(self) -> "QueryReader":
        from giant.tagging.queries.reader import QueryReader

        return QueryReader(self._ontology)

    @cached_property
    def profiler(self) -> "Profiler":
        from giant.tagging.interests.profiler import Profiler

        return Profiler(self.queries, self.tagger, self._events)


async def _models(request: Request) -> Models:
    return request.app.state.models


Loaded = Annotated[Models, Depends(_models)]


@router.post("/tag", response_model=list[types.Tagged])
def tag(models: Loaded, body: types.ToTag) -> list[Json]:
    """The tags of each document, best first."""
    import pandas as pd

    rows = [(str(n if d.id is None else d.id), d.title, d.text) for n, d in enumerate(body.documents, 1)]
    return models.tagger.tag(pd.DataFrame(rows, columns=["id", "title", "text"], dtype=str))


@router.get("/query", response_model=types.Understood)
def query(
    models: Loaded, q: Annotated[str, Query(max_length=1000)], top: Annotated[int, Query(ge=1, le=100)] = 5
) -> Json:
    """A query's concepts, entities and categories, with rewrites, related searches and documents."""
    return models.queries(q, top)


@router.post("/query", response_model=list[types.Understood])
def queries(models: Loaded, body: types.Queries) -> list[Json]:
    """The same for several queries."""
    return models.queries.each(body.queries, body.top)


@router.post("/profile", response_model=list[types.Profile])
def profile(models: Loaded, body: types.ToProfile) -> list[Json]:
    """Each user's interests, and documents ranked for them. The history is not stored."""
    given = body.model_dump()
    return list(models.profiler(given["history"], given["documents"], body.at, body.half_life, body.top))
