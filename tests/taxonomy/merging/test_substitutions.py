import json

import pytest

ROWS = [
    ("weed whacker", "Torq 40V String Trimmer", 20),
    ("weed whacker", "Verde Gas String Trimmer", 12),
    ("cordless weed whacker", "Torq 40V Cordless String Trimmer", 9),
    ("dorm fridge", "Mini Refrigerator in Black", 30),
    ("dorm fridge", "Mini Refrigerator with Freezer", 25),
    ("toliet seat", "Oval Toilet Seat", 1),
    ("toliet brush", "Steel Toilet Brush", 1),
    ("rigid saw", "Ridgid Table Saw", 1),
    ("rigid vacuum", "Ridgid Wet Vacuum", 1),
    ("foam board", "Rigid Foam Board", 1),
    ("wine", "Frosta 18 Bottle Wine Cooler", 40),
    ("lawnmower", "Verde Push Mower", 40),
    ("ebike", "Volt Bike", 40),
    ("hamer", "Claw Hammer", 1),
    ("login", "Account", 90),
    ("西红柿炒蛋", "番茄炒蛋的做法", 30),
    ("西红柿汤", "家常番茄汤", 30),
    ("搞笑片", "高分喜剧电影", 30),
    ("搞笑片", "经典喜剧电影", 30),
    ("喜剧电影", "经典喜剧电影", 30),
]


@pytest.fixture(scope="module")
def draft(drafted):
    return drafted(ROWS, {"login": ("none", "", 0.9)})


@pytest.fixture(scope="module")
def rules(draft):
    return draft.substitutions.set_index("term")


@pytest.mark.parametrize(
    ("term", "replacement", "safe"),
    [
        ("weed whacker", "string trimmer", False),
        ("dorm fridge", "mini refrigerator", False),
        ("toliet", "toilet", True),
        ("rigid", "ridgid", False),  # the catalogue has rigid foam
        ("西红柿", "番茄", True),
        ("搞笑片", "喜剧电影", False),
    ],
)
def test_a_term_gets_what_its_clicked_titles_say(rules, term, replacement, safe):
    assert rules.loc[term, ["replacement", "safe"]].tolist() == [replacement, safe]


def test_rules_are_reusable_terms_and_not_whole_queries(rules):
    assert not {"toliet seat", "cordless weed", "whacker", "weed"} & set(rules.index)


def test_no_parent_or_added_head_is_safe(rules):
    assert not {"wine", "lawnmower", "ebike"} & set(rules.index[rules["safe"]])
    assert "wine" not in rules.index


def test_one_click_or_a_search_for_a_page_makes_no_rule(rules):
    assert not {"hamer", "login"} & set(rules.index)


def test_a_rule_has_its_evidence_and_the_best_come_first(rules):
    assert json.loads(rules.loc["weed whacker", "evidence"]) == [
        {"query": "weed whacker", "title": "Torq 40V String Trimmer"},
        {"query": "cordless weed whacker", "title": "Torq 40V Cordless String Trimmer"},
    ]
    assert rules.loc["weed whacker", "clicks"] == 41
    assert rules["score"].is_monotonic_decreasing


def test_the_catalogue_lists_words_and_pairs_of_titles(draft):
    terms = draft.catalogue_terms.set_index("term")["documents"]
    assert terms[["string trimmer", "40v", "喜剧电影"]].tolist() == [3, 2, 2]
    assert "whacker" not in terms
    assert terms.index.is_unique


def test_titles_without_words_give_no_terms(drafted):
    draft = drafted([("tent", "???", 5), ("tents", "!!!", 5)])
    assert draft.nodes["label"].tolist() == ["tent"]
    assert draft.substitutions.empty
    assert draft.catalogue_terms.empty


def test_a_replacement_with_many_titles_is_judged_by_a_sample(drafted):
    rows = [("swamp cooler", f"Breeza {size} CFM Evaporative Cooler", 9) for size in range(15)]
    rows += [("evaporative cooler", f"Breeza {size} CFM Evaporative Cooler", 1) for size in range(250)]
    [rule] = drafted(rows).substitutions.itertuples()
    assert (rule.term, rule.replacement) == ("swamp cooler", "evaporative cooler")
