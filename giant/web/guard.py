"""Who is answered: the Host, the Origin, the token, whether they may decide, and how much they send."""

import re
from dataclasses import dataclass
from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_BODY = 4_000_000  # bytes
_TOO_LARGE = f"A request may hold {LARGEST_BODY:,} bytes. Send it in parts, or use the command line."
_ONLY_READING = ("/api/tag", "/api/query", "/api/profile")  # though they are posted to
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|(\w[\w.-]*))(?::\d{1,5})?")
_HEADERS = {
    # Trusted Types make the browser refuse any string as markup, whatever a script tries.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


@dataclass(frozen=True)
class Access:
    names: frozenset[str] = frozenset()  # hosts, besides loopback and the address that was called
    token: str | None = None
    read_only: bool = False


def host_name(host: str) -> str | None:
    """A Host header without its port, which a tunnel may change."""
    found = _HOST.fullmatch(host.lower())
    return (found[1] or found[2]) if found else None


def problem(status: int, message: str) -> JSONResponse:
    return JSONResponse(
        {"message": message}, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None
    )


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self._instead(Request(scope)) if scope["type"] == "http" else None
        await (answer or self.app)(scope, _limited(receive), send_with_headers)

    def _instead(self, request: Request) -> Response | None:
        """The answer to a request that must not reach the app."""
        host, names = request.headers.get("host", "").lower(), self.access.names
        called = (request.scope.get("server") or _LOOPBACK)[0]
        if host_name(host) not in (*_LOOPBACK, called, *names):
            return problem(403, "This Host is not known. If it is yours, start with --allow-host NAME.")
        if request.headers.get("origin", f"http://{host}").lower() not in (
            f"http://{host}",
            f"https://{host}",
        ):
            return problem(403, "Requests from another site's pages are refused.")
        if self.access.token and (answer := _ask_for_token(request, self.access.token)):
            return answer
        reading = request.method in ("GET", "HEAD") or request.scope["path"] in _ONLY_READING
        if self.access.read_only and not reading:
            return problem(403, "The server is read-only. To decide, start it without --read-only.")
        if int(request.headers.get("content-length", 0)) > LARGEST_BODY:
            return problem(413, _TOO_LARGE)
        return None


def _limited(receive: Receive) -> Receive:
    """A body sent in chunks states no length, so it is counted as it comes."""
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        if (size := size + len(message.get("body", b""))) > LARGEST_BODY:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return counted


def _ask_for_token(request: Request, token: str) -> Response | None:
    def is_right(given: str) -> bool:
        return compare_digest(given.encode(), token.encode())

    cookie = f"giant_{request.scope['server'][1]}"  # browsers share cookies between a host's ports
    if request.scope["path"] == "/" and is_right(request.query_params.get("token", "")):
        answer = RedirectResponse("/", 303)  # takes the token out of the address bar
        answer.set_cookie(
            cookie, token, httponly=True, samesite="lax", secure=request.scope["scheme"] == "https"
        )
        return answer
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    if is_right(request.cookies.get(cookie, "")) or (scheme.lower() == "bearer" and is_right(bearer)):
        return None
    return problem(401, "This needs the token. Open the link that giant serve printed when it last started.")
