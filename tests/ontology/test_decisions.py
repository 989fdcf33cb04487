import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import networkx as nx
import pytest

from giant.errors import InputError
from giant.ontology.folder import rollback
from giant.ontology.reading import Conflict, Decision, Filter, Ontology, Refused
from tests.ontology.drafting import decide, ids_of, isa_of, node, publish, seed, shop, statuses_of


def problems(folder):
    return {item["label"]: item["problem"] for item in Ontology(folder).decisions(flagged=True)["items"]}


def test_decisions_hold_through_builds_and_rollbacks(folder):
    ids = ids_of(folder)
    publish(folder, shop())
    decide(
        folder,
        ("table saw", "accept"),
        ("hammer drill", "reject"),
        ("acme", "rename", "Acme Inc."),
        ("couch", "merge", "sofa"),
        ("无线耳机", "move", "Tools"),
    )
    for step in (rollback, lambda folder: publish(folder, shop())):
        step(folder)
        assert statuses_of(folder).items() >= {"table saw": "accepted", "hammer drill": "rejected"}.items()
        assert ids_of(folder)["Acme Inc."] == ids["acme"]
        assert {("无线耳机", "Tools"), ("cordless hammer drill", "Drills")} <= isa_of(folder)
        assert not any("hammer drill" in edge for edge in isa_of(folder))
        snapshot = Ontology(folder).snapshot()
        sofa = snapshot.nodes.set_index("id").loc[ids["sofa"]]
        assert (sofa["clicks"], snapshot.redirects) == (13, {ids["couch"]: ids["sofa"]})
        assert snapshot.aliases.query("id == @sofa.name")["alias"].tolist() == ["couch"]
        assert snapshot.queries.query("id == @sofa.name")["text"].tolist() == ["sofa", "couch"]
        assert problems(folder) == {}


def test_a_batch_with_a_bad_decision_changes_nothing_and_names_each_fault(folder):
    ids, ontology = ids_of(folder), Ontology(folder)
    [rule] = ontology.ids(Filter(kind="substitution"))
    bad = {
        Decision("nope", "accept"): "no node has the id",
        Decision(ids["saw"], "approve"): "is no decision",
        Decision(ids["saw"], "rename", " \n"): "needs the new label",
        Decision(ids["saw"], "move"): "needs the id",
        Decision(ids["saw"], "merge", ids["saw"]): "the node itself",
        Decision(ids["couch"], "rename", "Sofas"): f"Merge into {ids['sofa']}",
        Decision(ids["acme"], "accept"): "contradicts",
        Decision(ids["table saw"], "move", ids["acme"]): "'acme' is rejected",
        Decision(rule, "rename", "x"): "only be accepted or rejected",
    }
    with pytest.raises(Refused) as refusal:
        ontology.decide([Decision(ids["sofa"], "accept"), Decision(ids["acme"], "reject"), *bad])
    for (decision, fault), (expected, words) in zip(refusal.value.faults, bad.items(), strict=True):
        assert decision == expected
        assert words in fault
    assert ontology.decisions()["total"] == 0


@pytest.mark.parametrize(
    "rows",
    [
        [("Drills", "move", "cordless hammer drill")],
        [("Drills", "merge", "cordless hammer drill")],
        [("sofa", "move", "couch"), ("couch", "move", "sofa")],
        [("sofa", "merge", "couch"), ("couch", "merge", "sofa")],
    ],
)
def test_a_cycle_is_refused(folder, rows):
    before = isa_of(folder)
    with pytest.raises(Refused, match="cycle"):
        decide(folder, *rows)
    assert isa_of(folder) == before


def test_parent_and_child_can_swap_in_one_batch_in_any_order(folder):
    decide(folder, ("saw", "move", "table saw"), ("table saw", "move", "Tools"))
    assert {("saw", "table saw"), ("table saw", "Tools")} <= isa_of(folder)


def test_a_parent_merged_into_its_child_hands_over_its_place(folder):
    decide(folder, ("saw", "merge", "table saw"))
    assert {("table saw", "Tools"), ("circular saw", "table saw")} <= isa_of(folder)


def test_a_move_that_a_later_build_turns_into_a_cycle_is_flagged(tmp_path):
    publish(tmp_path, [node("a"), node("b")])
    decide(tmp_path, ("a", "move", "b"))
    publish(tmp_path, [node("a"), node("b", "a")])
    assert (isa_of(tmp_path), problems(tmp_path)) == ({("b", "a")}, {"a": "it would make a cycle"})


def test_a_decision_that_lost_its_node_is_flagged_until_the_node_returns(folder):
    publish(folder, [*shop(), node("bed")])
    decide(folder, ("bed", "accept"), ("sofa", "move", "bed"))
    rollback(folder)
    assert problems(folder) == {
        "bed": "its node is not in this build",
        "sofa": "its target is not in this build",
    }
    publish(folder, [*shop(), node("beds")])
    assert (problems(folder), statuses_of(folder)["beds"]) == ({}, "accepted")


def test_accepting_a_retired_node_brings_it_back_in_its_place(folder):
    publish(folder, [each for each in shop() if each["label"] != "table saw"], settings={"retire_after": 1})
    decide(folder, ("table saw", "rename", "bench saw"))
    assert problems(folder) == {"table saw": "its node is retired"}
    decide(folder, ("bench saw", "accept"))
    assert (problems(folder), ("bench saw", "saw") in isa_of(folder)) == ({}, True)


def test_the_target_of_a_merge_is_not_retired(tmp_path):
    publish(tmp_path, [node("sofa"), node("couch")])
    decide(tmp_path, ("couch", "merge", "sofa"))
    publish(tmp_path, [node("couch")], settings={"retire_after": 1})
    assert statuses_of(tmp_path) == {"sofa": "proposed"}


def test_the_analysts_survivor_keeps_its_id_when_a_build_makes_the_same_merge(tmp_path):
    publish(tmp_path, [node("sofa"), node("couch")])
    sofa = ids_of(tmp_path)["sofa"]
    decide(tmp_path, ("couch", "merge", "sofa"))
    publish(tmp_path, [node("couch", aliases=["sofa"], queries=["couch", "sofa"])])
    assert (list(ids_of(tmp_path).values()), problems(tmp_path)) == ([sofa], {})


def test_a_rename_is_flagged_when_its_label_is_mined_as_another_node(tmp_path):
    publish(tmp_path, [node("couch")])
    decide(tmp_path, ("couch", "rename", "Sofa"))
    publish(tmp_path, [node("couch"), node("sofas")])
    assert problems(tmp_path) == {"couch": "another node now has its label"}
    decide(tmp_path, ("sofas", "merge", "Sofa"))
    assert problems(tmp_path) == {}


def test_a_survivor_inherits_a_rename_but_not_a_rejection(tmp_path):
    publish(tmp_path, [node("sofa"), node("couch"), node("drill"), node("dril")])
    decide(tmp_path, ("couch", "rename", "settee"), ("dril", "reject"))
    publish(tmp_path, [node("sofa", aliases=["couch"]), node("drill", aliases=["dril"])])
    assert statuses_of(tmp_path) == {"settee": "proposed", "drill": "proposed"}
    assert "dril" not in Ontology(tmp_path).snapshot().aliases["alias"].tolist()
    assert problems(tmp_path) == {"dril": "its node was merged into another"}


def test_a_decided_node_is_not_swallowed_when_only_its_queries_move(tmp_path):
    publish(tmp_path, [node("drill"), node("red drill", "drill")])
    decide(tmp_path, ("red drill", "rename", "crimson drill"))
    publish(tmp_path, [node("drill", queries=["drill", "red drill"])])
    assert set(ids_of(tmp_path)) == {"drill", "crimson drill"}


def test_a_rejected_phrase_stays_rejected_under_other_spellings(tmp_path):
    titles = ["Free shipping on all orders"]
    category = node("Free Shipping", kind="category", source="log")
    publish(tmp_path, [node("free shipping", aliases=["free delivery"], titles=titles), category])
    decide(tmp_path, ("free shipping", "reject"))
    later = [
        node("Free-Shipping"),
        node("free deliveries"),
        node("free shiping", titles=titles),
        node("free chipping", titles=["Wood chipper"]),
        node("free returns", titles=titles),
        category,
    ]
    for _ in range(2):
        publish(tmp_path, later)
        rejected = {label for label, status in statuses_of(tmp_path).items() if status == "rejected"}
        assert rejected == {"Free-Shipping", "free deliveries", "free shiping"}
    Ontology(tmp_path).undo(who="ann")
    assert set(statuses_of(tmp_path).values()) == {"proposed"}


def test_children_of_a_rejected_node_find_another_parent(tmp_path):
    nodes = [seed("1", "Bath"), node("vanity", "Bath"), node("top"), node("set", "Bath")]
    nodes += [node("vanity top", "top", candidates=[("vanity", 0.6)]), node("vanity set", "set", "vanity")]
    publish(tmp_path, [*nodes, node("tank top", "top", candidates=[("vanity top", 0.6), ("Bath", 0.1)])])
    decide(tmp_path, ("top", "reject"), ("set", "reject"))
    assert isa_of(tmp_path) == {("vanity", "Bath"), ("vanity top", "vanity"), ("vanity set", "vanity")}


def test_the_second_person_to_change_a_node_is_told(folder):
    ann, bob = Ontology(folder), Ontology(folder)
    read = bob.node(ids_of(folder)["sofa"])
    ann.decide([Decision(read["id"], "accept", seen=read["version"])], "ann")
    with pytest.raises(Conflict, match="'ann' accepted 'sofa' at 20"):
        bob.decide([Decision(read["id"], "reject", seen=read["version"])], "bob")
    bob.decide([Decision(read["id"], "reject", seen=bob.node(read["id"])["version"])], "bob")
    with pytest.raises(Conflict, match="'bob' rejected"):
        ann.undo(who="ann")
    assert ann.node(read["id"])["status"] == "rejected"


def test_undo_steps_back_and_the_log_keeps_who_and_when(folder):
    decide(folder, ("sofa", "accept"))
    decide(folder, ("sofa", "reject"), ("couch", "reject"))
    ontology = Ontology(folder)
    assert ontology.undo(who="ann")["undone"] == 2
    assert (statuses_of(folder)["sofa"], statuses_of(folder)["couch"]) == ("accepted", "proposed")
    items = ontology.decisions(ids_of(folder)["sofa"])["items"]
    assert [(item["decision"], item["who"], item["state"]) for item in items] == [
        ("reject", "ann", "undone"),
        ("accept", "ann", "standing"),
    ]
    assert items[1]["at"] <= items[0]["at"] <= items[0]["undone_at"]
    with pytest.raises(InputError, match="nothing to undo"):
        ontology.undo(who="bob")


def test_an_accepted_substitution_outlasts_its_evidence(folder):
    rules = [("settee", "sofa"), ("fridge", "refrigerator"), ("tv", "television")]
    publish(folder, shop(), substitutions=rules)
    ontology = Ontology(folder)
    ids = {item["term"]: item["id"] for item in ontology.queue(Filter(kind="substitution"))["items"]}
    ontology.decide([Decision(ids["settee"], "accept"), Decision(ids["tv"], "reject")])
    for _ in range(3):
        publish(folder, shop(), settings={"retire_after": 1})
    kept = ontology.snapshot().substitutions
    assert dict(zip(kept["term"], kept["status"], strict=True)) == {"settee": "accepted", "tv": "rejected"}


def test_decisions_are_labels_even_when_the_log_has_moved_on(folder):
    decide(folder, ("acme", "accept"), ("couch", "reject"), ("table saw", "rename", "bench saw"))
    decide(folder, ("saw", "accept"), ("sofa", "move", "Tools"))
    publish(folder, shop()[:2])
    ontology = Ontology(folder)
    assert [(g["queries"], g["titles"], g["kind"], g["phrase"]) for g in ontology.decided_groups()] == [
        (["acme"], ["A fine acme"], "entity", "acme"),
        (["couch"], ["A fine couch"], "none", ""),
        (["saw with table", "table saw"], ["A fine table saw"], "concept", "bench saw"),
    ]
    assert ontology.moves() == [("sofa", "007")]


def test_threads_share_one_ontology_while_builds_are_published(folder):
    ontology = Ontology(folder)
    ids = ontology.ids(Filter())

    def review(id):
        ontology.decide([Decision(id, "accept")])
        return ontology.node(id)["status"], ontology.children()["total"] > 0

    with ThreadPoolExecutor(6) as pool:
        reviews = pool.map(review, ids)
        publish(folder, [*shop(), node("bed")], substitutions=[("settee", "sofa")])
    assert set(reviews) == {("accepted", True)}
    assert [item["label"] for item in ontology.queue()["items"]] == ["bed"]


@pytest.mark.parametrize("number", range(6))
def test_any_decisions_leave_an_acyclic_tree_whose_demand_adds_up(tmp_path, number):
    rng = random.Random(number)
    labels = [f"n{n}" for n in range(14)]
    publish(
        tmp_path,
        [
            node(
                label,
                *rng.sample(labels[:n], min(n, rng.randint(0, 2))),
                clicks=2**n,
                candidates=[(rng.choice(labels), 0.9)],
            )
            for n, label in enumerate(labels)
        ],
    )
    ontology, ids = Ontology(tmp_path), list(ids_of(tmp_path).values())
    for _ in range(14):
        word = rng.choice(["accept", "reject", "merge", "move", "move", "undo"])
        with suppress(InputError):
            ontology.undo() if word == "undo" else ontology.decide(
                [Decision(rng.choice(ids), word, rng.choice(ids))]
            )
        cards = {card["id"]: card for card in ontology.queue(Filter(status="any"))["items"]}
    snapshot = Ontology(tmp_path).snapshot()
    clicks = snapshot.nodes.query("status != 'rejected'").set_index("id")["clicks"]
    graph = nx.DiGraph(zip(snapshot.edges["id"], snapshot.edges["target"], strict=True))
    graph.add_nodes_from(clicks.index)
    assert nx.is_directed_acyclic_graph(graph)
    assert set(graph) == set(clicks.index)
    assert {root["id"] for root in ontology.children()["items"]} == {
        n for n in graph if not graph.out_degree(n)
    }
    for id in graph:
        assert cards[id]["demand"] == clicks[[id, *nx.ancestors(graph, id)]].sum()
        assert {child["id"] for child in ontology.children(id)["items"]} == set(graph.predecessors(id))


def test_a_move_gives_the_first_edge_of_an_ontology_without_any(tmp_path):
    publish(tmp_path, [node("sofa"), node("furniture")])
    decide(tmp_path, ("sofa", "move", "furniture"))
    assert list(Ontology(tmp_path).snapshot().edges) == ["id", "type", "target", "score"]
    assert isa_of(tmp_path) == {("sofa", "furniture")}
