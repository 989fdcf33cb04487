"""Listening on a port."""

import secrets
import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

import uvicorn

from giant.config import ConfigSource, load_config
from giant.errors import InputError
from giant.events.forest import Forest
from giant.ontology.reading import Ontology
from giant.web.app import create_app
from giant.web.guard import Access, host_name
from giant.web.service import Models


def serve(
    ontology: Ontology | Path | str,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    allow_hosts: Sequence[str] = (),
    read_only: bool = False,
    news: Path | str | None = None,
    model: Path | str | None = None,
    config: ConfigSource = None,
) -> None:
    """Print the address, and answer until interrupted. `allow_hosts` are more values of the Host header."""
    config = load_config(config)
    ontology, forest = Ontology.of(ontology), Forest(news) if news else None
    allowed = set(map(_checked_name, allow_hosts))
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        # Another name means a proxy, and so visitors from other machines.
        private = ip_address(address).is_loopback and not allow_hosts
        if not private:
            allowed |= {socket.gethostname().lower(), host.lower()}
        access = Access(frozenset(allowed), None if private else secrets.token_urlsafe(24), read_only)
        models = Models(ontology, config.tagging.changed(model=model), config.events)
        app = create_app(ontology, access, forest, models)
        shown = socket.gethostname() if ip_address(address).is_unspecified else host
        link = f"http://{f'[{shown}]' if ':' in shown else shown}:{port}/"
        print(f"Serving build {ontology.head().build}{', read-only' if read_only else ''}. Ctrl+C stops it.")
        if access.token:
            print(f"Anyone with this link is let in. Scripts send 'Authorization: Bearer {access.token}'.")
        print(f"{link}?token={access.token}" if access.token else link, flush=True)
        # An access log would hold the token, and whatever people search for.
        quiet = uvicorn.Config(app, log_level="warning", access_log=False, server_header=False, ws="none")
        with suppress(KeyboardInterrupt):
            uvicorn.Server(quiet).run([listener])


def _checked_name(name: str) -> str:
    if found := host_name(name):
        return found
    raise InputError(f"--allow-host {name!r} is no host name. Write it as in review.example.org.")


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"Cannot listen on {host!r}, port {port}: {error}. "
            "Choose another --port (0 takes a free one), or a --host that is an address of this machine."
        ) from None
    # asyncio sets this only on sockets of its own; without it each answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
