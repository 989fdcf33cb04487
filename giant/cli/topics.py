"""giant topics"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from giant.cli.options import Json
from giant.cli.output import print_json, print_table

_MODELS = ["lda", "kge-link", "kge-corr", "concept", "graph-sparse", "taxonomy-walk"]
_SHOWN = 50  # documents


def command(
    documents: Annotated[Path, typer.Argument(metavar="DOCS", help="A file of id, title, text.")],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="DIR", help="For the model and its report.")
    ] = None,
    ontology: Annotated[
        Path | None, typer.Option(metavar="DIR_OR_FILE", help="An ontology's folder, or a taxonomy file.")
    ] = None,
    topics: Annotated[
        int | None, typer.Option(metavar="K", help="How many.  [default: by the documents, up to 30]")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            autocompletion=lambda: _MODELS,
            help=f"{', '.join(_MODELS)}.  [default: concept with an ontology, else lda]",
        ),
    ] = None,
    vectors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For the kge models: a file from `giant embed`.")
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="WORDS", help="Words to leave out, with commas between.")
    ] = None,
    sweeps: Annotated[int, typer.Option(metavar="N", help="Passes of the sampler.")] = 500,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same model.")] = 0,
    apply: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Give the documents the topics of this saved model.")
    ] = None,
    json: Json = False,
) -> None:
    """Find what documents are about, in an ontology's terms.

    Example: giant topics examples/reviews.jsonl --ontology examples/shop/taxonomy.csv --out topics/
    """
    if apply is not None:
        if out or ontology or topics or model or vectors or ignore:
            raise typer.BadParameter("--apply prints its result, and takes no option but --json.")
        _apply(apply, documents, json)
        return
    if out is None:
        raise typer.BadParameter("give --out DIR to fit a model, or --apply DIR to use one.")
    from giant.topics.finding import find_topics
    from giant.topics.result import REPORT

    found = find_topics(
        documents, out, ontology=ontology, model=model, topics=topics, sweeps=sweeps, seed=seed,
        vectors=vectors, ignore=ignore or (),
    )  # fmt: skip
    if json:
        print_json(found.topics)
        return
    rows = [
        (t["topic"], t["name"], f"{t['share']:.1%}", f"{t['coherence']:.2f}", " ".join(t["words"][:8]))
        for t in found.topics
    ]
    print_table(["", "Topic", "Share", "Coherence", "Words"], rows)
    print(f"\nRead {out / REPORT} in a browser.")
    print(f"For new documents: giant topics DOCS --apply {shlex.quote(str(out))}")


def _apply(folder: Path, documents: Path, json: bool) -> None:
    from itertools import islice

    from giant.topics.model import TopicModel

    lines = TopicModel.load(folder).apply(documents)
    if json:
        print_json(lines)
        return
    rows = [
        (line["id"], line["known_words"], line["topic"], line["name"], f"{max(line['mixture']):.0%}")
        if line["mixture"]
        else (line["id"], 0, "", "", "")
        for line in islice(lines, _SHOWN + 1)
    ]
    print_table(["Document", "Known words", "", "Chief topic", "Share"], rows[:_SHOWN])
    if len(rows) > _SHOWN:
        print(f"\nThese are the first {_SHOWN}. --json gives every document's whole mixture.")
