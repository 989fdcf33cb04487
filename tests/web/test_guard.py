"""Requests go to the app in this process: no other host is called."""

import pytest
from fastapi.testclient import TestClient

from giant.ontology.reading import Ontology
from giant.web.app import create_app
from giant.web.guard import Access
from tests.ontology.drafting import statuses_of

REJECT = {"decisions": [{"id": "12", "decision": "reject"}]}


def client(store, **access):
    return TestClient(create_app(Ontology(store), Access(**access)), base_url="http://localhost:8000")


def test_only_known_hosts_are_answered(store):
    app = client(store, names=frozenset({"review.example.org"}))
    known = ["localhost", "LOCALHOST:9000", "127.0.0.1:8000", "[::1]:8000", "review.example.org"]
    foreign = [
        "other.example",
        "localhost.other.example",
        "other.example@localhost",
        "localhost/x",
        "[::1",
        "",
    ]
    for path in ("/", "/api/state", "/static/main.js"):
        statuses = {host: app.get(path, headers={"Host": host}).status_code for host in known + foreign}
        assert statuses == dict.fromkeys(known, 200) | dict.fromkeys(foreign, 403)


@pytest.mark.parametrize("origin", ["http://other.example", "http://localhost:9000", "null"])
def test_another_origin_can_neither_read_nor_decide(store, origin):
    app = client(store)
    assert app.get("/api/queue", headers={"Origin": origin}).status_code == 403
    assert app.post("/api/decisions", json=REJECT, headers={"Origin": origin}).status_code == 403
    assert statuses_of(store)["Drills"] == "accepted"
    assert app.post("/api/decisions", json=REJECT, headers={"Origin": "http://localhost:8000"}).is_success


def test_the_token_is_needed_everywhere_and_becomes_a_cookie(store):
    app = client(store, token="secret")
    for path in ("/", "/?token=wrong", "/?token=密", "/api/queue", "/api/openapi.json", "/static/main.js"):
        assert app.get(path).status_code == 401
    assert app.get("/api/queue", headers={"Authorization": "Bearer wrong"}).status_code == 401
    assert app.get("/api/queue", headers={"Authorization": "Bearer secret"}).is_success
    assert "HttpOnly" in app.get("/?token=secret", follow_redirects=False).headers["Set-Cookie"]
    assert app.get("/api/queue").is_success


def test_read_only_refuses_every_write(store):
    app = client(store, read_only=True)
    writes = [
        path for path, methods in app.get("/api/openapi.json").json()["paths"].items() if "post" in methods
    ]
    refused = {path for path in writes if app.post(path, json=REJECT).status_code == 403}
    assert set(writes) - refused == {"/api/tag", "/api/query", "/api/profile"}
    assert statuses_of(store)["Drills"] == "accepted"


def test_the_page_may_load_only_its_own_files(store):
    policy = client(store).get("/queue").headers["Content-Security-Policy"]
    assert "default-src 'none'; script-src 'self';" in policy
    assert "unsafe" not in policy
