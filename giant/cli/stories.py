"""giant stories"""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from giant.cli.options import ConfigFile, Json
from giant.cli.output import plain, print_json, print_table

Row = dict[str, Any]


def command(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="A new folder, or a forest.")],
    articles: Annotated[
        list[Path] | None, typer.Argument(metavar="ARTICLES", help="Files of id, time, title, text.")
    ] = None,
    hot: Annotated[
        bool, typer.Option("--hot", help="Print the hot list: the default with no articles.")
    ] = False,
    trees: Annotated[bool, typer.Option("--trees", help="Print story trees, hottest first.")] = False,
    story: Annotated[
        str | None, typer.Option(metavar="ID", help="Print a story's or an event's tree.")
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="How many.  [default: 20 events; 5 trees, or all as JSON]"),
    ] = None,
    config: ConfigFile = None,
    json: Json = False,
) -> None:
    """Add articles to a forest of story trees, or print from it.

    Example: giant stories examples/news.jsonl --out forest/ && giant stories --out forest/ --trees
    """
    from giant.events.forest import Forest

    if hot + trees + (story is not None) > 1:
        raise typer.BadParameter("give one of --hot, --trees and --story.")
    if articles:
        from giant.stories import add_articles

        placed = add_articles(articles, out, config=config)
        if not json:
            _print_added(placed)
        elif not (hot or trees or story):
            print_json(placed.to_dict("records"))
            return
    forest = Forest(out)
    if story is not None or trees:
        found = forest.trees(top or (None if json else 5)) if story is None else [forest.story(story)]
        (print_json if json else _print_trees)(found)
    elif json:
        print_json(forest.hot(top or 20))
    else:
        rows = [
            (f"{e['heat']:.1f}", e["article_count"], _day(e), e["phrase"], e["story_label"], e["story"])
            for e in forest.hot(top or 20)
        ]
        print_table(["Heat", "Articles", "Began (UTC)", "Event", "Story", "Id"], rows)
        print(f"Next: giant stories --out {shlex.quote(str(out))} --trees")


def _print_added(placed: Any) -> None:
    print(
        f"{len(placed):,} articles, {placed['new'].sum():,} of them new, "
        f"in {placed['event'].nunique():,} events and {placed['story'].nunique():,} stories.\n"
    )


def _day(event: Row) -> str:
    return (event["time"] or "undated")[:16].replace("T", " ").ljust(16)


def _print_trees(stories: Any) -> None:
    from giant.events.timeline import branches

    for story in stories:
        print(f"{plain(story['label'])}  [{story['id']}]")
        for event, row in zip(story["events"], branches(story["events"]), strict=True):
            print(f"  {_day(event)}  {row}  {plain(event['phrase'])}  ({event['article_count']:,})")
        print()
