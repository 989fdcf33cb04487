from giant.taxonomy.categories import link_categories
from giant.taxonomy.drafts import add_edges, add_nodes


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


def test_a_seed_category_is_not_added_again(start, edges):
    _, draft = start(rows(("driver", "drill > Cordless", 1)))
    draft, (tools, drills) = add_nodes(draft, kind="category", label=["Tools", "Drills"], source="seed")
    linked = link_categories(add_edges(draft, [drills], "isA", [tools]))
    assert edges(linked) == {("Drills", "Tools"), ("Cordless", "Drills"), ("driver", "Cordless")}


def test_a_derived_parent_takes_its_childrens_category(start, edges):
    _, draft = start(rows(("pole saw", "Tools", 1)))
    draft, saw = add_nodes(draft, kind="concept", label=["saw"], source="derived")
    assert ("saw", "Tools") in edges(link_categories(add_edges(draft, [0], "isA", saw)))
