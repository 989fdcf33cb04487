import pytest
from hypothesis import given
from hypothesis import strategies as st

from giant.web.marking import Marker


@pytest.mark.parametrize(
    ("label", "text", "expected"),
    [
        ("hammer drill", "DEWALT Hammer Drills, 20 V", ["Hammer Drills"]),
        ("floor tile", "tiles for a floor", ["tiles", "floor"]),
        ("flash light", "LED Flashlight", ["Flashlight"]),
        ("workbench", "Work-Benches", ["Work-Benches"]),
        ("womens boots", "Women's Boots", ["Women's Boots"]),
        ("saw", "sawdust", []),
        ("fan with remote", "Lamp with Shade", []),
        ("无线耳机", "🎧無線藍牙耳機，手机可用", ["無線", "耳機"]),
        ("甜点的做法", "甜点做法大全，做的好", ["甜点做法"]),
        ("早期肝硬化的症状", "肝硬化的早期症状", ["肝硬化的早期症状"]),
        ("5g手机", "５Ｇ手机推荐", ["５Ｇ手机"]),
    ],
)
def test_the_phrase_is_found_however_it_is_written(label, text, expected):
    assert [text[start:end] for start, end in Marker(label).find(text)] == expected


def test_an_alias_is_marked_only_whole():
    assert Marker("headlamp", ["head torch"]).find("torch, head torches") == [(7, 19)]


@given(*[st.text("ab 1-的耳机🎧'", max_size=20)] * 2)
def test_marks_are_in_order_and_never_overlap(label, text):
    cuts = [cut for mark in Marker(label).find(text + label) for cut in mark]
    assert cuts == sorted(set(cuts))
