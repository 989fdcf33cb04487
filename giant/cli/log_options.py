"""The options of the commands that read logs."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from giant.errors import InputError

if TYPE_CHECKING:
    from giant.clicks.settings import LogSettings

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
    str | None, typer.Option(metavar="NAME", help="The files' encoding, such as gbk, if it is guessed wrong.")
]
Since = Annotated[datetime | None, typer.Option(formats=_DAY, metavar="DAY", help="The first day to read.")]
Until = Annotated[datetime | None, typer.Option(formats=_DAY, metavar="DAY", help="The last day to read.")]
LastDays = Annotated[int | None, typer.Option(min=1, metavar="N", help="Read only the log's last N days.")]


def with_options(
    settings: "LogSettings",
    columns: list[str] | None = None,
    encoding: str | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    last_days: int | None = None,
) -> "LogSettings":
    """The config's settings, with the command line's laid over them."""
    from pydantic import ValidationError

    from giant.clicks.settings import COLUMNS

    values = settings.model_dump()
    for mapping in columns or ():
        column, equals, name = mapping.partition("=")
        if not equals or column not in COLUMNS:
            raise InputError(
                f"--column {mapping}: write COLUMN=NAME, where COLUMN is one of {', '.join(COLUMNS)}."
            )
        values["columns"][column] = name
    given = {"encoding": encoding, "since": since, "until": until, "last_days": last_days}
    try:
        return settings.model_validate(values | {key: value for key, value in given.items() if value})
    except ValidationError as error:
        raise InputError(
            f"The time window is wrong: {error.errors()[0]['msg'].removeprefix('Value error, ')}."
        ) from None
