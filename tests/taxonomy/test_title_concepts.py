import pandas as pd
import pytest

from giant.build import build_ontology
from giant.errors import GiantError
from giant.ontology.reading import Ontology
from giant.taxonomy.title_phrases import find_title_phrases
from giant.text.analyzers import load_analyzer
from giant.text.normalize import normalize

BRANDS = ["Alder", "Norrvale", "Fernhollow", "Lumora"]
DISEASES = ["糖尿病", "高血压", "肺炎"]
ASKED = [form.format(name) for name in DISEASES for form in ("{}有哪些并发症？", "请问{}的并发症是什么")]


@pytest.fixture(scope="module")
def phrases():
    analyzer = load_analyzer()
    return lambda titles, names=(): set(
        find_title_phrases(list(map(normalize, titles)), analyzer, names).label
    )


def branded(*forms):
    return [f"{brand} {form}" for brand in BRANDS for form in forms]


def build(folder, titles, categories="", **inputs):
    file = folder / "documents.csv"
    table = pd.DataFrame(
        {"id": [f"x{n}" for n in range(len(titles))], "title": titles, "category": categories}
    )
    table.to_csv(file, index=False)
    build_ontology(out=folder / "out", documents=file, **inputs)
    return Ontology(folder / "out")


def test_phrases_have_clean_ends(phrases):
    titles = branded(
        "36 in. Stainless Steel Sink in Brushed Nickel with Drain Basket", "18-Volt Hammer Drill"
    )
    assert phrases(titles) == {"stainless steel sink", "hammer drill"}


@pytest.mark.parametrize("stamp", [" | Garden Supply Depot", " - Free Home Delivery", "-DISCONTINUED"])
def test_site_names_and_remarks_are_no_concepts(phrases, stamp):
    titles = [title + stamp for title in branded("Hammer Drill")] + branded("Hammer Drill")
    assert phrases(titles) == {"hammer drill"}


def test_a_chinese_site_name_is_no_concept(phrases):
    assert phrases([f"{title}_家庭医生网站" for title in ASKED]) == phrases(ASKED)


def test_a_repeated_title_counts_once(phrases):
    assert not phrases(["Hammer Drill"] * 5)


def test_an_attribute_may_stand_apart_from_its_type(phrases):
    titles = [f"Waterproof {use} Boots" for use in ("Hiking", "Snow", "Work")]
    titles += [f"Leather {use} Boots" for use in ("Hiking", "Snow", "Work")]
    assert "waterproof boots" in phrases(titles)


def test_a_question_names_the_attribute(phrases):
    assert phrases(ASKED) == {f"{name}的并发症" for name in DISEASES}


def test_one_title_is_enough_for_a_listed_entity_with_a_known_attribute(phrases):
    titles = [*ASKED, "麻疹会有什么并发症"]
    assert "麻疹的并发症" in phrases(titles, ["麻疹"])
    assert "麻疹的并发症" not in phrases(titles)


def test_an_attribute_is_known_though_some_titles_leave_out_de(phrases):
    titles = ["肺炎的并发症是什么", "高血压有哪些并发症", "糖尿病并发症怎么治疗"]
    titles += ["如何预防糖尿病并发症", "怎样发现糖尿病并发症", "糖尿病并发症糖尿病是什么"]
    assert phrases(titles, DISEASES) == {f"{name}的并发症" for name in DISEASES}


def test_both_english_orders_are_one_phrase(phrases):
    titles = ["Symptoms of diabetes", "What are the symptoms of diabetes?", "Diabetes symptoms in children"]
    assert phrases(titles) == {"symptoms of diabetes"}


def test_documents_alone_give_nodes_with_evidence_and_no_demand(tmp_path):
    titles = branded("Hammer Drill", "Cordless Drill")
    ontology = build(tmp_path, titles, "Tools")
    snapshot = ontology.snapshot()
    node = ontology.node(ontology.lookup("hammer drill")[0]["id"], 10)
    assert [step["label"] for step in node["path"]][:2] == ["Tools", "drill"]
    assert {(d["title"], d["clicks"]) for d in node["documents"]} == {(t, 0) for t in branded("Hammer Drill")}
    assert snapshot.queries.empty
    assert not snapshot.nodes["clicks"].any()

    again = build(tmp_path, [*branded("Dome Tent"), *titles[::-1]], "Tools").snapshot()
    assert set(zip(snapshot.nodes.id, snapshot.nodes.label, strict=True)) < set(
        zip(again.nodes.id, again.nodes.label, strict=True)
    )


def test_titles_join_the_logs_nodes_and_leave_its_counts_alone(tmp_path, examples):
    log = examples / "shop" / "clicks.csv"
    build_ontology(log, tmp_path / "plain")
    before = Ontology(tmp_path / "plain").snapshot()
    ontology = build(tmp_path, branded("2 qt. Dutch Ovens", "12 in. Hammer Drill"), logs=log)
    after = ontology.snapshot()
    assert set(after.nodes.label[after.nodes.kind == "concept"]) - set(before.nodes.label) == {"hammer drill"}
    assert after.queries.equals(before.queries)
    clicks = {
        d["key"]: d["clicks"] for d in ontology.node(ontology.lookup("dutch oven")[0]["id"], 50)["documents"]
    }
    assert clicks["x0"] == 0 < max(clicks.values())


@pytest.mark.parametrize("titles", [["???"], ["tent"], ["的", "of"]])
def test_titles_with_nothing_to_mine_give_an_empty_ontology(tmp_path, titles):
    assert build(tmp_path, titles).snapshot().nodes.empty


def test_the_command_builds_from_documents_and_entities(giant, tmp_path):
    pd.DataFrame({"title": ASKED}).to_csv(tmp_path / "posts.csv", index=False)
    pd.DataFrame({"entity": DISEASES, "type": "疾病"}).to_csv(tmp_path / "names.csv", index=False)
    files = ["--documents", tmp_path / "posts.csv", "--entities", tmp_path / "names.csv"]
    summary = giant("build", *files, "--out", tmp_path / "out").stdout
    assert f"from {len(ASKED)} documents" in summary
    assert "Rows" not in summary
    shown = giant("show", tmp_path / "out").stdout
    assert "─ 糖尿病的并发症" in shown
    assert "─ 糖尿病  [entity]" in shown


def test_nodes_without_clicks_are_listed_by_their_documents(tmp_path):
    ontology = build(tmp_path, branded("Dome Tent", "Water Heater", "30 gal. Water Heater"))
    assert [row["label"] for row in ontology.outline(1, 5, 5)] == ["water heater", "dome tent"]


def test_a_catalogue_that_is_cut_short_is_held_back(tmp_path, giant):
    forms = ["Dome Tent", "Water Heater", "Hammer Drill", "Coffee Maker", "Sleeping Bag"]
    build(tmp_path, branded(*forms))
    with pytest.raises(GiantError, match="held back: 4 of 5 nodes"):
        build(tmp_path, branded(forms[0]))
    forced = giant("build", "--documents", tmp_path / "documents.csv", "--out", tmp_path / "out", "--force")
    assert "4 lost their evidence" in forced.stdout
