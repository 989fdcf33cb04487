"""giant evaluate"""

from pathlib import Path
from typing import Annotated, Any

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


def _print(scores: dict[str, dict[str, Any]], json: bool) -> None:
    if json:
        print_json({"data": file} | score for file, score in scores.items())
    else:
        print_scores(scores)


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

    _print({str(file): evaluate_phrases(file, model=model, config=config) for file in data}, json)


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

    _print({str(file): evaluate_tagger(file, ontology, model=model, config=config) for file in data}, json)


COMMANDS = (phrases, tagger)
