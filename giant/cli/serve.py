"""giant serve"""

from pathlib import Path
from typing import Annotated

import typer

from giant.cli.options import ConfigFile, OntologyDir, TaggerModel


def command(
    folder: OntologyDir,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    host: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="Where to listen. Off loopback, a token is made and asked for."),
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name that people reach it by, such as a proxy's."),
    ] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Refuse every decision.")] = False,
    news: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A forest to show as it grows, not as it was built.")
    ] = None,
    model: TaggerModel = None,
    config: ConfigFile = None,
) -> None:
    """Review an ontology in the browser, and serve its JSON API.

    Example: giant serve ontology/ --port 8000
    """
    from giant.web.server import serve

    serve(
        folder, host=host, port=port, allow_hosts=allow_host or (), read_only=read_only, news=news,
        model=model, config=config,
    )  # fmt: skip
