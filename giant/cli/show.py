from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from giant.cli.options import Json, OntologyDir
from giant.cli.output import plain, print_json, print_table

if TYPE_CHECKING:
    from giant.ontology.reading import Ontology

Row = dict[str, Any]


def command(
    folder: OntologyDir,
    text: Annotated[
        str | None, typer.Argument(metavar="TEXT", help="A node's id, label, alias or query.")
    ] = None,
    depth: Annotated[int, typer.Option(min=1, metavar="N", help="Levels of the tree.")] = 3,
    top: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help="Entries of each list.  [default: 15 roots, 4 children, 10 of a node, 50 else]",
        ),
    ] = None,
    gaps: Annotated[
        bool, typer.Option("--gaps", help="List the types that the seed taxonomy lacks.")
    ] = False,
    decisions: Annotated[
        bool, typer.Option("--decisions", help="List decisions, flagged ones first.")
    ] = False,
    json: Json = False,
) -> None:
    """Print the tree, or one node with its evidence.

    Example: giant show ontology/ "camping tent"
    """
    from giant.ontology.reading import Ontology

    if gaps + decisions + (text is not None) > 1:
        raise typer.BadParameter("give one of TEXT, --gaps and --decisions.")
    ontology = Ontology(folder)
    if gaps:
        _gaps(ontology.gaps(limit=top or 50), json)
    elif decisions:
        _decisions(ontology, top or 50, json)
    elif text is not None:
        _node(ontology, text, top or 10, json)
    elif json:
        print_json(ontology.outline(depth, top or 15, top or 4))
    else:
        _tree(ontology.overview(), ontology.outline(depth, top or 15, top or 4))


def _tree(overview: Row, outline: list[Row]) -> None:
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in overview["kinds"].items()) or "none"
    if overview["clicks"]:
        print(f"Build {overview['build']}. Nodes: {kinds}. They cover {overview['covered']:.0%} of clicks.")
        print("Numbers are the clicks at and below a node.\n")
    else:
        print(f"Build {overview['build']}. Nodes: {kinds}.")
        print("There are no clicks, so nodes with the most documents come first.\n")
        outline = [row | {"demand": None} for row in outline]
    roots = [row for row in outline if row["depth"] == 0]
    for line in _branches(iter(outline), 0, len(roots), overview["roots"], ""):
        print(line)


def _branches(rows: Iterator[Row], depth: int, listed: int, total: int, indent: str) -> Iterator[str]:
    for place in range(listed):
        row = next(rows)
        fork, stem = ("", "") if depth == 0 else ("└─ ", "   ") if place == total - 1 else ("├─ ", "│  ")
        kind = "" if row["kind"] == "concept" else f"  [{row['kind']}]"
        unlisted = f"  (+{row['children']:,})" if row["children"] and not row["listed"] else ""
        demand = "" if row["demand"] is None else f"  {row['demand']:,}"
        yield f"{indent}{fork}{plain(row['label'])}{demand}{kind}{unlisted}"
        if row["listed"]:
            yield from _branches(rows, depth + 1, row["listed"], row["children"], indent + stem)
    if total > listed:
        yield f"{indent}{'└─ ' if depth else ''}... {total - listed:,} more"


def _labels(nodes: Iterable[Row], between: str = ", ") -> str:
    return between.join(node["label"] for node in nodes)


def _node(ontology: "Ontology", text: str, top: int, json: bool) -> None:
    best, *others = ontology.lookup(text)
    node = ontology.node(best["id"], top)
    if json:
        print_json([node])
        return
    print(f"{plain(node['label'])}  [{node['kind']}, {node['status']}]")
    facts = {"id": node["id"], "score": f"{node['score']:.2f}", "clicks": f"{node['clicks']:,}"}
    if node["kind"] == "substitution":
        print_table(["", ""], facts.items())
        _section(["Query", "Clicked title"], [(each["query"], each["title"]) for each in node["evidence"]])
        return
    facts |= _facts(node) | {"also matching": _labels(others)}
    print_table(["", ""], [(name, value) for name, value in facts.items() if value])
    _section(
        ["Demand", f"Children ({node['children']:,})"],
        [(c["demand"], c["label"]) for c in node["top_children"]],
    )
    _section(
        ["Clicks", f"Queries ({node['query_count']:,})"], [(q["clicks"], q["text"]) for q in node["queries"]]
    )
    _section(["Clicks", "Documents"], [(each["clicks"], each["title"]) for each in node["documents"]])


def _facts(node: Row) -> Row:
    def scored(nodes: list[Row]) -> str:
        return ", ".join(f"{each['label']} ({each['score']:.2f})" for each in nodes)

    graph = node["groups"][0]["graph"] if node["groups"] else None
    return {
        "with children": f"{node['demand']:,}" if node["children"] else "",
        "source": ", ".join(filter(None, (node["source"], node["role"]))),
        "builds without evidence": node["builds_without_evidence"],
        "definition": node["definition"],
        "aliases": ", ".join(each["alias"] for each in node["aliases"]),
        "merged ids": ", ".join(node["merged_ids"]),
        "path": _labels(node["path"], " > "),
        "parents": scored(node["parents"]),
        "other candidates": scored(node["candidates"]),
        "relations": ", ".join(f"{each['label']} ({each['type']})" for each in node["relations"]),
        "chosen words": " → ".join(graph["words"][word] for word in graph["tour"]) if graph else "",
    }


def _section(columns: list[str], rows: list[Any]) -> None:
    if rows:
        print()
        print_table(columns, rows)


def _gaps(page: Row, json: bool) -> None:
    if json:
        print_json(page["items"])
        return
    print(
        f"{len(page['items']):,} of {page['total']:,} types that the seed taxonomy lacks, most wanted first."
    )
    rows = [
        (
            gap["label"],
            gap["demand"],
            gap["query_count"],
            gap["document_count"],
            _place(gap["place"]),
            gap["id"],
        )
        for gap in page["items"]
    ]
    _section(["Type", "Demand", "Queries", "Documents", "Proposed place", "Id"], rows)


def _place(place: Row | None) -> str:
    return _labels([*place["path"], place][-3:], " > ") if place else "-"


def _decisions(ontology: "Ontology", top: int, json: bool) -> None:
    latest = ontology.decisions(limit=top)
    items = ontology.decisions(flagged=True, limit=None)["items"]
    items += [item for item in latest["items"] if not item["problem"]]
    if json:
        print_json(items)
        return
    print(f"{len(items):,} of {latest['total']:,} decisions: flagged ones, then the newest.")
    rows = [
        (
            *(item["at"][:16].replace("T", " "), item["who"], item["decision"], item["label"]),
            item["target"]["label"] if item["target"] else item["value"],
            f"flagged: {item['problem']}" if item["problem"] else item["state"],
        )
        for item in items
    ]
    _section(["When (UTC)", "Who", "Decision", "Node", "Value", "State"], rows)
