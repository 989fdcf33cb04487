"""giant tag"""

from pathlib import Path
from typing import Annotated

import typer

from giant.cli.options import ConfigFile, Json, Scheduler, TaggerModel, Vocabulary
from giant.cli.output import plain, print_json


def command(
    documents: Annotated[
        Path,
        typer.Argument(
            metavar="DOCS",
            help="A table or JSON Lines of {id, title, text}, or one document as .txt, .md or .html.",
        ),
    ],
    ontology: Vocabulary,
    model: TaggerModel = None,
    topics: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="A model made by `giant topics`: doubt entities that are off topic."
        ),
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(min=1, max=40, metavar="N", help="The most tags for a document. [default: 10]"),
    ] = None,
    min_score: Annotated[
        float | None,
        typer.Option(min=0, max=1, metavar="P", help="Leave out less likely tags. [default: 0.05]"),
    ] = None,
    scheduler: Scheduler = None,
    config: ConfigFile = None,
    json: Json = False,
) -> None:
    """Tag documents with an ontology's or a taxonomy's nodes.

    Each tag says why it was given. No training is needed.

    Example: giant tag examples/shop/articles.jsonl --ontology examples/shop/taxonomy.csv
    """
    from giant.applying import stream_tags

    lines = stream_tags(
        documents,
        ontology,
        model=model,
        topics=topics,
        top=top,
        min_score=min_score,
        scheduler=scheduler,
        config=config,
    )
    if json:
        print_json(lines)
        return
    for line in lines:
        print(plain(line["id"]))
        tags = [f"{tag['score']:.2f}  {tag['label']} ({tag['kind']}): {tag['why']}" for tag in line["tags"]]
        print(*(f"  {plain(tag)}" for tag in tags or ["no tags"]), sep="\n")
