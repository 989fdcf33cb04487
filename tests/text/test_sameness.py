import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from giant.text.normalize import normalize
from giant.text.sameness import same_meaning
from giant.text.stopwords import STOP_WORDS
from giant.text.typos import is_abbreviation, is_typo
from pipelines.score_merging import score_pairs


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("gray floor tile", "Grey Floor Tiles"),
        ("cover for grill", "grill covers"),
        ("24in vanity", "24 inch vanities"),
        ("extension cord 25 feet", "25 ft extension cord"),
        ("white wireless door bell", "wireless white doorbell"),
        ("two person tent", "2 person tent"),
        ("list of rivers", "rivers"),
        ("西红柿的做法", "番茄怎么做"),
        ("成都周边旅游景点大全", "成都附近有哪些景点"),
        ("小孩能坐飞机吗", "儿童可不可以坐飞机"),
    ],
)
def test_two_wordings_of_one_thing(a, b):
    assert same_meaning(a, b)
    assert same_meaning(b, a)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("gas dryer", "electric dryer"),
        ("iphone 14 case", "iphone 15 case"),
        ("drill", "cordless drill"),
        ("table lamp", "lamp table"),
        ("ceiling fan with light", "ceiling fan light"),
        ("male to female adapter", "female to male adapter"),
        ("2 door 3 drawer cabinet", "3 door 2 drawer cabinet"),
        ("3/4 pipe", "34 pipe"),
        ("6 in pipe", "6 ft pipe"),
        ("vitamin a", "vitamin"),
        ("best buy", "buy"),
        ("c++ books", "c books"),
        ("when was mozart born", "where was mozart born"),
        ("北京到上海机票", "上海到北京机票"),
        ("牛奶", "奶牛"),
        ("男士手表", "女士手表"),
        ("电脑蓝屏怎么办", "电脑蓝屏的原因"),
    ],
)
def test_two_things(a, b):
    assert not same_meaning(a, b)
    assert not same_meaning(b, a)


@given(st.text(max_size=30), st.lists(st.sampled_from(["for", "2", "x", "in", "的", "吗", "fan", "?"])))
def test_any_text_is_itself_and_order_of_asking_does_not_matter(text, words):
    other = " ".join(words)
    assert same_meaning(text, text)
    assert same_meaning(text, other) == same_meaning(other, text)


def test_stop_words_are_normalised():
    assert {normalize(word) for word in STOP_WORDS} == STOP_WORDS


@pytest.mark.parametrize(
    ("typed", "meant"), [("toliet", "toilet"), ("onda", "honda"), ("florecent", "florescent")]
)
def test_slips(typed, meant):
    assert is_typo(typed, meant)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("cat", "car"), ("mx150", "mx250"), ("unfinished", "finished"), ("ebike", "bike"), ("xxl", "xxxl")],
)
def test_near_words_that_are_no_slips(typed, meant):
    assert not is_typo(typed, meant)


def test_abbreviations():
    assert is_abbreviation(["ac"], ["air", "conditioner"])
    assert is_abbreviation(["blk"], ["black"])
    assert not is_abbreviation(["bat"], ["basket"])


def test_the_score_leaves_out_pairs_with_one_key():
    pairs = pd.DataFrame(
        [
            ("tents", "tent", "other"),
            ("grey tile", "gray tile", "same"),
            ("fridge", "refrigerator", "narrower"),
            ("rucksack", "backpack", "same"),
        ],
        columns=["query1", "query2", "relation"],
    )
    assert score_pairs(pairs) == {"pairs": 3, "joined": 2, "precision": 0.5, "recall": 0.5}
