"""giant check"""

from typing import Annotated, Any

import typer

from giant.cli.log_options import Columns, Encoding, LastDays, Since, Titles, Until, with_options
from giant.cli.options import ConfigFile, Json
from giant.cli.output import print_json, print_table
from giant.errors import InputError


def command(
    logs: Annotated[
        list[str] | None, typer.Argument(metavar="LOG", help="The log's files.  [default: the config's]")
    ] = None,
    titles: Titles = None,
    config: ConfigFile = None,
    columns: Columns = None,
    encoding: Encoding = None,
    since: Since = None,
    until: Until = None,
    last_days: LastDays = None,
    json: Json = False,
) -> None:
    """Say how a build would read a log, and what it can yield.

    Exits with 2 if a build would refuse the log.

    Example: giant check examples/shop/clicks.csv
    """
    from giant.checking import check

    settings = with_options(config, columns, encoding, since, until, last_days)
    report = check(logs or (), titles=titles, config=settings)
    if json:
        print_json([report])
    else:
        _print_report(report)
    if report["problem"]:
        raise InputError(report["problem"])


def _print_report(report: dict[str, Any]) -> None:
    def spaced(name: str) -> str:
        return name.replace("_", " ")

    def columns(file: dict[str, Any]) -> str:
        return ", ".join(c if c == name else f"{c}={name}" for c, name in file["columns"].items())

    def of_queries(reason: str) -> str:
        count = report["queries_dropped"].get(reason)
        return f"distinct queries: {count:,}" if count else ""

    files = [
        (f["file"], f"{f['format']} {f['encoding']}", f"{f['rows']:,}", columns(f)) for f in report["files"]
    ]
    print_table(["File", "Format", "Rows", "Columns"], files)
    sections: dict[str, list[tuple[str, ...]]] = {
        "Rows": [
            ("read", f"{report['rows_read']:,}", ""),
            ("kept", f"{report['rows_kept']:,}", " to ".join(report["window"] or ())),
            *((f"dropped: {spaced(r)}", f"{n:,}", of_queries(r)) for r, n in report["rows_dropped"].items()),
        ],
        "Click graph": [
            *((name, f"{report[name]:,}") for name in ("queries", "documents", "clicks")),
            *(
                (spaced(name), f"{value:.1%}" if isinstance(value, float) else f"{value:,}")
                for name, value in report["connectivity"].items()
            ),
        ],
        "Privacy": [("titles and URLs with something masked", f"{report['texts_masked']:,}")],
        "Can yield": [(line,) for line in report["can_yield"]],
        "Cannot yield": [(line,) for line in report["cannot_yield"]],
        "Warnings": [(line,) for line in report["warnings"]],
    }
    for title, rows in sections.items():
        if rows:
            print(f"\n{title}")
            print_table([""] * len(rows[0]), rows)
