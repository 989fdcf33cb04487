from dataclasses import replace

import pandas as pd
import pytest

from giant.ontology.draft import Draft
from giant.ontology.formats import read_taxonomy
from giant.taxonomy.categories import link_categories
from giant.taxonomy.drafts import add_edges, add_nodes
from giant.taxonomy.placement.concepts import place_concepts
from giant.taxonomy.placement.coverage import are_covered

PATHS = {
    "Hardware": ["Washers", "Bolts", "Wood Screws"],
    "Laundry": ["Washing Machines", "Clothes Dryers", "Ironing Boards"],
    "Camping": ["Tents", "Camping Stoves", "Sleeping Bags"],
}


@pytest.fixture
def taxonomy():
    rows = [(top, top, "") for top in PATHS] + [(leaf, leaf, top) for top in PATHS for leaf in PATHS[top]]
    return read_taxonomy(pd.DataFrame(rows, columns=["id", "label", "parent"]))


@pytest.fixture
def grow(taxonomy, lexical, cache):
    def run(draft, moves=()):
        moves = pd.DataFrame(list(moves), columns=["label", "parent"])
        return place_concepts(draft, taxonomy, lexical, cache, moves)

    return run


def draft_of(titles, category="", role="type"):
    """A concept for each label, with one group and one document of five clicks."""
    draft, rows = add_nodes(Draft(), kind="concept", label=titles, source="mined", clicks=5, role=role)
    groups = pd.DataFrame({"node": rows}).reindex(columns=draft.groups.columns)
    documents = {"group": rows, "key": "", "title": list(titles.values()), "category": category, "clicks": 5}
    return replace(draft, groups=groups, documents=pd.DataFrame(documents))


def pairs(draft, table="edges"):
    labels, table = draft.nodes["label"], getattr(draft, table)
    return {
        (labels[node], labels[target]) for node, target in zip(table["node"], table["target"], strict=True)
    }


def parents(draft, label):
    return {parent for child, parent in pairs(draft) if child == label}


def test_the_seed_arrives_unchanged_in_an_empty_draft(grow, taxonomy):
    taxonomy.nodes.at[0, "aliases"] = ["Ironmongery"]
    taxonomy.nodes.loc[0, ["definition", "extra"]] = ["Metal goods.", '{"iri": "urn:x"}']
    draft = grow(Draft())
    seeds = draft.nodes.rename(columns={"given_id": "id"})
    columns = ["id", "label", "definition", "extra"]
    assert seeds[columns].to_dict("records") == taxonomy.nodes[columns].to_dict("records")
    assert set(zip(seeds["kind"], seeds["source"], strict=True)) == {("category", "seed")}
    assert pairs(draft) == set(taxonomy.parents.itertuples(index=False))
    assert draft.aliases.to_numpy().tolist() == [[0, "Ironmongery", "given"]]


def test_a_concept_that_is_a_seed_node_gives_it_evidence_and_children_but_no_parent(grow):
    titles = {"camping stove": "Acme camping stove", "stove": "Acme stove", "red camping stove": "Red stove"}
    draft = grow(add_edges(draft_of(titles, role=["type", "type", "variant"]), [0, 2], "isA", [1, 0]))
    node = draft.nodes.iloc[draft.groups["node"][0]]
    assert (node["label"], node["source"], node["clicks"]) == ("Camping Stoves", "seed", 5)
    assert parents(draft, "Camping Stoves") == {"Camping"}
    assert parents(draft, "red camping stove") == {"Camping Stoves"}


def test_documents_decide_what_a_name_means(grow):
    assert "washer" not in set(grow(draft_of({"washer": "Steel washers, hardware pack"})).nodes["label"])
    draft = grow(draft_of({"washer": "Laundry washing machine, front load"}))
    assert parents(draft, "washer") == {"Washing Machines"}


def test_a_variant_is_left_to_its_type(grow):
    titles = {"dome tent": "Acme dome tent", "blue dome tent": "Blue dome tent"}
    draft = grow(add_edges(draft_of(titles, role=["type", "variant"]), [1], "isA", [0]))
    assert parents(draft, "dome tent") == {"Tents"}
    assert parents(draft, "blue dome tent") == {"dome tent"}


def test_a_log_category_folds_into_its_seed_node(grow):
    draft = grow(link_categories(draft_of({"yurt": "Felt yurt"}, category="Outdoor > Tents")))
    assert list(draft.nodes["label"]).count("Tents") == 1
    assert parents(draft, "yurt") == {"Tents"}
    assert parents(draft, "Tents") == {"Camping"}


def test_a_stranger_gets_candidates_but_no_parent(grow):
    draft = grow(draft_of({"quantum gravity": "Lectures on quantum gravity", "dome tent": "Dome tent"}))
    assert parents(draft, "quantum gravity") == set()
    assert "quantum gravity" in dict(pairs(draft, "candidates"))
    assert not pairs(draft, "candidates") & pairs(draft)


def test_a_deprecated_node_stays_but_gains_nothing(grow, taxonomy):
    taxonomy.nodes["deprecated"] = taxonomy.nodes["label"] == "Tents"
    draft = grow(draft_of({"tent": "Camping tent", "dome tent": "Dome tent"}))
    assert {"Tents", "tent"} <= set(draft.nodes["label"])
    assert "Tents" not in {parent for _, parent in pairs(draft) | pairs(draft, "candidates")}


def test_a_move_teaches_where_similar_concepts_go(grow):
    start = draft_of({"felt yurt": "Felt yurt", "canvas yurt": "Canvas yurt"})
    assert parents(grow(start), "canvas yurt") != {"Tents"}
    draft = grow(start, [("felt yurt", "Tents"), ("x", "an id that is no seed's"), ("Bolts", "Laundry")])
    assert parents(draft, "felt yurt") == parents(draft, "canvas yurt") == {"Tents"}
    assert len(draft.nodes) == len(grow(start).nodes)


def test_a_concept_torn_between_siblings_goes_under_their_parent(grow):
    draft = grow(draft_of({"washer bolt screw": "Hardware assortment"}))
    assert parents(draft, "washer bolt screw") == {"Hardware"}


@pytest.mark.parametrize(
    ("label", "covered"),
    [
        ("bolt", True), ("wall tiles", True), ("shower enclosure", True), ("cover", True), ("螺栓", True),
        ("floor tile", False), ("spa cover", False), ("drill", False), ("膨胀螺栓", False),
    ],
)  # fmt: skip
def test_a_type_that_the_seed_lists_or_divides_is_covered(label, covered):
    names = ["Nuts & Bolts", "Wall & Ceiling Tile", "Shower Doors and Enclosures", "螺母和螺栓"]
    assert are_covered([label], [*names, "Grill Covers", "Pool Covers", "Hammer Drills"]) == [covered]
