"""Tags, queries and interests. Requests go to the app in this process."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from giant.ontology.reading import Ontology
from giant.tagging import current
from giant.tagging.tagger import Tagger
from giant.web.app import create_app
from giant.web.guard import LARGEST_BODY, Access
from tests.ontology.drafting import decide, node, publish, shop

TEXT = "A table saw, a couch and a kettle. The table saw stands by the couch."


@pytest.fixture
def app(store):
    return TestClient(create_app(Ontology(store), Access(read_only=True)), base_url="http://localhost")


@pytest.fixture
def loads(monkeypatch):
    """Each real loading of a tagger is counted, and waits at the gate."""
    real, started, gate = Tagger.load, [], threading.Event()

    def load(*arguments):
        started.append(gate.wait(30))
        return real(*arguments)

    gate.set()
    monkeypatch.setattr(Tagger, "load", load)
    return started, gate


def tags(app):
    [line] = app.post(
        "/api/tag", json={"documents": [{"title": "Table saw, couch, kettle", "text": TEXT}]}
    ).json()
    return {tag["label"] for tag in line["tags"]}


def test_a_read_only_server_tags_answers_and_profiles(app):
    documents = [{"id": 7, "title": "无线耳机评测", "author": "Ann"}, {"text": ""}]
    first, second = app.post("/api/tag", json={"documents": documents}).json()
    assert (first["id"], first["tags"][0]["label"], second) == ("7", "无线耳机", {"id": "2", "tags": []})
    answer = app.get("/api/query", params={"q": "circuler saw"}).json()
    assert answer["concepts"][0]["label"] == "circular saw"
    assert app.post("/api/query", json={"queries": ["circuler saw"]}).json() == [answer]
    history = [{"user": 7, "time": 1714981200, "query": "无线耳机"}]
    [line] = app.post("/api/profile", json={"history": history, "documents": documents}).json()
    assert (line["user"], [each["id"] for each in line["recommendations"]]) == ("7", ["7"])


def test_the_tagger_loads_once_on_first_use_and_again_after_a_change(app, store, loads):
    app.get("/api/query?q=sofa")
    assert not loads[0]
    with ThreadPoolExecutor(4) as pool:
        assert all({"table saw", "couch"} <= each for each in pool.map(tags, [app] * 8))
    assert len(loads[0]) == 1
    publish(store, [*shop(), node("kettle")])
    assert "kettle" in tags(app)
    decide(store, ("kettle", "reject"))
    assert "kettle" not in tags(app)
    Ontology(store).undo(who="ann")
    assert "kettle" in tags(app)


def test_decisions_hold_while_a_slow_tagger_loads(app, store, loads, monkeypatch):
    monkeypatch.setattr(current, "PATIENCE", 0)
    assert "table saw" in tags(app)
    loads[1].clear()
    decide(store, ("table saw", "reject"), ("couch", "merge", "sofa"), ("sofa", "rename", "settee"))
    found = tags(app)
    loads[1].set()
    assert "settee" in found
    assert not {"table saw", "couch", "sofa"} & found


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("tag", {"documents": [{"text": "a" * 100_001}]}, 422, "100000 characters"),
        ("tag", {"documents": [{"text": "a"}] * 1001}, 422, "at most 1000"),
        ("tag", {"documents": [{"body": "a"}]}, 422, "needs a title or a text"),
        ("query", {"queries": ["a" * LARGEST_BODY]}, 413, "4,000,000 bytes"),
        ("profile", {"history": [{"query": "a"}] * 5001}, 422, "at most 5000"),
        ("profile", {"history": [{"query": "a", "time": "noon"}]}, 400, "no whole date"),
    ],
)
def test_a_bad_or_oversized_request_is_refused(app, path, body, status, message):
    answer = app.post(f"/api/{path}", json=body)
    assert (answer.status_code, message in answer.json()["message"]) == (status, True)


def test_an_oversized_body_of_no_stated_length_is_refused(app):
    chunks = (b" " * 100_000 for _ in range(41))
    assert (
        app.post("/api/tag", content=chunks, headers={"Content-Type": "application/json"}).status_code == 413
    )
