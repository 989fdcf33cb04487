import pytest
from hypothesis import given
from hypothesis import strategies as st

from giant.text.keys import phrase_key, singular
from giant.text.normalize import is_chinese, normalize


@pytest.mark.parametrize(
    ("typed", "normal"),
    [
        ("  Cordless\tDRILL\r\n", "cordless drill"),
        ("ｉＰｈｏｎｅ　１５", "iphone 15"),
        ("電腦螢幕", "电脑萤幕"),
        ("Painter&#39;s Touch &amp;amp; Go", "painter's touch & go"),
        ("black&decker cut&copy", "black&decker cut&copy"),
        ("DeWalt™ dri\u00adll\u200b", "dewalt drill"),
        ("1½ in. men’s", "1-1/2 in. men's"),
        ("健康网\\n 4个回答", "健康网 4个回答"),
        ("c:\\new folder", "c:\\new folder"),
        ("电\x00腦 \x1b[31m\ud800", "电 脑 [31m"),
        ("İstanbul", "istanbul"),
    ],
)
def test_each_way_of_typing_gives_one_spelling(typed, normal):
    assert normalize(typed) == normal


@given(st.text())
def test_normal_text_has_single_spaces_and_no_control_characters(text):
    normal = normalize(text)
    assert normal == " ".join(normal.split())
    assert all(letter >= " " and not "\x7f" <= letter <= "\x9f" for letter in normal)


def test_a_text_with_one_chinese_character_is_chinese():
    assert [is_chinese(text) for text in ("iphone 壳", "𠮷", "café", "！", "")] == [True, True] + [False] * 3


@pytest.mark.parametrize(
    "pair",
    "drills drill, batteries battery, benches bench, boxes box, shelves shelf, cookies cookie, ties tie, "
    "tvs tv, glass glass, gas gas, cactus cactus, diabetes diabetes, arthritis arthritis, menus menu, "
    "quizzes quiz".split(", "),
)
def test_singulars(pair):
    plural, one = pair.split()
    assert singular(plural) == one


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Work-Benches", "workbench"),
        ("men's shoes", "mens shoe"),
        ("children's books", "childrens book"),
        ("糖尿病的症状", "糖尿病 症狀"),
        ("5,000 BTU", "5000btu"),
        ("4'x8' board", "4 ft x 8 ft board"),
        ("6″ pipe", "6 in. pipe"),
        ('"iphone 15" case', "iphone 15 case"),
        ("80's music", "80s music"),
    ],
)
def test_one_phrase_has_one_key(one, other):
    assert phrase_key(one) == phrase_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("3/4 pipe", "34 pipe"),
        ("6' pipe", '6" pipe'),
        ("6' pipe", "6'' pipe"),
        ("3 4 pipe", "34 pipe"),
        ("1.5 v", "15 v"),
        (".5 mm", "5 mm"),
        ("c++ books", "c books"),
        ("c# books", "c++ books"),
        ("glasses", "glass"),
        ("dog house", "house dog"),
    ],
)
def test_different_phrases_have_different_keys(one, other):
    assert phrase_key(one) != phrase_key(other)
