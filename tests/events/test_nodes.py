"""News in the ontology."""

import json

import pandas as pd
import pytest

from giant import Forest, Ontology, add_articles, build_ontology
from giant.errors import InputError
from giant.events.nodes import add_events
from giant.text.analyzers import load_analyzer
from tests.ontology.drafting import draft_of, node


@pytest.fixture(scope="module")
def forest(examples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("forest")
    add_articles(examples / "news.jsonl", folder)
    return folder


def event_with(folder, words):
    ontology = Ontology(folder)
    events = map(ontology.node, ontology.snapshot().nodes.query("kind == 'event'").id)
    [found] = [event for event in events if any(words in each["title"] for each in event["documents"])]
    return found


def labels(nodes):
    return {node["label"] for node in nodes}


def test_a_build_of_news_alone_keeps_the_forests_ids(giant, examples, forest, tmp_path):
    giant("build", "--news", forest, "--entities", examples / "shop/entities.csv", "--out", tmp_path)
    exported = giant("export", tmp_path, "--format", "jsonl").stdout
    nodes = {node["id"]: node for node in map(json.loads, exported.splitlines())}
    for story in Forest(forest).trees():
        for event in story["events"]:
            assert (nodes[event["id"]]["kind"], nodes[event["id"]]["label"]) == ("event", event["phrase"])
            parents = [edge["to"] for edge in nodes[event["id"]]["edges"] if edge["type"] == "isA"]
            assert (story["id"] in parents) == (len(story["events"]) > 1)
    lawsuit = event_with(tmp_path, "Customers sue")
    assert labels(lawsuit["relations"]) == {"Voltessa", "Voltessa CrispPro"}  # and no "customers" or "sue"
    assert "成都" in labels(event_with(tmp_path, "首映礼")["relations"])
    for brand in ("Alderpeak", "Brewhaven"):
        assert "brand opens flagship store" in labels(event_with(tmp_path, f"{brand} opens")["parents"])


def test_a_searched_event_gets_key_elements_and_edges_without_news():
    draft = draft_of([node("岚驰召回X5", kind="event"), node("Lanchi", kind="entity", aliases=["岚驰"])])
    draft = add_events(draft, [], load_analyzer())
    assert json.loads(draft.nodes.extra[0])["trigger"] == "召回"
    assert [0, "involve", 1] in draft.edges[["node", "type", "target"]].to_numpy().tolist()


def test_searched_events_merge_with_the_same_news(forest):
    news = Forest(forest).hot(None)
    recall = next(event for event in news if "recalls" in event["phrase"])
    searched = [
        node("ilsa landfall", kind="event", clicks=1, titles=["Storm Ilsa Hits Port Marlow"]),
        node("voltessa recalls crisppro fryers", kind="event", clicks=2),
        node(recall["phrase"], "fryer", clicks=4),  # taken for a concept
        node("voltessa recalls kettles", kind="event", clicks=8),
        node("fryer", clicks=16),
    ]
    draft = add_events(draft_of(searched), news, load_analyzer())
    clicked = draft.nodes[draft.nodes.clicks > 0].set_index("clicks")
    assert clicked.source.to_dict() == {1: "news", 6: "news", 8: "mined", 16: "mined"}
    assert clicked.given_id[6] == recall["id"]
    assert "storm ilsa" in clicked.label[1]
    assert "fryer" not in draft.nodes.label[draft.edges.query("type == 'isA'").target].tolist()


def test_a_log_and_articles_make_one_ontology(examples, tmp_path):
    titles = ["岚驰X5因电池隐患被召回", "3万辆岚驰X5因电池隐患被召回"]
    clicks = pd.DataFrame({"query": "岚驰x5因电池隐患被召回", "title": titles, "clicks": 20})
    clicks.to_csv(tmp_path / "clicks.csv", index=False)
    build_ontology(tmp_path / "clicks.csv", tmp_path / "out", news=examples / "news.jsonl")
    merged = event_with(tmp_path / "out", "隐患")
    assert (merged["source"], merged["clicks"]) == ("news", 40)


def test_blocked_words_keep_news_out(forest, tmp_path):
    (tmp_path / "giant.toml").write_text('[privacy]\nblock = ["voltessa", "陆远舟"]', "utf-8")
    build_ontology(out=tmp_path / "out", news=forest, config=tmp_path / "giant.toml")
    ontology = Ontology(tmp_path / "out")
    stored = str([ontology.node(id) for id in ontology.snapshot().nodes.id]).lower()
    assert [word in stored for word in ("voltessa", "陆远舟", "票房")] == [False, False, True]


def test_a_forest_cannot_be_mixed_with_articles(examples, forest, tmp_path):
    with pytest.raises(InputError, match="or one forest"):
        build_ontology(out=tmp_path, news=[forest, examples / "news.jsonl"])
