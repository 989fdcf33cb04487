import pandas as pd
import pytest

from giant import Config, place_terms
from giant.errors import InputError
from giant.ontology.draft import Draft
from giant.ontology.formats import export, read_taxonomy
from giant.ontology.publishing import building
from giant.ontology.reading import Decision, Ontology
from giant.ontology.settings import StoreSettings
from giant.taxonomy.drafts import add_nodes

OWN = "https://vocab.example.net/"
THESAURUS = f"""@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <{OWN}> .
:gear skos:prefLabel "Gear"@en ; skos:topConceptOf :scheme .
:tents skos:prefLabel "Tents"@en ; skos:broader :gear ; skos:inScheme :scheme .
:pans skos:prefLabel "Pans"@en ; skos:broader :gear ; skos:inScheme :scheme .
"""


@pytest.fixture
def add(tmp_path, lexical, cache):
    (tmp_path / "own.ttl").write_text(THESAURUS)
    settings = lexical.model_copy(update={"decline_share": 0})

    def run(*terms):
        files = tmp_path / "own.ttl", tmp_path / "out"
        place_terms(pd.DataFrame({"term": terms}), *files, cache=cache, config=Config(placement=settings))
        return Ontology(tmp_path / "out")

    return run


def listed(ontology):
    nodes = ontology.snapshot().nodes
    nodes = nodes[(nodes["source"] == "list") & (nodes["status"] != "retired")]
    return dict(zip(nodes["label"], nodes["id"], strict=True))


def test_accepted_terms_extend_the_thesaurus_under_its_own_iris(add, tmp_path, caplog):
    ontology = add("dome tent", "Dome Tents", "tent", "frying pan")
    ids = listed(ontology)
    assert set(ids) == {"dome tent", "frying pan"}
    ontology.decide([Decision(ids["dome tent"], "accept")], who="ann")
    export(ontology, out=tmp_path / "new.ttl", status="accepted", additions_only=True, base_iri=OWN)
    assert "--" not in caplog.text
    (tmp_path / "own.ttl").write_text(THESAURUS + (tmp_path / "new.ttl").read_text())
    grown = read_taxonomy(tmp_path / "own.ttl")
    assert len(grown.nodes) == 4
    assert [ids["dome tent"], f"{OWN}tents"] in grown.parents.to_numpy().tolist()
    assert set(listed(add("dome tent"))) == {"frying pan"}  # the other is now the thesaurus's own


def test_a_whole_export_says_what_it_lacks_and_leaves_the_scheme_its_name(add, tmp_path, caplog):
    export(add("dome tent").snapshot(), "skos", tmp_path / "all.ttl")
    assert "--base-iri" in caplog.text
    assert "--additions-only" in caplog.text
    assert "GIANT ontology" not in (tmp_path / "all.ttl").read_text()


def test_later_lists_leave_earlier_terms_and_their_ids(add):
    first = listed(add("dome tent"))
    for _ in range(4):
        later = listed(add("frying pan"))
    assert later.items() > first.items()
    assert listed(add("dome tent")) == later


def test_the_ontology_of_a_log_is_left_alone(add, tmp_path):
    with building(tmp_path / "out") as store:
        store.publish(add_nodes(Draft(), kind="concept", label=["x"], source="mined")[0], {}, StoreSettings())
    with pytest.raises(InputError, match="made by giant build"):
        add("dome tent")
