import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from giant.errors import InputError
from giant.ontology.folder import rollback
from giant.ontology.identity import Marks, Matcher, Past
from giant.ontology.reading import Ontology
from tests.ontology.drafting import decide, ids_of, isa_of, node, publish, seed, shop, statuses_of


def changes(folder):
    return [(item["change"], item["label"]) for item in Ontology(folder).diff()["items"]]


def test_the_same_input_gives_the_same_ids_in_any_order(folder, tmp_path):
    ids = ids_of(folder)
    publish(tmp_path / "other", shop()[::-1])
    publish(folder, shop()[::-1])
    assert ids_of(tmp_path / "other") == ids_of(folder) == ids
    assert changes(folder) == []
    assert ids["Tools"] == "007"
    assert re.fullmatch("g_[0-9a-f]{12}", ids["sofa"])


@pytest.mark.parametrize(
    "later",
    [
        node("Work-Benches", queries=["other"]),
        node("shop table", queries=["other"], aliases=["work bench"]),
        node("shop table", queries=["workbench", "another"]),
        node("workbench", kind="entity", queries=["other"]),
        node("workbench", source="derived"),
    ],
    ids=["spelling", "alias", "queries", "kind", "source"],
)
def test_a_node_keeps_its_id_through_a_change(tmp_path, later):
    publish(tmp_path, [node("workbench"), node("vise")])
    before = ids_of(tmp_path)
    publish(tmp_path, [later, node("vise")])
    assert ids_of(tmp_path) == {later["label"]: before["workbench"], "vise": before["vise"]}


def test_one_shared_query_of_many_is_not_the_same_thing(tmp_path):
    publish(tmp_path, [node("dog bed", queries=["a", "b", "c"])])
    publish(tmp_path, [node("cat tree", queries=["c", "d", "e"])])
    assert len(ids_of(tmp_path)) == 2


def test_a_category_and_a_concept_of_one_name_are_two_nodes(tmp_path):
    nodes = [node("Drills", kind="category", source="log"), node("drill", "Drills")]
    publish(tmp_path, nodes)
    ids = ids_of(tmp_path)
    publish(tmp_path, nodes[::-1])
    assert ids_of(tmp_path) == ids
    assert ids["Drills"] != ids["drill"]


def test_two_senses_of_a_label_are_told_apart_by_their_queries(tmp_path):
    publish(tmp_path, [node("apple", queries=["apple pie"]), node("Apple", queries=["apple phone"])])
    ids = ids_of(tmp_path)
    publish(
        tmp_path, [node("Apple", queries=["apple phone", "b"]), node("apple", queries=["apple pie", "a"])]
    )
    assert ids_of(tmp_path) == ids


def test_a_log_category_keeps_its_id_when_a_namesake_appears(tmp_path):
    def category(*names):
        return node(*names, kind="category", source="log")

    publish(tmp_path, [category("Tools"), category("Parts", "Tools")])
    before = ids_of(tmp_path)
    more = [category("Bath"), category("Parts (Bath)", "Bath")]
    publish(tmp_path, [*more, category("Tools"), category("Parts (Tools)", "Tools")])
    assert ids_of(tmp_path)["Parts (Tools)"] == before["Parts"]


def test_a_merged_id_points_to_the_survivor_until_the_two_part_again(tmp_path):
    publish(tmp_path, [node("sofa"), node("couch")])
    ids = ids_of(tmp_path)
    publish(tmp_path, [node("sofa", aliases=["couch"], queries=["sofa", "couch"])])
    [merged] = Ontology(tmp_path).diff()["items"]
    assert (merged["change"], merged["id"], merged["into"]) == ("merged", ids["couch"], ids["sofa"])
    assert Ontology(tmp_path).node(ids["couch"])["id"] == ids["sofa"]

    publish(tmp_path, [node("couch", aliases=["sofa"], queries=["sofa", "couch"])])
    assert ids_of(tmp_path) == {"couch": ids["sofa"]}
    assert Ontology(tmp_path).snapshot().redirects == {ids["couch"]: ids["sofa"]}


def test_parted_nodes_get_their_own_ids_back(tmp_path):
    publish(tmp_path, [node("sofa"), node("couch")])
    ids = ids_of(tmp_path)
    publish(tmp_path, [node("sofa", aliases=["couch"], queries=["sofa", "couch"])])
    publish(tmp_path, [node("sofa"), node("couch")])
    assert ids_of(tmp_path) == ids
    assert Ontology(tmp_path).snapshot().redirects == {}


def test_a_concept_that_joins_the_seed_taxonomy_points_to_its_seed_id(tmp_path):
    publish(tmp_path, [node("drill")])
    minted = ids_of(tmp_path)["drill"]
    publish(tmp_path, [seed("12", "Drills", queries=["drill"])])
    assert Ontology(tmp_path).snapshot().redirects == {minted: "12"}


def test_a_deleted_seed_node_is_retired_and_not_merged_into_its_namesake(tmp_path):
    publish(tmp_path, [seed("1", "Parts"), seed("2", "parts")])
    publish(tmp_path, [seed("1", "Parts")])
    assert statuses_of(tmp_path) == {"Parts": "accepted", "parts": "retired"}


def test_one_id_for_two_nodes_is_refused(tmp_path):
    with pytest.raises(InputError, match="'1' is given to both 'Tools' and 'acme'"):
        publish(tmp_path, [seed("1", "Tools"), node("acme", source="list", given_id="1")])


def test_a_node_without_evidence_waits_then_retires_then_returns(folder):
    ids = ids_of(folder)
    decide(folder, ("table saw", "accept"))
    rest = [each for each in shop() if not each["label"].endswith("saw")]
    rest = [each | {"candidates": ()} for each in rest]
    for _ in range(2):
        publish(folder, rest)
        assert statuses_of(folder)["circular saw"] == "proposed"
        assert {("circular saw", "saw"), ("saw", "Tools")} <= isa_of(folder)
        assert Ontology(folder).node(ids["circular saw"])["clicks"] == 0
    publish(folder, rest)
    assert changes(folder) == [("retired", "circular saw"), ("retired", "saw"), ("moved", "table saw")]
    assert (statuses_of(folder)["table saw"], statuses_of(folder)["Tools"]) == ("accepted", "accepted")
    assert {edge for edge in isa_of(folder) if "saw" in edge[0]} == {("table saw", "Tools")}
    publish(folder, shop())
    assert ids_of(folder) == ids
    assert ("added", "circular saw") in changes(folder)


def test_an_id_outlives_its_listing_as_retired(tmp_path, monkeypatch):
    monkeypatch.setattr("giant.ontology.edition.LISTED_RETIRED", 1)
    publish(tmp_path, [node("sofa"), node("bed")])
    ids = ids_of(tmp_path)
    for _ in range(2):
        publish(tmp_path, [node("bed")], settings={"retire_after": 1})
    assert list(ids_of(tmp_path)) == ["bed"]
    publish(tmp_path, [node("settee", queries=["sofa"]), node("bed")])
    assert ids_of(tmp_path)["settee"] == ids["sofa"]


def test_a_newly_blocked_label_or_alias_goes_at_once(tmp_path):
    publish(tmp_path, [node("bed"), node("secret saw"), node("drill", aliases=["secret drill"])])
    publish(tmp_path, [node("bed")], blocked=lambda text: "secret" in text)
    assert set(ids_of(tmp_path)) == {"bed", "drill"}
    assert Ontology(tmp_path).snapshot().aliases.empty


def test_a_bad_build_that_was_rolled_back_leaves_no_mark_on_ids(folder):
    ids = ids_of(folder)
    publish(folder, [node("junk", queries=["sofa", "couch"]), node("more junk", queries=["acme"])])
    rollback(folder)
    publish(folder, shop())
    assert ids_of(folder) == ids
    assert changes(folder) == []


def test_the_diff_names_each_kind_of_change(tmp_path):
    before = [node("saw"), node("tool"), node("jigsaw", "tool"), node("sofa"), node("couch"), node("dril")]
    publish(tmp_path, [*before, node("fax")])
    after = [node("saw", clicks=50), node("tool"), node("jigsaw", "saw"), node("drill", queries=["dril"])]
    after += [node("sofa", queries=["sofa", "couch"]), node("bed")]
    publish(tmp_path, after, settings={"retire_after": 1})
    items = Ontology(tmp_path).diff()["items"]
    assert [(item["change"], item["label"], item["before"], item["after"]) for item in items] == [
        ("added", "bed", None, None),
        ("retired", "fax", None, None),
        ("renamed", "drill", "dril", "drill"),
        ("moved", "jigsaw", "tool", "saw"),
        ("merged", "sofa", "couch", "sofa"),
        ("rose", "saw", 10, 50),
    ]


def test_a_parent_that_was_merged_away_is_no_move(tmp_path):
    publish(tmp_path, [node("sofa"), node("couch"), node("red couch", "couch")])
    publish(tmp_path, [node("sofa", aliases=["couch"]), node("red couch", "sofa")])
    assert changes(tmp_path) == [("merged", "sofa")]


WORDS = ["awl", "bit", "cog", "die", "fan", "gig", "hoe", "jig"]


@st.composite
def nights(draw):
    """Any grouping of some queries into nodes, each labelled by one query and aliased by the others."""
    groups = {}
    for word in draw(st.lists(st.sampled_from(WORDS), unique=True)):
        groups.setdefault(draw(st.integers(0, 4)), []).append(word)
    kinds = st.sampled_from(["concept", "entity"])
    return [
        node(words[0], queries=words, aliases=words[1 : draw(st.integers(1, 8))], kind=draw(kinds))
        for words in groups.values()
    ]


@settings(max_examples=12)
@given(st.lists(nights(), min_size=2, max_size=3))
def test_every_id_ever_published_still_resolves_and_a_repeat_changes_nothing(history):
    with tempfile.TemporaryDirectory() as scratch:
        folder, published = Path(scratch), set()
        for nodes in history:
            publish(folder, nodes, settings={"retire_after": 1})
            snapshot = Ontology(folder).snapshot()
            ids = set(snapshot.nodes["id"])
            assert len(ids) == len(snapshot.nodes)
            assert published <= ids | set(snapshot.redirects)
            assert set(snapshot.redirects.values()) <= ids
            assert ids.isdisjoint(snapshot.redirects)
            published |= ids
        publish(folder, nodes[::-1], settings={"retire_after": 1})
        assert changes(folder) == []
        assert Ontology(folder).snapshot().redirects == snapshot.redirects


def match(nodes, past):
    marks = [
        Marks(False, "concept", n["label"], "\t".join(sorted(n["aliases"])), "\t".join(sorted(n["queries"])))
        for n in nodes
    ]
    owners = {query: row for row, each in enumerate(nodes) for query in each["queries"]}
    matcher = Matcher(marks, [""] * len(nodes), owners, Past(past, past.keys(), set(), {}, set(), set()))
    return dict(zip(matcher.assign(), marks, strict=True))


@settings(max_examples=150)
@given(nights(), nights())
def test_ids_follow_labels_then_queries_whatever_the_order(first, second):
    before = match(first, {})
    after = match(second, before)
    assert len(after) == len(second)
    assert match(second[::-1], before) == after
    for id, old in before.items():
        for new_id, new in after.items():
            if new.key == old.key or new.queries == old.queries:
                assert new_id == id
    for id in before.keys() & after.keys():
        assert set(before[id].queries.split("\t")) & set(after[id].queries.split("\t"))
