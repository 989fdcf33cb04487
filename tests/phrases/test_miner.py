import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from giant.ontology.word_graph import WordGraph
from giant.phrases.context import Context
from giant.phrases.corpus import analyse
from giant.phrases.miner import mine_groups, mine_partition
from giant.phrases.patterns import Wording
from giant.phrases.settings import PhraseSettings


@pytest.mark.parametrize(
    ("query", "title", "phrase"),
    [
        (
            "wireless security caamera",
            "Wireless Security Camera with Night Vision",
            "wireless security camera",
        ),
        ("kitchen fawcet", "Single Handle Pull-Down Sprayer", "kitchen faucet"),
        ("ceramicmug", "12 oz. Ceramic Mug in White", "ceramic mug"),
        ("boots hiking waterproof", "Men&#39;s Waterproof Hiking Boots", "waterproof hiking boots"),
        ("men&#39;s running shoes", "Men&#39;s Running Shoes", "men's running shoes"),
        ("best gaming laptops", "The Best Gaming Laptops | TechWeekly", "gaming laptops"),
        ("3/4 in. copper pipe", "3/4 in. x 10 ft. Copper Pipe", "3/4 in. copper pipe"),
        ("40w light bulb", "40W Soft White Light Bulb", "40w light bulb"),
        ("2 x 4 x 8 lumber", "2 in. x 4 in. x 8 ft. Lumber", "2 x 4 x 8 lumber"),
        ("black decker drill", "BLACK+DECKER 20-Volt Cordless Drill", "black+decker drill"),
        ("c++ books", "10 C++ Books for Beginners", "c++ books"),
        ("t-shirt dress", "Cotton T-Shirt Dress", "t-shirt dress"),
        ("武俠電視劇大全", "武侠电视剧大全_青禾影视", "武侠电视剧"),
        ("ＳＵＶ汽车排行榜", "SUV汽车排行榜-青禾汽车网", "suv汽车"),
    ],
)
def test_phrases_come_out_as_a_person_would_write_them(mine_one, query, title, phrase):
    mined = mine_one(query, title)
    assert (mined.kind, mined.phrase) == ("concept", phrase)


@pytest.mark.parametrize(
    ("query", "title", "kind"),
    [
        ("when was the eiffel tower built", "Eiffel Tower", "none"),
        ("感冒了可以喝咖啡吗", "感冒能不能喝咖啡", "none"),
        ("track my order", "Order Status", "none"),
        ("?!", "Help", "none"),
        ("Marie Curie", "Marie Curie", "entity"),
    ],
)
def test_kinds(mine_one, query, title, kind):
    mined = mine_one(query, title)
    assert mined.kind == kind
    assert bool(mined.phrase) == (kind != "none")


def test_headlines_without_a_query_give_an_event(mine_one):
    assert (
        mine_one(
            "", "青禾市地铁三号线今日开通", "青禾地铁三号线开通，市民排队体验", "三号线开通首日客流破十万"
        ).kind
        == "event"
    )


def test_a_searched_event_is_an_event(mine_one):
    mined = mine_one("青禾地铁三号线开通", "青禾地铁三号线今日开通，市民排队体验", "三号线开通首日客流破十万")
    assert (mined.kind, mined.phrase) == ("event", "青禾地铁三号线开通")


def test_the_users_patterns_and_stop_words_never_reach_a_phrase(mine_one):
    title = "Acme Outlet Leather Boots"
    assert mine_one("leather boots outlet", title, patterns=("X outlet",)).phrase == "leather boots"
    assert mine_one("acme leather boots", title, stop_words=("ACME",)).phrase == "leather boots"


def test_the_evidence_spells_the_phrase(mine_one):
    mined = mine_one("skillet cast iron", "Hearthwell Cast Iron Skillet with Glass Lid")
    graph = WordGraph.from_row(mined)
    assert [graph.words[word] for word in graph.tour] == mined.phrase.split() == ["cast", "iron", "skillet"]
    assert {(0, 1, "query"), (2, 0, "title")} <= set(graph.arcs)
    assert "dependency" in {kind for _, _, kind in graph.arcs}
    chance = dict(zip(graph.words, graph.probabilities, strict=True))
    assert chance["skillet"] > 0.5 > chance["lid"]


def test_partitions_give_what_the_whole_gives(analyzer, model, example_groups):
    corpus = analyse(example_groups, analyzer, Wording((), ()))
    context, groups = Context.of(corpus, model.patterns, model.remembered), np.arange(len(corpus))
    whole = mine_partition(model, corpus, groups, context)
    shuffled = np.array_split(np.random.default_rng(0).permutation(groups), 40)
    parts = pd.concat([mine_partition(model, corpus, part, context) for part in shuffled]).sort_index()
    columns = ["kind", "phrase", "words", "tour", "arcs"]
    pd.testing.assert_frame_equal(parts[columns], whole[columns])
    np.testing.assert_allclose(parts.score, whole.score, atol=0.0011)


TEXT = st.text("ab c1/.+-&的大全猫？x\n", max_size=40) | st.text(max_size=10) | st.just("long word " * 99)


@given(st.lists(st.tuples(st.lists(TEXT, max_size=4), st.lists(TEXT, max_size=5)), max_size=4))
def test_any_text_gets_an_answer(analyzer, model, rows):
    mined = mine_groups(pd.DataFrame(rows, columns=["queries", "titles"]), analyzer, PhraseSettings(), model)
    assert len(mined) == len(rows)
    assert mined.score.between(0, 1).all()
    for row in mined.to_dict("records"):
        graph = WordGraph.from_row(row)
        assert len(graph.words) == len(graph.probabilities)
        assert (row["kind"] == "none") == (row["phrase"] == "")
