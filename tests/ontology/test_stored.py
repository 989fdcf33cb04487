"""Every release must open the ontologies in stored/. Add one for each new format; never replace one."""

import shutil
from pathlib import Path

import pytest

from giant.ontology.folder import rollback
from giant.ontology.ledger import FORMAT
from giant.ontology.reading import Ontology
from giant.tagging.queries.reader import QueryReader
from tests.ontology.drafting import ids_of, isa_of, publish, shop, statuses_of


@pytest.fixture(params=range(1, FORMAT + 1))
def stored(request, tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "stored" / f"format-{request.param}.zip", tmp_path)
    return tmp_path


def assert_decisions_hold(folder):
    assert statuses_of(folder).items() >= {"table saw": "accepted", "hammer drill": "rejected"}.items()
    assert ids_of(folder)["Acme Inc."] == "g_52eaa562c7dc"
    assert Ontology(folder).node("g_cb250004035e")["label"] == "sofa"
    assert {("无线耳机", "Tools"), ("cordless hammer drill", "Drills"), ("saw", "Tools")} <= isa_of(folder)


def test_a_stored_ontology_opens_with_its_evidence_and_decisions(stored):
    assert_decisions_hold(stored)
    ontology = Ontology(stored)
    assert [(item["change"], item["label"]) for item in ontology.diff()["items"]] == [
        ("retired", "fax machine"),
        ("merged", "table saw"),
    ]
    [saw] = ontology.search("circ")
    assert ontology.node(saw["id"])["groups"][0]["graph"]["words"] == ["circular", "saw"]
    assert [point["clicks"] for point in ontology.clicks(saw["id"])] == [15, 15]
    assert ontology.queue()["total"] == ontology.overview()["open"] == 5
    assert ontology.gaps()["items"][0]["place"]["id"] == "007"
    assert ontology.unclicked()["items"][0]["nearest"]["label"] == "sofa"
    assert len(ontology.decided_groups()) == 3
    assert QueryReader(ontology)("red circuler saw")["documents"][0]["node"] == saw["id"]


def test_a_stored_ontology_can_be_rolled_back_and_refreshed(stored):
    assert rollback(stored)["build"] == 1
    assert_decisions_hold(stored)
    assert publish(stored, shop())["changes"]["added"] == 0
    assert_decisions_hold(stored)
