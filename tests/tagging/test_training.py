import numpy as np
import pandas as pd
import pytest

from giant.applying import evaluate_tagger, tag, train_tagger
from giant.errors import InputError
from giant.tagging.model import load_model

# No text has a word of its tag's label, so only the examples can teach them.
SUBJECTS = {
    "Desk A": "invoice refund payment receipt billing",
    "Desk B": "password login account locked username",
    "Desk C": "parcel courier delayed tracking depot",
}
FILLER = "hello please today again thanks urgent morning still waiting help".split()
DESKS = pd.DataFrame({"id": ["a", "b", "c"], "label": list(SUBJECTS), "parent": ""})


def tickets(count, seed):
    random = np.random.default_rng(seed)
    desks = random.choice(list(SUBJECTS), count)
    texts = [
        " ".join([*random.choice(SUBJECTS[desk].split(), 3), *random.choice(FILLER, 6)]) for desk in desks
    ]
    return pd.DataFrame({"text": texts, "tags": desks})


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagger")
    return folder, train_tagger(tickets(260, 0), DESKS, folder)


def test_examples_teach_tags_that_texts_never_name(trained):
    folder, report = trained
    assert report["before"]["precision_at_1"] < 0.9 < report["after"]["precision_at_1"]
    scores = evaluate_tagger(tickets(50, 1), DESKS, model=folder)
    assert scores["precision_at_1"] > 0.95
    [line] = tag(["my refund and invoice"], DESKS, model=folder)
    assert line["tags"][0]["score"] > 0.6
    assert "examples" in line["tags"][0]["why"]


def test_a_model_outlives_changes_to_the_taxonomy_but_not_a_swap(trained, examples):
    changed = pd.concat([pd.DataFrame([{"id": "new", "label": "Gardens", "parent": ""}]), DESKS[:0:-1]])
    login, invoice = tag(["password login", "invoice refund"], changed, model=trained[0], min_score=0)
    assert login["tags"][0]["id"] == "b"
    assert "a" not in [each["id"] for each in invoice["tags"]]
    with pytest.raises(InputError, match="trained for another ontology"):
        tag(["tent"], examples / "shop/taxonomy.csv", model=trained[0])


def test_documents_without_tags_teach_salience(examples, tmp_path):
    # Here the subject is always named last, against the bundled model's liking for the first.
    things = ["tents", "kettles", "lanterns", "toasters", "blenders", "skillets", "backpacks"]
    random = np.random.default_rng(0)
    told = [random.permutation(things)[:4] for _ in range(300)]
    documents = [
        {"title": f"About {each[-1]}", "text": "We saw " + " and then some ".join(each)} for each in told
    ]
    taxonomy = examples / "shop/taxonomy.csv"
    assert train_tagger([documents], taxonomy, tmp_path)["after"] is None
    late = load_model(tmp_path, None).salience[-1]
    assert late > load_model(None, None).salience[-1] + 0.5


def test_training_refuses_what_it_cannot_learn_from_and_keeps_others_files(tmp_path):
    with pytest.raises(InputError, match="Only 5 distinct documents"):
        train_tagger([tickets(5, 0)], DESKS, tmp_path)
    with pytest.raises(InputError, match="not in the ontology, such as 'Desk Z'"):
        train_tagger([tickets(50, 0).assign(tags="Desk Z")], DESKS, tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="holds something else"):
        train_tagger([tickets(50, 0)], DESKS, tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]


def test_a_tag_that_the_ontology_lacks_counts_as_missed(examples):
    taxonomy, document = examples / "shop/taxonomy.csv", {"title": "Tents", "text": "Tents for two"}
    known, partly = (
        evaluate_tagger([document | {"tags": t}], taxonomy) for t in (["t03"], ["Tents", "Yurts"])
    )
    assert (known["recall_at_5"], partly["recall_at_5"]) == (1, 0.5)
