import json
import pickle

import numpy as np
import pandas as pd
import pytest

from giant.applying import tag
from giant.errors import InputError
from giant.ontology.reading import Decision, Ontology
from giant.tagging.documents import read_documents
from giant.tagging.settings import SOURCES, TaggingSettings
from giant.tagging.tagger import Tagger
from tests.ontology.drafting import node, publish

THRIFTY = ["Tamarin Zip", "Okapi Sprite", "Dunlin Eco", "Vireo One"]
REVIEW = {
    "id": "review",
    "title": "Three small hatchbacks compared",
    "text": "We drove the Tamarin Zip, the Okapi Sprite and the Dunlin Eco for a week. The Okapi Sprite "
    "rides best, while the Tamarin Zip has the larger boot. The Dunlin Eco costs least.",
}


@pytest.fixture
def cars(tmp_path):
    nodes = [
        node("fuel-efficient cars", titles=["The most economical models on sale"]),
        node("pickup trucks", titles=["Towing and payload ratings"]),
        node("winter tyres", titles=["Grip on snow and ice: studded or not"]),
        node("porn videos"),
        node("Storm closes Harbor Bridge", kind="event", titles=["High winds shut Harbor Bridge to traffic"]),
        *(node(name, "fuel-efficient cars", kind="entity", queries=[]) for name in THRIFTY),
        *(node(name, "pickup trucks", kind="entity", queries=[]) for name in ["Bison 2500", "Mesa King"]),
    ]
    publish(tmp_path / "cars", nodes)
    return tmp_path / "cars"


def tags_of(document, ontology, **options):
    return {each["label"]: each for each in tag([document], ontology, **options)[0]["tags"]}


def test_a_concept_is_inferred_from_its_entities(cars):
    found = tags_of(REVIEW, cars)
    assert found["fuel-efficient cars"]["score"] > 0.5
    assert found["fuel-efficient cars"]["why"].startswith("covers ")
    assert "Okapi Sprite" in found["fuel-efficient cars"]["why"]
    assert found["Okapi Sprite"]["why"] == "named 2 times"
    assert "pickup trucks" not in found


def test_clicked_titles_and_articles_give_concepts_and_events(cars):
    tyres, storm = tag([{"title": "Studded grip on ice"}, {"title": "Winds shut Harbor Bridge"}], cars)
    assert tyres["tags"][0]["label"] == "winter tyres"
    assert "Grip on snow and ice" in tyres["tags"][0]["why"]
    assert storm["tags"][0]["kind"] == "event"


def test_rejected_and_adult_nodes_are_never_offered(cars):
    ontology = Ontology(cars)
    ontology.decide([Decision(tags_of(REVIEW, cars)["Okapi Sprite"]["id"], "reject")])
    found = tags_of(REVIEW | {"title": "porn videos"}, cars, min_score=0, top=40)
    assert "Tamarin Zip" in found
    assert not {"Okapi Sprite", "porn videos"} & found.keys()
    assert not any("Okapi" in each["why"] for each in found.values())


def test_entities_that_are_off_topic_lose_weight(cars):
    documents = pd.DataFrame([REVIEW])
    scores = []
    for agreed in (0.5, 0.0):
        tagger = Tagger.load(
            cars, None, TaggingSettings(min_score=0), lambda _, rows, __, a=agreed: np.full(len(rows), a)
        )
        scores.append({each["label"]: each["score"] for each in tagger.tag(documents)[0]["tags"]})
    assert scores[1]["fuel-efficient cars"] < scores[0]["fuel-efficient cars"]


@pytest.fixture(scope="module")
def shop(examples):
    tagger = Tagger.load(examples / "shop/taxonomy.csv", settings=TaggingSettings(sources=SOURCES))
    return tagger, next(read_documents(examples / "shop/articles.jsonl"))


def test_tags_depend_on_neither_the_batch_nor_the_process(shop):
    tagger, documents = shop
    together, copy = tagger.tag(documents[:6]), pickle.loads(pickle.dumps(tagger))
    for row, line in enumerate(together):
        [alone] = copy.tag(documents[row : row + 1])
        assert [each["id"] for each in alone["tags"]] == [each["id"] for each in line["tags"]] != []
        assert [each["score"] for each in alone["tags"]] == pytest.approx(
            [e["score"] for e in line["tags"]], abs=2e-3
        )


@pytest.mark.parametrize("text", ["", "   ", "?!", "the of and", "qzxv", "<p></p>"])
def test_a_document_that_says_nothing_gets_no_tags(shop, text):
    assert shop[0].tag(pd.DataFrame([{"id": "1", "title": "", "text": text}])) == [{"id": "1", "tags": []}]


def test_markup_is_not_read_as_words(shop):
    page = '<div class="kettles toasters"><script>blenders()</script>Pitching tents</div>'
    plain, marked = shop[0].tag(pd.DataFrame({"id": "1", "title": "", "text": ["Pitching tents", page]}))
    assert marked == plain


@pytest.mark.parametrize("source", SOURCES)
def test_any_source_can_stand_alone(shop, source):
    tagger, documents = shop
    alone = Tagger.load(tagger.vocabulary, settings=TaggingSettings(sources=(source,), min_score=0))
    proposes = source not in ("clicks", "events", "similar", "linear", "habits")  # a bare taxonomy has none
    assert bool(alone.tag(documents[5:6])[0]["tags"]) == proposes


def test_chinese_needs_no_training_either(examples):
    found = tags_of(
        {"title": "今年最好看的科幻电影", "text": "這部科幻電影很好看。"}, examples / "portal/taxonomy.csv"
    )
    assert next(iter(found)) == "科幻电影"


@pytest.mark.parametrize("ending", ["jsonl", "csv", "parquet"])
def test_a_long_file_comes_in_batches_and_in_order(tmp_path, ending):
    table = pd.DataFrame({"Headline": [f"title {n}" for n in range(6000)], "body": "two\nlines " * 30})
    file = tmp_path / f"documents.{ending}"
    if ending == "jsonl":
        table.to_json(file, orient="records", lines=True)
    else:
        getattr(table, f"to_{ending}")(file, index=False)
    batches = list(read_documents(file))
    assert max(map(len, batches)) <= 600
    whole = pd.concat(batches)
    assert whole["title"].tolist() == table["Headline"].tolist()
    assert whole["id"].tolist() == [str(n + 1) for n in range(6000)]


def test_a_fault_far_down_a_file_is_found_at_its_line(tmp_path):
    file = tmp_path / "documents.jsonl"
    file.write_text((json.dumps({"text": "word " * 100}) + "\n") * 5000 + '{"text": "cut')
    with pytest.raises(InputError, match="line 5001"):
        list(read_documents(file))


def test_an_event_is_not_given_to_an_article_about_something_else(cars):
    assert "Storm closes Harbor Bridge" not in tags_of(REVIEW, cars, min_score=0.1)
