"""The log's own categories as a tree, with each node under those that take its clicks."""

from collections import Counter

import pandas as pd

from giant.clicks.graph import matrix
from giant.ontology.draft import Draft
from giant.ontology.identity import name_key
from giant.taxonomy.drafts import add_edges, add_nodes, isa_edges, of_nodes

MIN_SHARE = 0.3

# A category is known by the keys of its path, so that "Tools > Drills" and "tools > drill" are one.
Place = tuple[str, ...]


def link_categories(draft: Draft) -> Draft:
    """Add the documents' categories, and an isA edge to the deepest ones with over 30% of a node's clicks."""
    paths = sorted(set(draft.documents["category"].unique()) - {""})
    steps = {path: [step.strip() for step in path.split(" > ") if step.strip()] for path in paths}
    places = {path: tuple(map(name_key, names)) for path, names in steps.items()}
    labels = {
        places[path][: depth + 1]: name for path in reversed(paths) for depth, name in enumerate(steps[path])
    }
    if not labels:
        return draft
    draft, rows = _add_tree(draft, dict(sorted(labels.items())))
    lineage = pd.DataFrame(
        [
            (path, rows[place[: depth + 1]], rows.get(place[:depth], -1))
            for path, place in places.items()
            for depth in range(len(place))
        ],
        columns=["category", "target", "above"],
    )
    shares = _shares(draft, lineage)
    passed = shares[shares["share"] > MIN_SHARE]
    # A category that passes takes its ancestors with it, and only the deepest needs an edge.
    implied = pd.MultiIndex.from_frame(passed[["node", "above"]])
    deepest = passed[~pd.MultiIndex.from_frame(passed[["node", "target"]]).isin(implied)]
    return add_edges(draft, deepest["node"], "isA", deepest["target"], deepest["share"])


def _add_tree(draft: Draft, labels: dict[Place, str]) -> tuple[Draft, dict[Place, int]]:
    repeats = Counter(place[-1] for place in labels)

    def label(place: Place) -> str:
        """Two "Accessories" are told apart by where they stand."""
        if repeats[place[-1]] == 1 or len(place) == 1:
            return labels[place]
        return f"{labels[place]} ({label(place[:-1])})"

    draft, added = add_nodes(draft, kind="category", label=map(label, labels), source="log")
    rows = dict(zip(labels, added.tolist(), strict=True))
    inner = [place for place in labels if len(place) > 1]
    return add_edges(draft, [rows[p] for p in inner], "isA", [rows[p[:-1]] for p in inner]), rows


def _shares(draft: Draft, lineage: pd.DataFrame) -> pd.DataFrame:
    """node, target, above, share: how much of each node's clicks falls in or below each category."""
    documents = of_nodes(draft, draft.documents)
    codes, paths = pd.factorize(documents["category"])
    size = len(draft.nodes)
    clicks = matrix(documents["node"], codes, documents["clicks"].to_numpy(float), (size, len(paths)))
    # A derived parent has no clicks of its own, and is judged by its children's.
    source = draft.nodes["source"].to_numpy()
    edges = isa_edges(draft)
    edges = edges[source[edges["target"]] == "derived"]
    children = matrix(edges["target"], edges["node"], 1, (size, size))
    clicks = clicks + children @ (clicks + children @ clicks)
    totals, cells = clicks.sum(axis=1), clicks.tocoo()
    shares = pd.DataFrame(
        {"node": cells.row, "category": paths[cells.col], "share": cells.data / totals[cells.row]}
    )
    shares = shares.merge(lineage, on="category")
    return shares.groupby(["node", "target", "above"], as_index=False)["share"].sum()
