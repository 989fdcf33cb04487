import pytest
from fastapi.testclient import TestClient

from giant.ontology.reading import Ontology
from giant.web.app import create_app
from giant.web.guard import Access
from tests.ontology.drafting import ids_of, node, publish, shop, statuses_of


@pytest.fixture
def api(store):
    return TestClient(create_app(Ontology(store), Access()), base_url="http://localhost/api")


def labels(api, **wanted):
    return {item["label"] for item in api.get("queue", params=wanted).json()["items"]}


def test_the_queue_is_filtered(api):
    assert labels(api, kind="substitution") == {"couch → sofa"}
    assert labels(api, under="12") == {"hammer drill", "cordless hammer drill"}
    assert labels(api, under="12", max_score=0.5) == {"cordless hammer drill"}
    assert labels(api, source="derived") == {"saw"}
    assert labels(api, status="accepted") == {"Tools", "Drills"}


def test_a_node_comes_with_marks_graph_and_history(api, store):
    found = api.get("node", params={"id": ids_of(store)["table saw"]}).json()
    assert [query["marks"] for query in found["queries"]] == [[[0, 3], [9, 14]], [[0, 9]]]
    assert found["groups"][0]["graph"]["arcs"] == [[0, 1, "query"]]
    assert [point["clicks"] for point in found["history"]] == [12]


def test_a_parent_that_nobody_searched_shows_evidence_from_below(api, store):
    def below(id):
        return [(each["query"], each["query_marks"]) for each in api.get(f"node?id={id}").json()["below"]]

    assert below(ids_of(store)["saw"]) == [("circular saw", [[9, 12]]), ("saw with table", [[0, 3]])]
    assert below("007") == [("hamer drill", []), ("circular saw", [])]


def test_the_label_as_typed_is_found_before_its_plural(api, store):
    publish(store, [*shop(), node("drill", "Drills")])
    assert [api.get("search", params={"q": q}).json()[0]["label"] for q in ("drill", "drills")] == [
        "drill",
        "Drills",
    ]


def test_a_substitution_comes_with_its_evidence(api):
    [rule] = api.get("queue?kind=substitution").json()["items"]
    [example] = api.get("node", params={"id": rule["id"]}).json()["evidence"]
    assert example == {"query": "couch", "title": "sofa", "query_marks": [[0, 5]], "title_marks": [[0, 4]]}


def test_a_new_build_is_served_without_a_restart(api, store):
    publish(store, [*shop(), node("ladder")])
    assert api.get("state").json()["build"] == 2
    assert [item["label"] for item in api.get("changes?change=added").json()["items"]] == ["ladder"]


def test_a_stale_decision_is_a_conflict_that_names_the_other_person(api, store):
    id = ids_of(store)["sofa"]
    first, second = (
        api.post("decisions", json={"who": who, "decisions": [{"id": id, "decision": verb, "seen": 0}]})
        for who, verb in (("Ann", "accept"), ("Bob", "reject"))
    )
    assert (first.status_code, second.status_code) == (200, 409)
    assert "'Ann' accepted 'sofa'" in second.json()["message"]
    assert statuses_of(store)["sofa"] == "accepted"


def test_a_bulk_decision_takes_only_what_was_counted(api, store):
    bulk = {"decision": "reject", "filter": {"under": "12"}, "total": 2}
    publish(store, [*shop(), node("impact drill", "Drills")])
    assert api.post("bulk", json=bulk).status_code == 409
    assert "rejected" not in statuses_of(store).values()
    assert api.post("bulk", json=bulk | {"total": 3}).json()["decided"] == 3


@pytest.mark.parametrize(
    ("path", "body", "status", "told"),
    [
        ("node?id=nothing", None, 404, "No node has the id"),
        ("queue?kind=thing", None, 422, "kind"),
        ("queue?max_score=nan", None, 422, "max_score"),
        (f"unclicked?offset={10**30}", None, 422, "offset"),
        ("undo", "{}", 400, "nothing to undo"),
        ("undo", "{", 422, "JSON"),
        ("undo", '{"who": "\\u001b[2J"}', 422, "who"),
        ("decisions", '{"decisions": [{"id": "\\ud800", "decision": "accept"}]}', 422, "id"),
        ("decisions", '{"decisions": [{"id": "007", "decision": "move", "value": "12"}]}', 400, "cycle"),
        ("bulk", '{"decision": "reject", "filter": {"undr": "12"}, "total": 10}', 422, "undr"),
        ("bulk", '{"decision": "reject", "filter": {}, "total": 30000}', 400, "Narrow the filter"),
    ],
)
def test_bad_requests_are_explained(api, path, body, status, told):
    answer = api.request(
        "POST" if body else "GET", path, content=body, headers={"Content-Type": "application/json"}
    )
    assert answer.status_code == status
    assert told in answer.json()["message"]


def test_every_route_has_a_typed_answer_and_a_description(api):
    paths = api.get("openapi.json").json()["paths"]
    assert "/api/queue" in paths
    for route in (route for methods in paths.values() for route in methods.values()):
        assert route["description"]
        assert "$ref" in str(route["responses"]["200"])
