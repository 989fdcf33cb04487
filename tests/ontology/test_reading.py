import json
import subprocess
import sys

import pytest

from giant.clicks.screening import screen
from giant.errors import InputError
from giant.ontology.reading import Filter, NotFound, Ontology
from tests.ontology.drafting import decide, ids_of, node, publish, seed, shop


def labels(items):
    return [item["label"] for item in items]


def test_reading_loads_neither_torch_nor_pandas(folder):
    code = f"""
import sys
from giant.ontology.reading import Decision, Ontology
o = Ontology({str(folder)!r})
o.decide([Decision("12", "reject")]), o.queue(), o.node("007"), o.search("耳机"), o.unclicked(), o.overview()
assert not {{"torch", "pandas", "pyarrow"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_tree_is_ordered_by_the_demand_below_each_node(folder):
    ontology = Ontology(folder)
    roots = ontology.children(limit=2)
    assert [(root["label"], root["demand"], root["children"]) for root in roots["items"]] == [
        ("Tools", 77, 2),
        ("sofa", 9, 0),
    ]
    assert roots["total"] == 5
    assert labels(ontology.children("007")["items"]) == ["Drills", "saw"]
    decide(folder, ("hammer drill", "reject"))
    assert labels(ontology.children("007")["items"]) == ["saw", "Drills"]
    assert labels(ontology.children("007", offset=1)["items"]) == ["Drills"]


def test_a_node_comes_with_its_evidence(folder):
    ids, ontology = ids_of(folder), Ontology(folder)
    saw = ontology.node(ids["circular saw"])
    assert json.loads(json.dumps(saw))["id"] == ids["circular saw"]
    assert labels(saw["path"]) == ["Tools", "saw"]
    assert saw["queries"] == [{"text": "circular saw", "clicks": 15}]
    assert [document["title"] for document in saw["documents"]] == ["7 in. saw", "Worm drive saw"]
    assert saw["groups"][0]["graph"]["arcs"] == [(0, 1, "query")]
    assert labels(saw["relations"]) == ["acme"]
    assert labels(ontology.node(ids["acme"])["relations"]) == ["circular saw"]
    assert labels(ontology.node(ids["cordless hammer drill"])["candidates"]) == ["saw"]
    with pytest.raises(NotFound):
        ontology.node("nope")


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("saw", ["saw", "circular saw", "table saw"]),
        ("HAMMER-drills", ["hammer drill"]),
        ("co", ["cordless hammer drill", "couch"]),
        ("rcul", ["circular saw"]),
        ("drill cordl", ["cordless hammer drill"]),
        ("power", ["Drills"]),
        ("with tab", ["table saw"]),
        ("机", ["无线耳机"]),
        ("藍牙", ["无线耳机"]),
        ("007", ["Tools"]),
        ("%", []),
        ("' or 1=1 --", []),
        ("\udcff", []),
        (" ", []),
    ],
    ids=ascii,
)
def test_search_finds_any_part_of_a_label_alias_or_query(folder, text, found):
    assert labels(Ontology(folder).search(text)) == found


def test_search_follows_decisions(folder):
    decide(folder, ("acme", "rename", "Zenith"), ("couch", "merge", "sofa"))
    ontology = Ontology(folder)
    assert labels(ontology.search("zen") + ontology.search("acme")) == ["Zenith", "Zenith"]
    assert labels(ontology.search("couch")) == ["sofa"]


def test_the_queue_puts_doubt_and_demand_first_and_never_asks_twice(folder):
    ontology = Ontology(folder)
    first, second, third = ontology.queue(limit=3)["items"]
    assert labels([first, second, third]) == ["cordless hammer drill", "hammer drill", "settee → sofa"]
    assert labels(second["top_children"]) == ["cordless hammer drill"]
    assert (first["reasons"], first["queries"]) == (["added", "doubtful"], ["cordless hammer drill"])
    decide(
        folder, ("cordless hammer drill", "accept"), ("acme", "rename", "Acme"), ("couch", "merge", "sofa")
    )
    publish(folder, [*shop(), node("bed")])
    assert ontology.queue()["total"] == 7
    assert labels(ontology.queue(Filter(changed=True))["items"]) == ["bed"]


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        (Filter(kind="entity"), {"acme"}),
        (Filter(under="12"), {"hammer drill", "cordless hammer drill"}),
        (Filter(max_score=0.6), {"cordless hammer drill", "settee → sofa"}),
        (Filter(under="12", min_score=0.9), {"hammer drill"}),
        (Filter(status="accepted"), {"Tools", "Drills"}),
    ],
)
def test_the_queue_is_filtered(folder, wanted, found):
    ontology = Ontology(folder)
    items = ontology.queue(wanted)["items"]
    assert set(labels(items)) == found
    assert sorted(ontology.ids(wanted)) == sorted(item["id"] for item in items)


def test_an_unknown_filter_is_refused(folder):
    with pytest.raises(InputError, match="no kind 'thing'"):
        Ontology(folder).queue(Filter(kind="thing"))


def test_gaps_are_well_attested_types_that_the_seed_lacks(tmp_path):
    def wanted(label, *parents, **details):
        several = [f"{label} {n}" for n in range(3)]
        return node(label, *parents, **{"queries": several, "titles": several} | details)

    nodes = [seed("1", "Tools"), seed("2", "Saws", "Tools", queries=["a", "b", "c"], titles=["a", "b", "c"])]
    nodes += [node("power saw", "Saws", source="derived"), wanted("jigsaw", "power saw", clicks=30)]
    nodes += [wanted("red jigsaw", "jigsaw", role="variant"), wanted("sofa"), wanted("saw", "Saws")]
    nodes += [wanted("one product", titles=["x"]), wanted("one query", queries=["x"]), wanted("junk")]
    publish(tmp_path, nodes)
    decide(tmp_path, ("junk", "reject"))
    gaps = Ontology(tmp_path).gaps()["items"]
    assert {
        gap["label"]: (gap["demand"], gap["query_count"], gap["place"] and gap["place"]["id"]) for gap in gaps
    } == {
        "power saw": (40, 6, "2"),
        "jigsaw": (40, 6, "2"),
        "sofa": (10, 3, None),
    }
    assert gaps[-1]["label"] == "sofa"


def test_the_overview_follows_rows_to_nodes(folder):
    decide(folder, ("acme", "reject"), ("sofa", "accept"))
    overview = Ontology(folder).overview()
    assert list(overview["funnel"].values()) == [100, 90, 12, 9, 8, 10]
    assert (overview["covered"], overview["covered_by_accepted"]) == (round(96 / 109, 4), round(9 / 109, 4))
    assert overview["statuses"] == {"proposed": 7, "accepted": 3, "rejected": 1}


def test_unclicked_queries_come_with_their_nearest_node(folder):
    items = Ontology(folder).unclicked()["items"]
    assert [(item["text"], item["nearest"] and item["nearest"]["label"]) for item in items] == [
        ("circuler saw", "circular saw"),
        ("red sofa", "sofa"),
        ("无线耳机价格", "无线耳机"),
        ("zzz", None),
    ]


@pytest.mark.parametrize(
    ("query", "stage", "reason", "label"),
    [
        ("Hamer  DRILL", "ontology", None, "hammer drill"),
        ("couch", "ontology", None, "sofa"),
        ("acme", "review", "rejected", "acme"),
        ("return policy", "mining", "no_node", None),
        ("red sofa", "grouping", "no_click", None),
        ("never typed", "reading", "not_in_log", None),
        ("mail jo@example.com", "privacy", "private", None),
    ],
)
def test_explain_tells_where_a_query_ended(folder, query, stage, reason, label):
    decide(folder, ("acme", "reject"), ("couch", "merge", "sofa"))
    fate = Ontology(folder).explain(query, screen)
    assert (fate["stage"], fate["reason"], fate["node"] and fate["node"]["label"]) == (stage, reason, label)
    assert "example.com" not in json.dumps(fate)


def test_explain_names_the_rules_that_may_have_dropped_a_query(folder):
    assert "10 had too few distinct users" in Ontology(folder).explain("never typed")["message"]
    assert "not a concept" in Ontology(folder).explain("return policy")["message"]
    assert screen("cheap guns", {"privacy": {"block": ["gun"]}}) == "blocked"
