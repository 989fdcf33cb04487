import logging

import pandas as pd
import pytest

from giant import place_terms
from giant.config import Config
from giant.errors import InputError
from giant.ontology.formats import read_taxonomy
from giant.taxonomy.placement.settings import PlacementSettings
from giant.taxonomy.placement.wording import read_wordings


@pytest.fixture
def shop(examples):
    return examples / "shop/taxonomy.csv"


@pytest.fixture
def place(shop, lexical, cache):
    def run(terms, taxonomy=shop, settings=lexical):
        terms = terms if isinstance(terms, dict) else dict.fromkeys(terms, "")
        table = pd.DataFrame(terms.items(), columns=["term", "definition"])
        return place_terms(table, taxonomy, cache=cache, config=Config(placement=settings))

    return run


def firsts(placements):
    return [placement["parents"][0]["label"] for placement in placements]


def taxonomy_of(*rows):
    return read_taxonomy(pd.DataFrame(rows, columns=["id", "label", "parent"]))


def test_a_term_goes_beside_its_siblings_or_under_the_leaf_it_narrows(place):
    assert firsts(place(["muffin pan", "camping table", "dome tent"])) == ["Bakeware", "Camping", "Tents"]


def test_a_definition_places_a_term_whose_name_says_nothing(place):
    terms = {"wok": "A wok is a round piece of cookware used in China.", "yurt": "a large tent of felt"}
    assert firsts(place(terms)) == ["Cookware", "Tents"]


def test_chinese_terms_are_placed(place):
    rows = [("1", "电器", ""), ("2", "手机", "1"), ("3", "游戏手机", "2"), ("4", "拍照手机", "2")]
    rows += [("5", "电脑", "1"), ("6", "平板电脑", "5"), ("7", "台式电脑", "5")]
    assert firsts(place(["折叠手机", "筆記本電腦"], taxonomy_of(*rows))) == ["手机", "电脑"]


def test_scores_are_chances_best_first(place):
    scores = [parent["score"] for parent in place(["pizza pan"])[0]["parents"]]
    assert scores == sorted(scores, reverse=True)
    assert 0.5 < sum(scores) <= 1.001


def test_a_term_that_is_a_node_is_recognised(place):
    stove, boards, root, new = place(["camping-stove", "boards for cutting", "kitchen", "camping stove fuel"])
    assert stove["same_as"] == {"id": "t06", "label": "Camping Stoves"}
    assert stove["parents"] == [{"id": "t02", "label": "Camping", "score": 1.0}]
    assert boards["same_as"]["label"] == "Cutting Boards"
    assert (root["same_as"]["id"], root["parents"]) == ("t15", [])
    assert new["same_as"] is None


def test_a_definition_tells_namesakes_apart(place):
    rows = [("a", "Fasteners", ""), ("b", "Washers", "a"), ("c", "Laundry", ""), ("d", "Washers", "c")]
    found = place({"washer": "a machine for laundry", "washers": "flat fasteners"}, taxonomy_of(*rows))
    assert [placement["same_as"]["id"] for placement in found] == ["d", "b"]


def test_a_stranger_is_declined_but_still_ranked(place):
    stranger, known = place(["quantum gravity", "muffin pan"])
    assert (stranger["declined"], known["declined"]) == (True, False)
    assert stranger["parents"]
    assert not place(["quantum gravity"], settings=PlacementSettings(encoder="lexical", decline_share=0))[0][
        "declined"
    ]


def test_nothing_goes_under_a_deprecated_node_or_is_one(place, shop):
    taxonomy = read_taxonomy(shop)
    taxonomy.nodes["deprecated"] = taxonomy.nodes["label"] == "Tents"
    for placement in place(["dome tent", "tents"], taxonomy):
        assert placement["same_as"] is None
        assert "Tents" not in [parent["label"] for parent in placement["parents"]]
    taxonomy.nodes["deprecated"] = True
    with pytest.raises(InputError, match="no node that is not deprecated"):
        place(["tent"], taxonomy)


@pytest.mark.parametrize(
    "rows",
    [
        [("a", "Tents", "")],
        [("a", "Tents", ""), ("b", "Pans", "")],
        [("a", "Tents", ""), ("b", "Shelters", ""), ("c", "Tarp Tents", "a"), ("c", "Tarp Tents", "b")],
        [("a", "Tents", ""), ("b", "???", "a")],
    ],
)
def test_taxonomies_of_any_shape_and_odd_terms(place, rows):
    placements = place(["dome tent", "!!!", "the", "x " * 5000], taxonomy_of(*rows))
    assert firsts(placements)[0] == "Tents"
    assert all(0 <= parent["score"] <= 1 for placement in placements for parent in placement["parents"])


def test_a_taxonomy_without_words(place):
    assert firsts(place(["tent"], taxonomy_of(("a", "???", "")))) == ["???"]


def test_the_cache_spares_training_and_changes_nothing(shop, lexical, tmp_path, caplog):
    terms = pd.DataFrame({"term": ["muffin pan", "dome tent"]})
    with caplog.at_level(logging.INFO, "giant"):
        runs = [
            place_terms(terms, shop, cache=tmp_path / folder, config=Config(placement=lexical))
            for folder in ("a", "a", "b")
        ]
    assert runs[0] == runs[1] == runs[2]
    assert caplog.text.count("Training the placer on") == 2


def test_wordnet_describes_a_bare_name(place):
    with_wordnet = PlacementSettings(encoder="lexical", wordnet=True)
    assert firsts(place(["tepee"], settings=with_wordnet)) == ["Tents"]
    assert firsts(place(["tepee"])) != ["Tents"]


@pytest.mark.parametrize(
    ("name", "definition", "genus"),
    [
        ("popover", "A popover is a light muffin made of batter.", "light muffin"),
        ("optics", "optics [1] is the branch of physics that studies light", "physics"),
        ("芭蕾舞", "一种基于特定动作的古典舞蹈，源于意大利", "古典舞蹈"),
        ("locks for doors", "", "locks"),
    ],
)
def test_the_genus_of_a_definition(name, definition, genus):
    assert read_wordings([name], [definition])[0].genus == genus


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("term\n", "no rows"),
        ("term,definition\ntent,\n,a pan\n", "row 3: the term is empty"),
        ("a\nb\n", "term"),
    ],
)
def test_a_bad_list_of_terms_is_refused(shop, lexical, tmp_path, content, cause):
    (tmp_path / "terms.csv").write_text(content)
    with pytest.raises(InputError, match=cause):
        place_terms(tmp_path / "terms.csv", shop, cache=tmp_path, config=Config(placement=lexical))


@pytest.mark.pretrained
def test_the_default_encoders_know_what_words_mean(place):
    placements = place(["wok", "headlamp", "juicer", "income tax law"], settings=PlacementSettings())
    assert firsts(placements[:3]) == ["Cookware", "Lighting", "Small Appliances"]
    assert [placement["declined"] for placement in placements] == [False, False, False, True]
