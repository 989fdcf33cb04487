import pickle

import pandas as pd
import pytest

from giant.tagging.linking import NodeLinker
from giant.tagging.stems import stem
from giant.tagging.vocabulary import load_vocabulary

ROWS = [
    ("sky", "Astronomy", "", ""),
    ("planet", "Mercury (planet)", "sky", ""),
    ("venus", "Venus", "sky", ""),
    ("chem", "Heavy Metals", "", ""),
    ("metal", "Mercury (element)", "chem", "quicksilver"),
    ("cadmium", "Cadmium", "chem", ""),
    ("anemia", "Anemia", "", ""),
    ("sickle", "Anemia, Sickle Cell", "anemia", ""),
    ("pain", "Pain, Postoperative", "", ""),
    ("mph", "Methylphenidate", "", ""),
    ("art", "Art", "", ""),
    ("fruit", "水果", "", ""),
    ("apple", "苹果", "fruit", ""),
    ("banana", "香蕉", "fruit", ""),
    ("phones", "手机品牌", "", ""),
    ("iphone", "苹果公司", "phones", "苹果"),
]


@pytest.fixture(scope="module")
def linker():
    return NodeLinker(load_vocabulary(pd.DataFrame(ROWS, columns=["id", "label", "parent", "aliases"])))


def ids(linker, text):
    return linker.names.vocabulary.ids[linker.link([text])["node"]].tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sickle-cell anaemia is inherited", ["sickle"]),
        ("Two ANEMIAS", ["anemia"]),
        ("less post-operative pain", ["pain"]),
        ("a party in the heart of town", []),
        ("a drop of quicksilver", ["metal"]),
        ("Methylphenidate (MPH) works, and MPH is cheap", ["mph", "mph"]),
        ("at 60 mph", []),
        ("Methylphenidate (Ritalin), or ritalin", ["mph"]),
        ("", []),
    ],
)
def test_names_are_found_as_people_write_them(linker, text, expected):
    assert ids(linker, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mercury passes Venus", "planet"),
        ("Mercury and cadmium in fish", "metal"),
        ("苹果和香蕉都很甜", "apple"),
        ("苹果发布了新手机", "iphone"),
    ],
)
def test_context_settles_an_ambiguous_name(linker, text, expected):
    assert ids(linker, text)[0] == expected


def test_a_short_form_holds_only_in_the_text_that_defines_it(linker):
    found = linker.link(["Methylphenidate (MPH)", "MPH"])
    assert found["text"].tolist() == [0]


def test_a_linker_can_be_sent_to_a_worker(linker):
    assert ids(pickle.loads(pickle.dumps(linker)), "Venus") == ["venus"]


def test_derived_words_share_a_stem():
    assert stem("hypertensive") == stem("hypertension") != stem("hypotension")
    assert stem("randomised") == stem("randomization")
    assert stem("stenotic") == stem("stenosis")
