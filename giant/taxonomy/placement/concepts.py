"""`giant build --taxonomy`: the seed joins the draft, and the draft's concepts find their places in it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from giant.clicks.graph import matrix
from giant.ontology.draft import Draft
from giant.ontology.model import Taxonomy
from giant.taxonomy.drafts import add_aliases, add_edges, add_nodes, fold_nodes, isa_edges
from giant.taxonomy.placement.coverage import are_covered
from giant.taxonomy.placement.documents import companions, document_vectors
from giant.taxonomy.placement.judging import SURE, Evidence, judge, namesake
from giant.taxonomy.placement.names import Names
from giant.taxonomy.placement.placer import Placer, Ranking
from giant.taxonomy.placement.seed import one_blas_thread
from giant.taxonomy.placement.settings import PlacementSettings

MIN_STRANGER_SCORE = 0.85  # a brand or a size is enough to make a name strange
MIN_CANDIDATE_SCORE = 0.02
CANDIDATES = 4


@one_blas_thread
def place_concepts(
    draft: Draft, taxonomy: Taxonomy, settings: PlacementSettings, cache: Path, moves: pd.DataFrame
) -> Draft:
    """Add the seed, fold into it the nodes that it already has, and place the others.

    `moves` has the label of each node that an analyst moved, and the id of the parent it was given.
    """
    placer = Placer(_with_examples(taxonomy, moves), settings, cache)
    nodes = draft.nodes
    own = np.flatnonzero((nodes["kind"] == "concept") | (nodes["source"] == "log"))
    draft, rows = add_seed(_mark_covered(draft, taxonomy), taxonomy)
    # An example stands for its parent, so that whatever is placed under it goes there.
    seeds = pd.Index(taxonomy.nodes["id"]).get_indexer(placer.nodes["id"])
    is_example = seeds < 0
    homes = rows[np.where(is_example, seeds[placer.tree.parent], seeds)]

    names, labels = Names(placer.nodes), nodes["label"].to_numpy()
    namesakes = {row: matches for row in own.tolist() if (matches := names.find(labels[row]))}
    found = _recognise(draft, namesakes, placer)
    subjects = np.setdiff1d(_needing_a_place(draft, own), list(found))
    if len(subjects):
        ranking = judge(placer, _gather(draft, subjects, found, placer))
        # What lands under its own namesake is that node after all.
        firsts = zip(subjects.tolist(), ranking.parents[:, 0], ranking.scores[:, 0], strict=True)
        found |= {
            row: node for row, node, score in firsts if score >= SURE and node in namesakes.get(row, ())
        }
        draft = _attach(draft, subjects, replace(ranking, parents=homes[ranking.parents]))
    same = {row: homes[node] for row, node in found.items() if not is_example[node]}
    moved = {row: homes[node] for row, node in found.items() if is_example[node]}
    return _fold(add_edges(draft, list(moved), "isA", list(moved.values())), same)


def _mark_covered(draft: Draft, taxonomy: Taxonomy) -> Draft:
    nodes = draft.nodes.copy()
    types = nodes["label"][nodes["role"] == "type"]
    names = taxonomy.nodes["label"][~taxonomy.nodes["deprecated"].astype(bool)]
    nodes.loc[types.index[are_covered(types, names)], "role"] = "covered"
    return replace(draft, nodes=nodes)


def _fold(draft: Draft, same: dict[int, int]) -> Draft:
    """A seed node gains the evidence and the children of what it absorbs, but never a parent."""
    edges, candidates = draft.edges, draft.candidates
    edges = edges[(edges["type"] != "isA") | ~edges["node"].isin(same)]
    return fold_nodes(
        replace(draft, edges=edges, candidates=candidates[~candidates["node"].isin(same)]), same
    )[0]


def _with_examples(taxonomy: Taxonomy, moves: pd.DataFrame) -> Taxonomy:
    """The taxonomy with each move as one more leaf, which trains the placer and draws in similar concepts."""
    live = taxonomy.nodes[~taxonomy.nodes["deprecated"].astype(bool)]
    moves = moves[moves["parent"].isin(live["id"])].drop_duplicates("label", keep="last").sort_values("label")
    if moves.empty:
        return taxonomy
    names = Names(live)
    moves = moves[[not names.find(label) for label in moves["label"]]]
    moves = moves.assign(id=[f"\0{number}" for number in range(len(moves))])
    leaves = moves[["id", "label"]].assign(
        definition="", aliases=[[]] * len(moves), deprecated=False, extra=""
    )
    return Taxonomy(
        pd.concat([taxonomy.nodes, leaves], ignore_index=True),
        pd.concat([taxonomy.parents, moves[["id", "parent"]]], ignore_index=True),
    )


def add_seed(draft: Draft, taxonomy: Taxonomy) -> tuple[Draft, np.ndarray]:
    nodes = taxonomy.nodes.reset_index(drop=True)
    draft, rows = add_nodes(
        draft,
        kind="category",
        label=nodes["label"],
        source="seed",
        given_id=nodes["id"],
        definition=nodes["definition"],
        extra=nodes["extra"],
    )
    child, parent = (
        rows[pd.Index(nodes["id"]).get_indexer(taxonomy.parents[end])] for end in ("id", "parent")
    )
    aliases = nodes["aliases"].explode().dropna()
    return add_aliases(add_edges(draft, child, "isA", parent), rows[aliases.index], aliases, "given"), rows


def _recognise(draft: Draft, named: dict[int, list[int]], placer: Placer) -> dict[int, int]:
    """The draft's nodes that have the name of one of the placer's, and documents that do not gainsay it."""
    documents = document_vectors(draft, np.fromiter(named, int), placer.seed.read)
    found = {row: namesake(placer, named[row], vector) for row, vector in zip(named, documents, strict=True)}
    return {row: node for row, node in found.items() if node is not None}


def _needing_a_place(draft: Draft, rows: np.ndarray) -> np.ndarray:
    """Types, and whatever has no parent of its own kind. A variant goes where its type goes."""
    edges, kinds = isa_edges(draft), draft.nodes["kind"].to_numpy()
    has_parent = np.isin(rows, edges["node"][kinds[edges["node"]] == kinds[edges["target"]]])
    return rows[~has_parent | (draft.nodes["role"].to_numpy()[rows] != "variant")]


def _gather(draft: Draft, subjects: np.ndarray, found: dict[int, int], placer: Placer) -> Evidence:
    count, size = len(subjects), len(placer.tree)
    filed = isa_edges(draft)
    filed = filed[filed["node"].isin(subjects) & filed["target"].isin(found)]
    sharing = companions(draft, np.append(subjects, np.fromiter(found, int)))[:count]
    return Evidence(
        draft.nodes["label"].iloc[subjects].tolist(),
        document_vectors(draft, subjects, placer.seed.read),
        matrix(
            subjects.searchsorted(filed["node"]), filed["target"].map(found), filed["score"], (count, size)
        ),
        sharing[:, :count],
        sharing[:, count:] @ matrix(range(len(found)), list(found.values()), 1, (len(found), size)),
    )


def _attach(draft: Draft, subjects: np.ndarray, ranking: Ranking) -> Draft:
    options = pd.DataFrame(
        {
            "node": np.repeat(subjects, ranking.parents.shape[1]),
            "target": ranking.parents.ravel(),
            "score": ranking.scores.ravel().astype(float),
        }
    )
    options = options.groupby(["node", "target"], as_index=False).sum()
    options = options.sort_values(["node", "score"], ascending=[True, False], kind="stable").round(4)
    options = options[options["score"] >= MIN_CANDIDATE_SCORE].groupby("node").head(1 + CANDIDATES)
    least = np.where(options["node"].isin(subjects[ranking.declined]), MIN_STRANGER_SCORE, SURE)
    chosen = ~options["node"].duplicated() & (options["score"] >= least)
    edges, others = options[chosen], options[~chosen]
    candidates = pd.concat(
        [draft.candidates, others] if len(draft.candidates) else [others], ignore_index=True
    )
    return add_edges(
        replace(draft, candidates=candidates), edges["node"], "isA", edges["target"], edges["score"]
    )
