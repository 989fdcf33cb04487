"""giant evaluate"""

from pathlib import Path
from typing import Annotated

import typer

from giant.cli.options import (
    ConfigFile,
    Json,
    PhraseModel,
    TaggedDocuments,
    TaggerModel,
    Vocabulary,
)
from giant.cli.output import print_json, print_scores

SUMMARY = "Score a model on labelled data."


def phrases(
    data: Annotated[
        list[Path],
        typer.Argument(metavar="DATA", help="Labelled groups: {queries, titles, kind, phrase}."),
    ],
    model: PhraseModel = None,
    config: ConfigFile = None,
    json: Json = False,
) -> None:
    """Score the phrase model on each file of labelled groups.

    Example: giant evaluate phrases examples/groups.jsonl
    """
    from giant.mining import evaluate_phrases

    scores = {str(file): evaluate_phrases(file, model=model, config=config) for file in data}
    if json:
        print_json({"data": file} | score for file, score in scores.items())
    else:
        print_scores(scores)


def tagger(
    data: TaggedDocuments,
    ontology: Vocabulary,
    model: TaggerModel = None,
    config: ConfigFile = None,
    json: Json = False,
) -> None:
    """Score the tagger on each file of tagged documents.

    Example: giant evaluate tagger examples/shop/articles.jsonl --ontology examples/shop/taxonomy.csv
    """
    from giant.applying import evaluate_tagger

    scores = dict(
        zip(map(str, data), evaluate_tagger(data, ontology, model=model, config=config), strict=True)
    )
    if json:
        print_json({"data": file} | score for file, score in scores.items())
    else:
        print_scores(scores)


COMMANDS = (phrases, tagger)
