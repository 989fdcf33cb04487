"""The app: the API, the page, and errors as JSON."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

import giant
from giant.errors import GiantError, InputError
from giant.events.forest import Forest
from giant.ontology.reading import Conflict, NotFound, Ontology, Refused
from giant.web import api, service
from giant.web.guard import Access, Guard, problem

STATIC = Path(__file__).with_name("static")
_STATUSES = ((Conflict, 409), (NotFound, 404), (InputError, 400), (GiantError, 500))
_NAMED_FAULTS = 3

mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which browsers will not run


def create_app(
    ontology: Ontology, access: Access, forest: Forest | None = None, models: service.Models | None = None
) -> FastAPI:
    app = FastAPI(
        title="GIANT",
        version=giant.__version__,
        summary="The published build, with the analysts' decisions laid over it.",
        openapi_url="/api/openapi.json",
        docs_url=None,  # FastAPI's own pages load from a CDN; /docs is one of our views
        redoc_url=None,
    )
    app.state.ontology, app.state.access, app.state.forest = ontology, access, forest
    app.state.models = models or service.Models(ontology)
    app.include_router(api.router)
    app.include_router(service.router)
    app.mount("/static", StaticFiles(directory=STATIC))
    for path in ("", *(view.stem for view in (STATIC / "views").glob("*.js"))):
        app.add_route(f"/{path}", _page, include_in_schema=False)
    app.exception_handler(GiantError)(_explain_error)
    app.exception_handler(RequestValidationError)(_explain_invalid)
    app.exception_handler(HTTPException)(_explain_status)
    app.add_middleware(Guard, access=access)
    return app


async def _page(_: Request) -> FileResponse:
    return FileResponse(STATIC / "index.html")


async def _explain_error(_: Request, error: GiantError) -> JSONResponse:
    status = next(status for kind, status in _STATUSES if isinstance(error, kind))
    if not isinstance(error, Refused):
        return problem(status, str(error))
    faults = [{"id": decision.id, "fault": fault} for decision, fault in error.faults]
    named = " ".join(each["fault"] for each in faults[:_NAMED_FAULTS])
    return JSONResponse({"message": f"Nothing was changed: {named}", "faults": faults}, status)


async def _explain_invalid(_: Request, error: RequestValidationError) -> JSONResponse:
    faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors()[:_NAMED_FAULTS])
    return problem(422, " ".join(faults))


async def _explain_status(_: Request, error: HTTPException) -> JSONResponse:
    return problem(error.status_code, error.detail)
