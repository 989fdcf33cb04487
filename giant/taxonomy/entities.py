"""Entities: which the log mentions, what each one is, and which go together."""

from dataclasses import replace

import numpy as np
import pandas as pd

from giant.clicks.log import ClickLog
from giant.ontology.draft import Draft
from giant.taxonomy.correlations import correlations
from giant.taxonomy.drafts import (
    add_aliases,
    add_edges,
    add_nodes,
    fold_nodes,
    isa_edges,
    names_of,
    nodes_by_key,
)
from giant.taxonomy.entity_list import check_ids
from giant.taxonomy.member_pairs import candidate_pairs
from giant.taxonomy.membership import members
from giant.taxonomy.products import link_products
from giant.taxonomy.usage import usage_of
from giant.text.keys import phrase_key
from giant.text.linker import Linker


def relate_entities(draft: Draft, log: ClickLog, entities: pd.DataFrame | None = None) -> Draft:
    """Add the listed entities that the log mentions, isA edges for all entities, and `correlate` edges.

    `entities` comes from `read_entities`. Nodes may be folded together, which changes row numbers.
    """
    types: dict[int, list[str]] = {}
    if entities is not None:
        draft, types = _add_listed(draft, log, entities)
        draft = _add_types(draft, types)
    names = names_of(draft, np.flatnonzero(draft.nodes["kind"] == "entity"))
    mentions = Linker(names["name"].tolist()).longest(usage_of(log).tokens)
    mentions["entity"] = names["node"].to_numpy()[mentions["name"]]

    found = members(candidate_pairs(draft, log, mentions), draft, log, mentions, types)
    new = found[found["entity"] < 0].drop_duplicates("key")
    draft, rows = add_nodes(
        draft, kind="entity", label=new["name"], source="log", score=new["score"].to_numpy()
    )
    found["entity"] = np.where(
        found["entity"] < 0, found["key"].map(pd.Series(rows, new["key"])), found["entity"]
    )
    draft = add_edges(draft, found["entity"], "isA", found["concept"], found["score"])
    draft = link_products(draft, log)

    titled = found[found["document"] >= 0].rename(columns={"document": "text"})
    occurrences = pd.concat([table[["entity", "text"]].astype(int) for table in (mentions, titled)])
    near = correlations(*_contexts(log, occurrences))
    return add_edges(draft, near["node"], "correlate", near["target"], near["score"])


def _add_listed(draft: Draft, log: ClickLog, entities: pd.DataFrame) -> tuple[Draft, dict[int, list[str]]]:
    """Give a node to each listed entity that was mined or is mentioned. Also gives those nodes' types."""
    entities = entities.reset_index(drop=True)
    names = pd.concat([entities["name"], entities["aliases"].explode().dropna()])  # a name wins over an alias
    mined = _mined_as(draft, entities, names)
    mentioned = names.index[Linker(names.tolist()).longest(usage_of(log).tokens)["name"]]
    new = entities.loc[mentioned.unique().difference(list(mined))]
    draft, rows = add_nodes(draft, kind="entity", label=new["name"], source="list")
    row_of = {entity: nodes[0] for entity, nodes in mined.items()} | dict(zip(new.index, rows, strict=True))
    draft, moved = fold_nodes(draft, {node: nodes[0] for nodes in mined.values() for node in nodes[1:]})

    listed = entities.loc[list(row_of)].assign(node=moved[list(row_of.values())])
    mined_labels = draft.nodes["label"].iloc[listed["node"]]
    draft = _describe(draft, listed[draft.nodes["source"].to_numpy()[listed["node"]] != "seed"])
    given = listed.explode("aliases").dropna(subset="aliases")
    draft = add_aliases(draft, given["node"], given["aliases"], "given")
    renamed = mined_labels[
        [phrase_key(a) != phrase_key(b) for a, b in zip(mined_labels, listed["name"], strict=True)]
    ]
    draft = add_aliases(draft, renamed.index, renamed, "synonym")
    return draft, dict(zip(listed["node"].tolist(), listed["types"], strict=True))


def _mined_as(draft: Draft, entities: pd.DataFrame, names: pd.Series) -> dict[int, list[int]]:
    """The nodes that each listed entity already is: a seed node with its id, or mined ones with its names."""
    nodes = draft.nodes
    seeds = {given: row for row, given in nodes.loc[nodes["source"] == "seed", "given_id"].items() if given}
    check_ids(entities, nodes[nodes["source"] == "seed"].rename(columns={"given_id": "id"}))
    found = {entity: [seeds[given]] for entity, given in enumerate(entities["id"].tolist()) if given in seeds}
    is_open = nodes["source"].isin(["mined", "derived"]) & nodes["kind"].isin(["concept", "entity"])
    known, taken = nodes_by_key(draft, np.flatnonzero(is_open)), {-1}
    for entity, name in zip(names.index.tolist(), names.tolist(), strict=True):
        if (node := known.get(phrase_key(name), -1)) not in taken:
            taken.add(node)
            found.setdefault(entity, []).append(node)
    return found


def _describe(draft: Draft, listed: pd.DataFrame) -> Draft:
    """The list's word on its entities holds, except that a concept with narrower kinds stays a concept."""
    nodes = draft.nodes.copy()
    for column, given in (("label", "name"), ("given_id", "id"), ("definition", "definition")):
        nodes.loc[listed["node"], column] = listed[given].to_numpy()
    nodes.loc[np.setdiff1d(listed["node"], isa_edges(draft)["target"]), ["kind", "role"]] = ["entity", ""]
    return replace(draft, nodes=nodes)


def _add_types(draft: Draft, types: dict[int, list[str]]) -> Draft:
    """An isA edge to each given type, which is a concept or seed node of that name, or else a new concept."""
    given = [(node, name, phrase_key(name)) for node, names in types.items() for name in names]
    known = nodes_by_key(draft, np.flatnonzero(draft.nodes["kind"] == "concept"))
    known |= nodes_by_key(draft, np.flatnonzero(draft.nodes["source"] == "seed"))
    new = {key: name for _, name, key in sorted(given, key=lambda row: row[1:]) if key and key not in known}
    draft, rows = add_nodes(draft, kind="concept", label=new.values(), source="list", role="type")
    known |= dict(zip(new, rows.tolist(), strict=True))
    edges = [(node, known[key]) for node, _, key in given if key]
    return add_edges(draft, [node for node, _ in edges], "isA", [target for _, target in edges])


def _contexts(log: ClickLog, occurrences: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Entities and their contexts: a query with its clicked titles, or two consecutive searches."""
    titles, queries = len(log.documents), np.arange(len(log.queries))
    steps = len(queries) + np.arange(len(log.successions))
    parts = [
        (log.clicks["document"], log.clicks["query"]),
        (titles + queries, queries),
        (titles + log.successions["query"], steps),
        (titles + log.successions["next"], steps),
    ]
    texts, contexts = (np.concatenate(column).astype(int) for column in zip(*parts, strict=True))
    found = occurrences.merge(pd.DataFrame({"text": texts, "context": contexts}))
    return found["entity"].to_numpy(), found["context"].to_numpy()
