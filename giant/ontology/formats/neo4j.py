"""Neo4j: the two CSV files of `neo4j-admin database import`, or one script for cypher-shell."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from giant.ontology.formats.selection import Selection, grouped
from giant.ontology.formats.spreadsheet import csv_lines

TYPES = {"isA": "IS_A", "involve": "INVOLVE", "correlate": "CORRELATE"}
BATCH = 1000


def write_nodes(selection: Selection) -> Iterator[str]:
    header = (
        "id:ID",
        "label",
        "status",
        "score:float",
        "clicks:long",
        "definition",
        "aliases:string[]",
        ":LABEL",
    )
    table = (
        (
            *(node.id, node.label, node.status, round(node.score, 4), node.clicks, node.definition),
            # The importer has no escape for its array delimiter, so one in an alias becomes full-width.
            ";".join(alias.replace(";", "；") for alias in selection.aliases.get(node.id, ())),
            f"Node;{node.kind.title()}",
        )
        for node in selection.records()
    )
    return csv_lines(chain([header], table))


def write_relationships(selection: Selection) -> Iterator[str]:
    return csv_lines(chain([(":START_ID", ":END_ID", ":TYPE", "score:float")], _relationships(selection)))


def write_script(selection: Selection) -> Iterator[str]:
    """It merges by id, so it can run on a live database, on top of the seed, and more than once."""
    yield "CREATE CONSTRAINT giant_node_id IF NOT EXISTS FOR (n:Node) REQUIRE n.id IS UNIQUE;\n"
    aliases = selection.aliases
    nodes = (
        (n.kind, [n.id, n.label, n.status, round(n.score, 4), n.clicks, n.definition, aliases.get(n.id, [])])
        for n in selection.records()
    )
    for kind, table in grouped(nodes).items():
        yield from _for_each_row(
            table,
            f"MERGE (n:Node {{id: row[0]}}) SET n:{kind.title()}, n.label = row[1], n.status = row[2], "
            "n.score = row[3], n.clicks = row[4], n.definition = row[5], n.aliases = row[6]",
        )
    edges = ((type, [id, target, score]) for id, target, type, score in _relationships(selection))
    for type, table in grouped(edges).items():
        yield from _for_each_row(
            table,
            "MERGE (a:Node {id: row[0]}) MERGE (b:Node {id: row[1]}) "
            f"MERGE (a)-[r:{type}]->(b) SET r.score = row[2]",
        )


def _relationships(selection: Selection) -> Iterator[tuple[str, str, str, float]]:
    for id in selection.nodes["id"].tolist():
        for type, target, score in selection.edges.get(id, ()):
            yield id, target, TYPES[type], score


def _for_each_row(table: list[Any], statement: str) -> Iterable[str]:
    """JSON's lists, numbers and strings are Cypher's too."""
    for start in range(0, len(table), BATCH):
        # Cypher may resolve \uXXXX before it reads strings, so no "u" follows an escaped backslash.
        data = json.dumps(table[start : start + BATCH], ensure_ascii=False).split(r"\\")
        escaped = r"\\".join(r"\u0075" + part[1:] if part[:1] == "u" else part for part in data)
        yield f"UNWIND {escaped} AS row\n{statement};\n"
