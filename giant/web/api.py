"""The JSON API. Each route is a call on `Ontology`; its docstring is what /docs shows."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request

from giant.errors import InputError
from giant.ontology.journal import this_user
from giant.ontology.reading import Decision, Filter, Ontology
from giant.ontology.view import Json
from giant.web import answers, news, questions
from giant.web.marking import mark_evidence

MOST_IN_BULK = 20_000

router = APIRouter(prefix="/api", responses={"4XX": {"model": answers.Problem, "description": "Refused"}})


async def _ontology(request: Request) -> Ontology:
    return request.app.state.ontology


Store = Annotated[Ontology, Depends(_ontology)]
Offset = Annotated[int, Query(ge=0, le=questions.LARGEST)]
Limit = Annotated[int, Query(ge=0, le=1000)]
Text = Annotated[str, Query(max_length=1000)]


@router.get("/state", response_model=answers.State)
def state(store: Store, request: Request) -> Json:
    """The published build, the revision of the decisions, and what this server allows."""
    access = request.app.state.access
    return store.head()._asdict() | {
        "name": store.folder.resolve().name,
        "read_only": access.read_only,
        "user": None if access.token else this_user(),
    }


@router.get("/queue", response_model=answers.Page[answers.Queued])
def queue(store: Store, wanted: Annotated[questions.QueuePage, Query()]) -> Json:
    """Nodes and substitutions to review, by demand and doubt."""
    return store.queue(Filter(**wanted.model_dump(exclude={"offset", "limit"})), wanted.offset, wanted.limit)


@router.get("/node", response_model=answers.Node | answers.Substitution)
def node(store: Store, id: Text, limit: Limit = 20) -> Json:
    """A node or a substitution, with its evidence and decisions. A merged node's id gives its survivor."""
    found = mark_evidence(store.node(id, limit))
    found["decisions"] = store.decisions(found["id"], limit=limit)["items"]
    return found if found["kind"] == "substitution" else found | {"history": store.clicks(id)}


@router.get("/children", response_model=answers.Page[answers.Card])
def children(store: Store, id: Text | None = None, offset: Offset = 0, limit: Limit = 50) -> Json:
    """A node's children, or without an id the roots, most wanted first."""
    return store.children(id, offset, limit)


@router.get("/search", response_model=list[answers.Match])
def search(store: Store, q: Text, limit: Limit = 20) -> list[Json]:
    """Nodes whose id, label, alias or query matches the text, in Chinese or English."""
    return store.search(q, limit)


@router.get("/explain", response_model=answers.Fate)
def explain(store: Store, q: Text) -> Json:
    """What became of a query."""
    from giant.clicks.screening import screen

    return store.explain(q, screen)


@router.get("/overview", response_model=answers.Overview)
def overview(store: Store) -> Json:
    """The funnel from rows to nodes, the share of demand covered, and counts of what changed."""
    return store.overview()


@router.get("/changes", response_model=answers.Changes)
def changes(
    store: Store, change: questions.Change | None = None, offset: Offset = 0, limit: Limit = 50
) -> Json:
    """What changed since the build before. The offset and the limit count within each kind of change."""
    return store.diff(change, offset, limit)


@router.get("/gaps", response_model=answers.Page[answers.Gap])
def gaps(store: Store, offset: Offset = 0, limit: Limit = 50) -> Json:
    """Types that people search for and the seed taxonomy lacks, most wanted first."""
    return store.gaps(offset, limit)


@router.get("/unclicked", response_model=answers.Page[answers.Unclicked])
def unclicked(store: Store, offset: Offset = 0, limit: Limit = 20) -> Json:
    """Queries that got no click, most searched first, each with its nearest node."""
    return store.unclicked(offset, limit)


@router.get("/hot", response_model=list[answers.Event])
def hot(store: Store, request: Request, limit: Limit = 50) -> list[Json]:
    """News events by their article count, decayed with time."""
    return news.hot(store.view(), request.app.state.forest, limit)


@router.get("/story", response_model=answers.Story)
def story(store: Store, request: Request, id: Text) -> Json:
    """The tree of a story, by its id or by that of one of its events."""
    return news.story(store.view(), request.app.state.forest, id)


@router.get("/decisions", response_model=answers.Page[answers.Decided])
def decisions(
    store: Store, id: Text | None = None, flagged: bool = False, offset: Offset = 0, limit: Limit = 50
) -> Json:
    """Decisions, newest first: all, those about one node, or those that cannot apply to this build."""
    return store.decisions(id, flagged, offset, limit)


@router.post("/decisions", response_model=answers.Receipt)
def decide(store: Store, body: questions.Decisions) -> Json:
    """Make all of the decisions or none. Answers 409 if a node was changed after `seen`."""
    return store.decide([Decision(**each.model_dump()) for each in body.decisions], body.who)


@router.post("/bulk", response_model=answers.Receipt)
def decide_in_bulk(store: Store, body: questions.Bulk) -> Json:
    """Accept or reject all that passes a filter, as one batch. Answers 409 if that is no longer `total`."""
    if body.total > MOST_IN_BULK:
        raise InputError(f"At most {MOST_IN_BULK:,} can be decided at once. Narrow the filter.")
    ids = store.ids(Filter(**body.filter.model_dump()))
    if len(ids) != body.total:
        raise HTTPException(
            409, f"Nothing was changed: the filter now holds {len(ids):,}, not {body.total:,}."
        )
    return store.decide([Decision(id, body.decision, seen=body.seen) for id in ids], body.who)


@router.post("/undo", response_model=answers.Undone)
def undo(store: Store, body: questions.Undo) -> Json:
    """Withdraw a batch of decisions. Answers 409 if someone else has since decided on one of its nodes."""
    return store.undo(body.batch, body.who)
