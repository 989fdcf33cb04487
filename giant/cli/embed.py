"""giant embed"""

from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from giant.cli.options import Json
from giant.cli.output import plain, print_json, print_table
from giant.errors import InputError

if TYPE_CHECKING:
    from giant.embeddings.embedding import Embedding

Model = Enum("Model", {name: name for name in ("transe", "deepwalk", "colake")}, type=str)  # type: ignore[misc]
Keys = Enum("Keys", {name: name for name in ("id", "label")}, type=str)  # type: ignore[misc]


def _file(help: str, *names: str) -> Any:
    return typer.Option(*names, metavar="FILE", help=help)


def _number(help: str, most: int) -> Any:
    return typer.Option(metavar="N", min=1, max=most, help=help)


def command(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="DIR_OR_TRIPLES",
            help="An ontology's folder, a taxonomy, or a table of head, relation, tail.",
        ),
    ],
    model: Annotated[
        Model | None,
        typer.Option(help="transe (the default) and deepwalk read edges; colake reads text too."),
    ] = None,
    out: Annotated[Path | None, _file("Write the vectors, in word2vec text format.", "--out", "-o")] = None,
    keys: Annotated[Keys, typer.Option(help="What names a vector in that file.")] = Keys["id"],
    neighbours: Annotated[
        list[str] | None, typer.Option(metavar="NODE", help="List the nodes nearest to this id or label.")
    ] = None,
    top: Annotated[int, _number("How many neighbours.", 10_000)] = 10,
    suggest: Annotated[
        int | None, _number("List so many likely missing isA and correlate edges.", 100_000)
    ] = None,
    vectors: Annotated[Path | None, _file("List neighbours by these saved vectors, and learn none.")] = None,
    names: Annotated[
        Path | None, _file("For triples: a table of id, name and optionally definition.")
    ] = None,
    relations: Annotated[Path | None, _file("transe: write the relations' vectors too.")] = None,
    dimensions: Annotated[
        int | None, _number("transe, deepwalk: a vector's width; 64 by default.", 1024)
    ] = None,
    epochs: Annotated[int | None, _number("transe, deepwalk: passes over the graph.", 100_000)] = None,
    documents: Annotated[Path | None, _file("colake: a table with title or text, to learn from.")] = None,
    encoder: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="colake: the encoder to continue, a folder or a hub name."),
    ] = None,
    steps: Annotated[
        int | None, _number("colake: training steps; at most 400 by default.", 1_000_000)
    ] = None,
    checkpoint: Annotated[
        Path | None, typer.Option(metavar="DIR", help="colake: keep the model here, and resume or reuse it.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, max=2**32 - 1, help="Makes a run repeatable.")] = 0,
    json: Json = False,
) -> None:
    """Learn node vectors; list neighbours or missing edges.

    Example: giant embed examples/shop/taxonomy.csv --model transe -o vectors.txt --neighbours tents
    """
    from giant.embeddings.embedding import embed, load_embedding, unknown_node
    from giant.embeddings.graph import read_graph
    from giant.embeddings.vector_file import check_replaceable, write_vectors

    name = model.value if model else "transe"
    training: dict[str, Any] = {"dimensions": dimensions, "epochs": epochs, "steps": steps}
    training |= {"documents": documents, "encoder": encoder, "checkpoint": checkpoint}
    if not (out or neighbours or suggest or relations or checkpoint):
        raise InputError("Nothing was asked for. Give -o FILE, --neighbours NODE or --suggest N.")
    if vectors and any([model, out, suggest, relations, *training.values()]):
        raise InputError("--vectors only lists neighbours. Leave it out to train a model.")
    if relations and (name != "transe" or (out and relations.resolve() == out.resolve())):
        raise InputError("--relations needs --model transe, and a file other than that of -o.")
    for path in filter(None, (out, relations)):
        check_replaceable(path)
    graph = read_graph(source, names)
    for text in neighbours or ():  # before the training, which may be long
        if name != "colake" and graph.find(text) is None:
            raise unknown_node(graph, text)
    if suggest:
        from giant.embeddings.suggestions.scoring import check_suggestible

        check_suggestible(graph)

    found = load_embedding(graph, vectors) if vectors else embed(graph, name, seed=seed, **training)
    if out:
        found.save(out, keys.value)
    if relations and found.relations is not None:
        write_vectors(relations, graph.relations, found.relations)
    for text in neighbours or ():
        _print_neighbours(text, found.neighbours(text, top), json)
    if suggest:
        _print_suggestions(found.suggest(suggest, seed), json)
    if out:
        _print_summary(found, out, json and not (neighbours or suggest))


def _print_neighbours(text: str, nearest: list[dict[str, Any]], json: bool) -> None:
    if json:
        print_json([{"node": text, "neighbours": nearest}])
    else:
        rows = ([each["label"], each["id"], f"{each['score']:.2f}"] for each in nearest)
        print_table([f"Nearest to {plain(text)}", "Id", "Cosine"], rows)


def _print_suggestions(edges: list[dict[str, Any]], json: bool) -> None:
    if json:
        print_json(edges)
    elif edges:
        rows = ([edge["label"], edge["type"], edge["to_label"], f"{edge['score']:.2f}"] for edge in edges)
        print_table(["Node", "Missing edge", "To", "Score"], rows)
    else:
        print("No edge is suggested.")


def _print_summary(found: "Embedding", out: Path, json: bool) -> None:
    from giant.progress import log

    count, width, edges = int(found.placed.sum()), found.vectors.shape[1], len(found.graph.triples)
    log.info("Wrote %s vectors of width %d, from %s edges, to %s", f"{count:,}", width, f"{edges:,}", out)
    if json:
        print_json(
            [{"model": found.model, "nodes": count, "edges": edges, "dimensions": width, "file": str(out)}]
        )
