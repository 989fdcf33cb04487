"""giant build"""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from giant.cli.log_options import Columns, Encoding, LastDays, Since, Titles, Until, with_options
from giant.cli.options import ConfigFile, Json, Scheduler
from giant.cli.output import print_json, print_table


def command(
    logs: Annotated[
        list[str] | None, typer.Argument(metavar="LOG", help="The log's files or URLs; * and ? match many.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="DIR", help="A new folder, or an ontology to refresh."),
    ] = None,
    titles: Titles = None,
    taxonomy: Annotated[str | None, typer.Option(metavar="FILE", help="A seed taxonomy to grow.")] = None,
    entities: Annotated[str | None, typer.Option(metavar="FILE", help="A list of known entities.")] = None,
    documents: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Documents whose titles are mined without queries."),
    ] = None,
    news: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Articles, or the folder of a forest made by `giant stories`."),
    ] = None,
    config: ConfigFile = None,
    columns: Columns = None,
    encoding: Encoding = None,
    since: Since = None,
    until: Until = None,
    last_days: LastDays = None,
    force: Annotated[
        bool, typer.Option("--force", help="Publish even if many nodes lose their evidence.")
    ] = False,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Build an ontology from a click log, or refresh one.

    Example: giant build examples/shop/clicks.csv --out ontology/
    """
    from giant.build import build_ontology

    settings = with_options(config, columns, encoding, since, until, last_days)
    files = {
        "titles": titles,
        "taxonomy": taxonomy,
        "entities": entities,
        "documents": documents,
        "news": news,
    }
    summary = build_ontology(logs or (), out, config=settings, force=force, scheduler=scheduler, **files)
    if json:
        print_json([summary])
    else:
        _print_summary(summary, str(out or settings.out), [str(job.out) for job in settings.exports])


def _listed(counts: dict[str, Any], form: str = "{count:,} {name}") -> str:
    parts = [form.format(name=name.replace("_", " "), count=count) for name, count in counts.items() if count]
    return ", ".join(parts) or "none"


def _print_summary(summary: dict[str, Any], out: str, exports: list[str]) -> None:
    log = summary["log"]
    of_log = [
        ("Rows", f"{log['rows_read']:,} read, {log['rows_kept']:,} kept"),
        ("Rows dropped", _listed(log["rows_dropped"], "{name}: {count:,}")),
        ("Queries dropped", _listed(log["queries_dropped"], "{name}: {count:,}")),
    ]
    sources = {"queries": log["queries"], "documents": log.get("documents_mined")}
    changes = summary["changes"] | {"lost their evidence": summary["lost_evidence"]}
    rows = [
        *(of_log if log["files"] else []),
        (
            "Groups",
            f"{summary['groups']:,}" + (f", from {_listed(sources)}" if any(sources.values()) else ""),
        ),
        ("Nodes", _listed(summary["nodes"])),
        ("Edges", _listed(summary["edges"])),
        ("Substitutions", f"{summary['substitutions']:,}"),
        *([("Changes", _listed(changes))] if summary["previous"] else []),
        *([("Exports", ", ".join(exports))] if exports else []),
        ("Seconds", _listed(summary["seconds"], "{name} {count:.1f}")),
    ]
    print(f"Published build {summary['build']} in {out}")
    print_table(["", ""], rows)
    print(f"Next: giant {'diff' if summary['previous'] else 'show'} {shlex.quote(out)}")
