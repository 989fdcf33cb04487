"""Key elements, phrases and labels."""

import pandas as pd
import pytest

from giant.events.elements import Word, find_elements
from giant.events.naming import central, name_events, opening, story_label
from giant.phrases.settings import PhraseSettings
from giant.text.analyzers import load_analyzer
from pipelines.train_elements import word_labels


def elements(*phrases):
    events = pd.DataFrame({"phrase": phrases, "titles": [[phrase] for phrase in phrases]})
    return find_elements(events, load_analyzer()).to_dict("records")


def test_key_elements_in_both_languages():
    chinese, english, wordless = elements(
        "5月6日华为在深圳发布新手机", "Toyota recalls trucks on Monday", "?!"
    )
    assert "华为" in chinese.pop("entities")
    assert chinese == {"trigger": "发布", "location": "深圳", "when": "5月6日"}
    assert (english["entities"][0], english["trigger"], english["when"]) == ("toyota", "recalls", "monday")
    assert wordless == {"entities": [], "trigger": "", "location": "", "when": ""}


def test_elements_do_not_depend_on_the_other_events():
    phrases = ["Apple sues Samsung", "Samsung sues Apple in Korea", "成都发生地震"]
    assert elements(*phrases) == [elements(phrase)[0] for phrase in phrases]


def test_two_names_side_by_side_are_taught_as_two():
    words = [Word("", text) for text in ("赵", "丽颖", "冯绍峰", "在", "北京", "离婚")]
    assert word_labels(words, ["赵丽颖", "冯绍峰"], "离婚", "北京") == [1, 2, 1, 0, 4, 3]


def test_the_lead_is_the_headline_most_like_the_others():
    headlines = [
        "Five things to know",
        "Ford recalls vans",
        "Ford recalls vans in Ohio",
        "",
        "Ford recalls vans",
    ]
    assert central(headlines) == ["Ford recalls vans", "Ford recalls vans in Ohio", "Five things to know"]


def test_a_lone_headline_keeps_whole_clauses_and_loses_its_site():
    clauses = ["岚驰汽车回应电池召回", "不会拿车主的安全做交易"]
    titles = central(["：".join(clauses) + " - 某某财经网|汽车|电池"])
    [phrase] = name_events([titles], load_analyzer(), PhraseSettings()).phrase
    assert phrase in [*clauses, ":".join(clauses)]


def test_an_event_is_never_named_by_a_bare_name():
    named = name_events(
        [["Voltessa"], ["汪峰定律虽迟但到！发新歌当天曝大瓜"], []], load_analyzer(), PhraseSettings()
    )
    assert named.phrase[0] == "voltessa"
    assert len(named.phrase[1]) >= 6
    assert named.phrase[2] == ""


@pytest.mark.parametrize(
    ("headline", "start"),
    [
        ("突发！成都一家工厂凌晨发生火灾，无人伤亡_新闻网", "突发!成都一家工厂凌晨发生火灾"),
        (
            "The bank will cut about 3,000 jobs in May - The Daily Post",
            "the bank will cut about 3,000 jobs in may",
        ),
    ],
)
def test_an_opening_says_something_and_no_more(headline, start):
    assert opening(headline) == start


def test_a_story_is_labelled_by_what_its_headlines_share():
    assert story_label(["土耳其发生地震", "土耳其地震已致百人遇难", "中国救援队赴土耳其"]) == "土耳其地震"
    assert (
        story_label(["Mt Gox bitcoin exchange closes", "Hackers hit Mt Gox bitcoin exchange"])
        == "mt gox bitcoin exchange"
    )
    assert story_label(["Stocks fall", "Gold rises"]) == ""
