"""The whole ontology as tables, for exports."""

import numpy as np
import pandas as pd

from giant.ontology.draft import stack
from giant.ontology.evidence import aliases_of, is_rejected_alias
from giant.ontology.model import STATUSES, Snapshot
from giant.ontology.overlay import array_of
from giant.ontology.tree import edges_of
from giant.ontology.view import View
from giant.text.sensitive import is_adult


def take_snapshot(view: View) -> Snapshot:
    build, overlay = view.build, view.overlay
    nodes = build.table(
        "SELECT id, kind, label, status, source, score, clicks, definition, role, extra, adult FROM nodes"
    ).astype({"score": float, "adult": bool})
    home = np.arange(build.size)  # each node's survivor
    home[array_of(overlay.merged)] = array_of(map(overlay.survivor, overlay.merged))
    ids, statuses = nodes["id"].to_numpy(object), np.array(STATUSES, object)[overlay.status]
    nodes["status"] = statuses[: build.size]
    nodes["clicks"] = np.bincount(home, nodes["clicks"], build.size).astype(np.int64)
    if overlay.labels:
        nodes.loc[list(overlay.labels), "label"] = list(overlay.labels.values())
        nodes.loc[[node for node, label in overlay.labels.items() if is_adult(label)], "adult"] = True

    def by_id(table: pd.DataFrame) -> pd.DataFrame:
        table.insert(0, "id", ids[home[table["node"].to_numpy(np.int64)]])
        return table.drop(columns="node").reset_index(drop=True)

    edges = _edges(view, home)
    rules = build.table(
        "SELECT id, term, replacement, status, score, safe, clicks, evidence FROM substitutions"
    )
    rules = rules.astype({"score": float, "safe": bool}).assign(status=statuses[build.size :])
    redirects = build.rows("SELECT id, node FROM redirects") + [(ids[node], node) for node in overlay.merged]
    return Snapshot(
        nodes=nodes[home == np.arange(build.size)].reset_index(drop=True),
        aliases=by_id(_aliases(view, home)),
        edges=by_id(edges.assign(target=ids[edges["target"].to_numpy()])),
        queries=by_id(build.table("SELECT node, text, clicks FROM queries NOT INDEXED WHERE node >= 0")),
        substitutions=rules[rules["status"] != "retired"].reset_index(drop=True),
        catalogue_terms=pd.DataFrame(build.json("catalogue_terms")).astype(
            {"term": object, "documents": "int64"}
        ),
        redirects={id: ids[home[node]] for id, node in redirects},
    )


def _aliases(view: View, home: np.ndarray) -> pd.DataFrame:
    decided = {int(home[node]) for node in (*view.overlay.labels, *view.overlay.merged)}
    rows = [
        (node, alias, origin)
        for node, alias, origin in view.build.rows("SELECT node, alias, origin FROM aliases")
        if home[node] not in decided and not is_rejected_alias(view, node, alias, origin)
    ]
    rows += [
        (node, each["alias"], each["origin"]) for node in sorted(decided) for each in aliases_of(view, node)
    ]
    return pd.DataFrame(rows, columns=["node", "alias", "origin"])


def _edges(view: View, home: np.ndarray) -> pd.DataFrame:
    tree = view.tree
    edges = view.build.table("SELECT node, type, target, score FROM edges").astype({"score": float})
    edges = edges[(edges["type"] != "isA") | ~edges["node"].isin(tree.rewired)]
    new = view.build.scored(edges_of(tree.hierarchy, tree.rewired[tree.shown[tree.rewired]]))
    new.loc[new["node"].isin(view.overlay.moved), "score"] = 1.0
    edges = stack(edges, new[edges.columns])
    node, target = home[edges["node"].to_numpy()], home[edges["target"].to_numpy()]
    edges = edges.assign(node=node, target=target)[tree.shown[node] & tree.shown[target] & (node != target)]
    edges = edges.sort_values(["node", "score", "target"], ascending=[True, False, True])
    return edges.drop_duplicates(["node", "type", "target"])
