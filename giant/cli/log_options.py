"""The options of the commands that read logs."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from giant.errors import InputError

if TYPE_CHECKING:
    from giant.config import Config, ConfigSource

_DAY = ["%Y-%m-%d"]

Titles = Annotated[
    str | None,
    typer.Option(
        metavar="FILE", help="A catalogue or crawl (url or doc_id, title, category) for the log's documents."
    ),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="COLUMN=NAME", help="Your name for a column, as query=kw. Repeat for more."
    ),
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The encoding, such as gbk, if it is guessed wrong.")
]
Since = Annotated[datetime | None, typer.Option(formats=_DAY, metavar="DAY", help="The first day to read.")]
Until = Annotated[datetime | None, typer.Option(formats=_DAY, metavar="DAY", help="The last day to read.")]
LastDays = Annotated[int | None, typer.Option(min=1, metavar="N", help="Read only the log's last N days.")]


def with_options(
    config: "ConfigSource",
    columns: list[str] | None = None,
    encoding: str | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    last_days: int | None = None,
) -> "Config":
    """The config, with the command line's options laid over its [log]."""
    from giant.clicks.settings import COLUMNS
    from giant.config import load_config

    config, named = load_config(config), {}
    for mapping in columns or ():
        column, equals, name = mapping.partition("=")
        if not equals or column not in COLUMNS:
            raise InputError(
                f"--column {mapping}: write COLUMN=NAME, where COLUMN is one of {', '.join(COLUMNS)}."
            )
        named[column] = name
    window = {"since": since, "until": until, "last_days": last_days}
    log = config.log.changed(columns=config.log.columns | named, encoding=encoding or None, **window)
    return config.changed(log=log)
