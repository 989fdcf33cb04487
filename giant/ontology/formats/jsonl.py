"""A JSON line for each node. Its fields are a contract with users' scripts."""

import json
from collections.abc import Iterator

from giant.ontology.formats.selection import Selection, grouped


def write(selection: Selection) -> Iterator[str]:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    merged = grouped((survivor, id) for id, survivor in selection.snapshot.redirects.items())
    for node in selection.records():
        edges = selection.edges.get(node.id, ())
        line = {
            "id": node.id,
            "kind": node.kind,
            "label": node.label,
            "aliases": selection.aliases.get(node.id, []),
            "status": node.status,
            "clicks": node.clicks,
            "queries": selection.queries.get(node.id, []),
            "edges": [{"type": type, "to": target, "score": score} for type, target, score in edges],
            "merged_ids": merged.get(node.id, []),
        }
        # JSON allows these three unescaped, but many scripts would end the line there.
        text = encode(line).replace("\x85", r"\u0085").replace("\u2028", r"\u2028")
        yield text.replace("\u2029", r"\u2029") + "\n"
