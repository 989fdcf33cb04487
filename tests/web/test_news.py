"""Hot events and stories in a real Chromium."""

import pandas as pd

from giant import Forest, add_articles, build_ontology

MARKUP = "Customers sue Voltessa over <b>CrispPro</b> fires"


def test_an_editor_goes_from_the_hot_list_to_a_story_and_decides(examples, tmp_path, serve, visit):
    news = pd.read_json(examples / "news.jsonl", lines=True, dtype=False)
    news["title"] = news.title.replace("Customers sue Voltessa over CrispPro fires", MARKUP)
    forest, out = tmp_path / "forest", tmp_path / "ontology"
    add_articles(news[:-3], forest)
    build_ontology(out=out, news=forest)
    built = Forest(forest).hot(None)
    add_articles(news, forest)

    ann = visit(serve(out))
    ann.open("/hot")
    assert ann.texts("td a") == [event["phrase"] for event in built]
    ann.page.get_by_role("link", name="customers sue").click()
    ann.page.wait_for_selector(".timeline")
    assert len(ann.texts(".timeline .dot")) == 2
    assert MARKUP in ann.texts("[open] .texts span")
    ann.page.click("[open] .facts a")
    ann.page.wait_for_selector("article")
    ann.decide("e", "class action")
    ann.page.get_by_role("link", name="Timeline").click()
    ann.page.wait_for_selector(".timeline")
    assert ann.texts("summary b")[1] == "class action"
    ann.open(f"/node?id={built[-1]['id']}")
    ann.press("r")

    ben = visit(serve(out, "--news", forest))
    ben.open("/hot")
    listed = ben.texts("td a")
    assert Forest(forest).hot(1)[0]["phrase"] == listed[0]
    assert len(listed) == len(Forest(forest).hot(None)) - 1 >= len(built)
    assert "class action" in listed
    assert built[-1]["phrase"] not in listed


def test_without_news_the_views_say_so(store, serve, visit):
    ann = visit(serve(store))
    ann.open("/hot")
    assert "--news" in ann.text(".none")
    ann.open("/story?id=x")
    assert "No story" in ann.text(".page p")
