"""giant mine"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from giant.cli.options import ConfigFile, Json, PhraseModel
from giant.cli.output import plain, print_json, print_table
from giant.files import replacing
from giant.ontology.word_graph import WordGraph

_FIELDS = ["id", "kind", "phrase", "score"]


def command(
    groups: Annotated[Path, typer.Argument(metavar="GROUPS", help="Lines of {id, queries, titles}.")],
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the words' probabilities, the tour and the runners-up.")
    ] = False,
    pictures: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Draw each group's interaction graph, as 1.svg, 2.svg, ..."),
    ] = None,
    model: PhraseModel = None,
    config: ConfigFile = None,
    json: Json = False,
) -> None:
    """Mine a phrase from each group of queries and titles.

    Example: giant mine examples/groups.jsonl --explain
    """
    from giant.mining import mine

    mined = mine(groups, model=model, config=config)
    lines = [dict(zip(_FIELDS, row, strict=True)) for row in mined[_FIELDS].to_numpy().tolist()]
    graphs = [WordGraph.from_row(row) for row in mined.to_dict("records")] if explain or pictures else []
    if pictures:
        _draw(graphs, pictures)
    if json:
        print_json(
            [line | asdict(graph) for line, graph in zip(lines, graphs, strict=True)] if explain else lines
        )
    elif explain:
        for line, graph in zip(lines, graphs, strict=True):
            _explain(line, graph)
    else:
        print_table(_FIELDS, (list(line.values()) for line in lines))


def _draw(graphs: list[WordGraph], folder: Path) -> None:
    from giant.phrases.picture import draw

    for number, graph in enumerate(graphs, 1):
        with replacing(folder / f"{number}.svg") as scratch:
            scratch.write_text(draw(graph), "utf-8")


def _explain(line: dict[str, Any], graph: WordGraph) -> None:
    words = sorted(zip(graph.probabilities, graph.words, strict=True), key=lambda pair: -pair[0])
    print(plain(f"{line['id']}: {line['phrase'] or '-'} ({line['kind']}, {line['score']:.2f})"))
    rows = [
        ("words", ", ".join(f"{word} {chance:.2f}" for chance, word in words)),
        ("tour", " → ".join(["start", *(graph.words[word] for word in graph.tour), "end"])),
        ("runners-up", ", ".join(f"{phrase} {score:.2f}" for phrase, score in graph.runners_up) or "none"),
    ]
    print_table(["", ""], rows)
