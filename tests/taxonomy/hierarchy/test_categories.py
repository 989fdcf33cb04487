import pandas as pd

from giant.ontology.formats import read_taxonomy
from giant.taxonomy.categories import link_categories
from giant.taxonomy.drafts import add_edges, add_nodes
from giant.taxonomy.hierarchy import tidy_hierarchy
from giant.taxonomy.placement.concepts import place_concepts
from giant.taxonomy.placement.settings import PlacementSettings


def rows(*clicks):
    return [
        {"query": query, "title": f"{query} {number}", "category": category, "clicks": count}
        for number, (query, category, count) in enumerate(clicks)
    ]


def test_a_node_goes_under_the_deepest_categories_with_its_clicks(start, edges):
    spread = [("gift", f"Tools > {name}", 5) for name in ("Drills", "Saws", "Files", "Vices")]
    _, draft = start(rows(("driver", "Tools > Drills", 8), ("driver", "Garden", 2), ("help", "", 5), *spread))
    linked = link_categories(draft)
    tree = {(name, "Tools") for name in ("Drills", "Saws", "Files", "Vices")}
    assert edges(linked) == tree | {("driver", "Drills"), ("gift", "Tools")}
    assert set(linked.nodes["source"][linked.nodes["kind"] == "category"]) == {"log"}


def test_one_name_in_two_places_is_two_categories(start, edges):
    _, draft = start(rows(("bit", "Tools > Parts", 1), ("nozzle", "Garden > Parts", 1)))
    assert {("bit", "Parts (Tools)"), ("nozzle", "Parts (Garden)")} <= edges(link_categories(draft))


def test_a_seed_category_is_not_added_again(start, edges, tmp_path):
    _, draft = start(rows(("driver", "drill > Cordless", 1)))
    seed = read_taxonomy(pd.DataFrame({"id": ["1", "2"], "label": ["Tools", "Drills"], "parent": ["", "1"]}))
    moves, lexical = pd.DataFrame(columns=["label", "parent"]), PlacementSettings(encoder="lexical")
    linked = tidy_hierarchy(place_concepts(link_categories(draft), seed, lexical, tmp_path, moves))
    assert edges(linked) == {("Drills", "Tools"), ("Cordless", "Drills"), ("driver", "Cordless")}


def test_a_derived_parent_takes_its_childrens_category(start, edges):
    _, draft = start(rows(("pole saw", "Tools", 1)))
    draft, saw = add_nodes(draft, kind="concept", label=["saw"], source="derived")
    assert ("saw", "Tools") in edges(link_categories(add_edges(draft, [0], "isA", saw)))
