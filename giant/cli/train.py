"""giant train"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from giant.cli.options import (
    ConfigFile,
    Json,
    MatcherModel,
    ModelOut,
    PhraseModel,
    TaggedDocuments,
    Vocabulary,
)
from giant.cli.output import plain, print_json, print_scores

SUMMARY = "Train a model on your own data."


def phrases(
    out: ModelOut,
    data: Annotated[
        list[Path] | None,
        typer.Argument(metavar="DATA", help="Logs, and labelled groups: {queries, titles, kind, phrase}."),
    ] = None,
    ontology: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also learn from its decisions.")
    ] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Start from nothing instead of adapting a model.")
    ] = False,
    model: PhraseModel = None,
    config: ConfigFile = None,
    json: Json = False,
) -> None:
    """Adapt the phrase model to your log, with or without labels.

    Example: giant train phrases examples/shop/clicks.csv --out my-model/
    """
    from giant.mining import train_phrases

    report = train_phrases(
        data or [], out, ontology=ontology, from_scratch=from_scratch, model=model, config=config
    )
    if json:
        print_json([report])
        return
    print(f"Learned from {report['labelled']:,} labelled groups and {report['weak_labels']:,} weak labels.")
    print(plain(f"New patterns: {', '.join(report['new_patterns']) or 'none'}"))
    if report["after"]:
        print(f"Scores on {report['scored_on']} held out of training:")
        print_scores({when: report[when] for when in ("before", "after") if report[when]})
    print(f"Next: giant mine GROUPS --model {shlex.quote(str(out))}, or set phrases.model in the config.")


def matcher(
    data: Annotated[
        list[Path],
        typer.Argument(
            metavar="DATA", help="Articles with event and story, or pairs with same_event and same_story."
        ),
    ],
    out: ModelOut,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Start from nothing instead of adapting a model.")
    ] = False,
    siamese: Annotated[
        bool, typer.Option("--siamese", help="Add the Siamese encoder; starts from nothing.")
    ] = False,
    model: MatcherModel = None,
    config: ConfigFile = None,
    json: Json = False,
) -> None:
    """Teach the article matcher what you call one event and one story.

    Example: giant train matcher examples/pairs.jsonl --out my-matcher/
    """
    from giant.matching import train_matcher

    report = train_matcher(data, out, from_scratch=from_scratch, siamese=siamese, model=model, config=config)
    if json:
        print_json([report])
        return
    print(f"Learned from {report['pairs']:,} pairs. Accuracy on {report['held_out']:,} held out of training:")
    print_scores({when: report[when] for when in ("before", "after")})
    print(f"Next: giant match PAIRS --model {shlex.quote(str(out))}, or set `model` under [events].")


def tagger(
    data: TaggedDocuments,
    out: ModelOut,
    ontology: Vocabulary,
    config: ConfigFile = None,
    json: Json = False,
) -> None:
    """Teach the tagger how you tag.

    Documents without tags teach it only which entities are salient.

    Example: giant train tagger examples/shop/articles.jsonl --ontology examples/shop/taxonomy.csv -o tagger/
    """
    from giant.applying import train_tagger

    report = train_tagger(data, ontology, out, config=config)
    if json:
        print_json([report])
        return
    print(f"Learned from {report['documents']:,} documents, of which {report['tagged']:,} have tags.")
    if report["after"]:
        print("Scores on documents held out of training:")
        print_scores({when: report[when] for when in ("before", "after")})
    else:
        print("With no column tags, only salience was learned.")
    print(f"Next: giant tag DOCS --ontology {shlex.quote(str(ontology))} --model {shlex.quote(str(out))}")


COMMANDS = (phrases, matcher, tagger)
