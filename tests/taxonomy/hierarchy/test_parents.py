import pytest

from giant.taxonomy.heads import read_phrases
from giant.taxonomy.parents import derive_parents
from giant.taxonomy.usage import usage_of

SHOP = {
    "cordless hammer drill": ["Voltix Lithium Brushless Cordless Hammer Drill"],
    "corded hammer drill": ["Brandt Variable Speed Corded Hammer Drill"],
    "hammer drill chuck": ["Keyless Chuck"],
    "right angle drill": ["Voltix Lithium Variable Speed Right Angle Drill"],
    "ceiling fan": ["Aero Quiet Reversible Ceiling Fan with Remote"],
    "desk fan": ["Aero Quiet Oscillating Desk Fan with Remote"],
    "fire pit": ["Ember Round Propane Fire Pit"],
    "propane fire pit": ["Ember Square Propane Fire Pit"],
    "sump pit": ["Drainco Perforated Basin for Sump Pit"],
    "vanity top": ["Marlo Granite Vanity Top"],
    "table top": ["Marlo Granite Table Top"],
    "repair kit": ["Fixo Universal Repair Kit"],
    "starter kit": ["Fixo Universal Starter Kit"],
    "stainless steel sink": ["Marlo Undermount Stainless Steel Sink"],
    "double stainless steel sink": ["Marlo Undermount Double Stainless Steel Sink"],
    "granite sink": ["Marlo Undermount Granite Sink"],
    "3 in. pipe": ["Drainco 3 in. Schedule Pipe"],
    "copper 2 in. pipe": ["Drainco 2 in. Copper Schedule Pipe"],
    "locks for sliding doors": ["Keyo Keyed Brass Sliding Door Lock"],
    "window lock": ["Keyo Keyed Brass Window Lock"],
    "locks": ["Keyo Keyed Brass Lock"],
    "dog": ["Collar and Leash for a Dog"],
    "hot dog": ["Roller Grill for Hot Dogs"],
}


@pytest.fixture(scope="module")
def shop(start, analyzer):
    log, draft = start(SHOP)
    return derive_parents(draft, log, analyzer)


def test_a_concept_goes_under_its_longest_sound_ending(shop, edges):
    assert {
        ("cordless hammer drill", "hammer drill"),
        ("hammer drill", "drill"),
        ("ceiling fan", "fan"),
        ("propane fire pit", "fire pit"),
        ("locks for sliding doors", "locks"),
        ("stainless steel sink", "sink"),
    } <= edges(shop)
    assert ("cordless hammer drill", "drill") not in edges(shop)


def test_no_empty_head_other_sense_or_fragment_is_a_parent(shop, edges):
    derived = shop.nodes[shop.nodes["source"] == "derived"]
    assert set(derived["label"]) == {"hammer drill", "drill", "fan", "sink", "pipe"}
    assert ("hot dog", "dog") not in edges(shop)


def test_chinese_parents(start, analyzer, edges):
    queries = "泰国宫廷电视剧 清朝宫廷电视剧 宫廷电视剧 韩国电视剧 香肠的做法 茄子的做法"
    queries += " 守株待兔的意思 画蛇添足的意思"
    queries += " 经营类游戏 射击类游戏 青岛旅游景点 桂林旅游景点 成都景点 非处方药 处方药"
    log, draft = start({query: [f"{query}大全"] for query in queries.split()})
    found = edges(derive_parents(draft, log, analyzer))
    assert {("泰国宫廷电视剧", "宫廷电视剧"), ("宫廷电视剧", "电视剧"), ("香肠的做法", "做法")} <= found
    assert {("青岛旅游景点", "旅游景点"), ("旅游景点", "景点"), ("经营类游戏", "游戏")} <= found
    assert not {"的做法", "意思", "类游戏", "处方药"} & {parent for _, parent in found}


def test_an_entity_is_no_parent_and_is_not_derived_again(start, analyzer, edges):
    log, draft = start({query: [query] for query in ("red kite", "black kite", "kite")}, entities=["kite"])
    derived = derive_parents(draft, log, analyzer)
    assert (len(derived.nodes), edges(derived)) == (3, set())


@pytest.fixture(scope="module")
def usage(start):
    return usage_of(start({"bathtub": ["Oval Drop-In Bathtub in White", "Drop-in Tub"]})[0])


@pytest.mark.parametrize(
    ("phrase", "head"),
    [
        ("films directed by akira kurosawa", "films"),
        ("actors born in germany", "actors"),
        ("cities the weser flows through", "cities"),
        ("36 in vanity", "vanity"),
        ("20 feet galvanized pipe", "pipe"),
        ("vanity in white", "vanity"),
        ("drop in bathtub", "bathtub"),
        ("push to connect fitting", "fitting"),
        ("flights to paris", "flights"),
        ("kids bunk bed", "bed"),
        ("关于丧尸的电影", "电影"),
        ("?", ""),
    ],
)
def test_heads(analyzer, usage, phrase, head):
    assert read_phrases([phrase], usage, analyzer)[0].head_word == head


def test_a_bare_verb_before_de_makes_no_parent(start, analyzer, edges):
    queries = ["感冒吃的药", "痛风吃的药", "失眠吃的药", "治脚气的药"]
    log, draft = start({query: [query, "吃的药"] for query in queries})
    assert edges(derive_parents(draft, log, analyzer)) == {(query, "药") for query in queries}
