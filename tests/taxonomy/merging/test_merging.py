import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from giant.clicks.catalogue import Catalogue
from giant.clicks.graph import matrix
from giant.clicks.searches import Searches
from giant.taxonomy.aliases import Titles, alias_origin
from giant.text.keys import phrase_key

ROWS = [
    ("gray floor tile", "Slate Gray Porcelain Floor Tile", 9),
    ("buy grey floor tiles", "Ash Gray Porcelain Floor Tile", 4),
    ("iphone 14 case", "Clear Case for iPhone 14 and iPhone 15", 5),
    ("iphone 15 case", "Clear Case for iPhone 14 and iPhone 15", 5),
    ("security camera", "Indoor Security Camera", 2),
    ("security caamera", "Indoor Security Camera", 30),
    ("cheap securty camera", "Indoor Security Camera", 40),
    ("round rug for kitchen", "Braided Round Rug", 6),
    ("round rug for kitch", "Braided Round Rug", 8),
    ("东莞阳光网", "东莞阳光网首页", 3),
    ("东莞阳", "东莞阳光网首页", 7),
    ("car", "Toy Car", 3),
    ("carpet", "Toy Car Play Carpet", 3),
    ("40w led", "40W LED Light Bulb", 3),
    ("where is my order", "Order Status", 3),
    ("zorbo thing", "Zorbo Widget", 3),
    ("some carpets please", "Toy Car Play Carpet", 1),
    ("snow shovel", "Garden Spade", 0),
]
MINED = {
    "buy grey floor tiles": ("concept", "grey floor tiles", 0.5),
    "cheap securty camera": ("concept", "securty camera", 0.5),
    "round rug for kitchen": ("concept", "round kitchen rug", 0.5),
    "40w led": ("concept", "40w led light bulb", 0.5),
    "where is my order": ("none", "", 0.9),
    "zorbo thing": ("entity", "zorbo", 0.02),
    "some carpets please": ("entity", "carpets", 0.02),
}


@pytest.fixture(scope="module")
def draft(drafted):
    return drafted(ROWS, MINED)


def group_of(draft, query):
    return draft.groups.loc[draft.queries.set_index("text")["group"][query]]


def node_of(draft, query):
    return draft.nodes.loc[group_of(draft, query)["node"]]


def aliases_of(draft, query):
    aliases = draft.aliases[draft.aliases["node"] == group_of(draft, query)["node"]]
    return dict(zip(aliases["alias"], aliases["origin"], strict=True))


def test_one_idea_is_one_node_under_its_most_searched_form(draft):
    node = node_of(draft, "buy grey floor tiles")
    assert (node["label"], node["clicks"], node["source"]) == ("gray floor tile", 13, "mined")
    assert aliases_of(draft, "gray floor tile") == {"grey floor tiles": "synonym"}


def test_two_ideas_stay_two_even_with_the_same_clicks(draft):
    assert {"iphone 14 case", "iphone 15 case", "car", "carpet"} <= set(draft.nodes["label"])


def test_a_misspelling_is_an_alias_however_often_it_is_typed(draft):
    assert node_of(draft, "cheap securty camera")["label"] == "security camera"
    expected = {"security caamera": "misspelling", "securty camera": "misspelling"}
    assert aliases_of(draft, "security camera") == expected


@pytest.mark.parametrize(
    ("typed", "label"), [("round rug for kitch", "round kitchen rug"), ("东莞阳", "东莞阳光网")]
)
def test_a_half_typed_phrase_counts_for_its_completion_but_is_no_name(draft, typed, label):
    assert node_of(draft, typed)["label"] == label
    assert typed not in {*draft.nodes["label"], *draft.aliases["alias"]}


def test_a_query_without_the_head_is_no_alias(draft):
    assert aliases_of(draft, "40w led") == {}


def test_a_group_without_a_node_says_why(draft):
    assert "names no concept" in group_of(draft, "where is my order")["reason"]
    assert "min_score" in group_of(draft, "zorbo thing")["reason"]
    assert ((draft.groups["node"] < 0) == (draft.groups["reason"] != "")).all()


def test_an_unsure_group_joins_a_sure_node_without_changing_its_kind(draft):
    node = node_of(draft, "some carpets please")
    assert (node["label"], node["kind"], node["score"]) == ("carpet", "concept", 0.6)


def test_unclicked_queries_are_kept_without_a_group(draft):
    row = draft.queries.set_index("text").loc["snow shovel"]
    assert (row["group"], row["clicks"]) == (-1, 0)


def test_only_a_groups_heaviest_own_documents_are_kept(drafted):
    rows = [("tent", f"Tent {size}", size) for size in range(1, 6)] + [("tent 5", "Tent 5", 1)]
    documents = drafted(rows, documents_kept=2).documents
    assert documents["title"].tolist() == ["Tent 5", "Tent 4", "Tent 5"]


def test_another_nodes_label_is_no_alias(drafted):
    rows = [
        ("table lamp", "Brass Table Lamp", 3),
        ("lamp table", "Oak Lamp Table", 3),
        ("side table", "Lamp Table", 1),
    ]
    mined = {"lamp table": ("concept", "table lamp", 0.5), "side table": ("concept", "lamp table", 0.5)}
    assert drafted(rows, mined).aliases.empty


def test_a_log_without_phrases_has_no_nodes(drafted):
    assert drafted([]).nodes.empty
    assert drafted([("login", "Account", 5)], {"login": ("none", "", 0.9)}).nodes.empty


@pytest.mark.parametrize(
    ("text", "label", "origin"),
    [
        ("work benches", "workbench", "variant"),
        ("door brass security", "brass security door", "variant"),
        ("cyculer saw", "circular saw", "misspelling"),
        ("百度晕盘", "百度云盘", "misspelling"),
        ("circular saw", "cyculer saw", None),
        ("rain saw", "drain saw", None),
        ("dacor saw", "decor saw", None),
        ("婚车租用公司", "婚车租赁公司", None),
        ("circular sa", "circular saw", None),
        ("brass do", "door brass", None),
        ("which circular saw", "circular saw", None),
        ("犯罪系电影", "犯罪类电影", None),
        ("三年级作文", "四年级作文", None),
    ],
)
def test_alias_origins(text, label, origin):
    catalogue = Catalogue(["Circular Saw", "Brass Security Door", "百度云盘下载", "Rain Drain Decor"])
    nodes = Searches([label], matrix([0, 0], [0, 2], [3, 1], (1, 4)), catalogue)
    assert alias_origin(text, label, Titles(nodes, 0)) == origin


texts = st.lists(
    st.sampled_from("lamp lamps lmap table for 2 in grey gray 电影 的 电 ++ the".split()),
    min_size=1,
    max_size=3,
).map(" ".join)


@settings(max_examples=15)
@given(st.lists(st.tuples(texts, texts, st.integers(1, 20)), max_size=20))
def test_no_name_has_two_nodes_and_no_click_is_lost(drafted, rows):
    draft = drafted([("oak table", "Oak Table", 1), *rows])
    names = [
        *enumerate(draft.nodes["label"]),
        *zip(draft.aliases["node"], draft.aliases["alias"], strict=True),
    ]
    owners = {(phrase_key(name) or name, node) for node, name in names}
    assert len(owners) == len(dict(owners))
    assert draft.nodes["clicks"].sum() == draft.queries["clicks"].sum()


def test_phrases_merge_by_the_grouping_settings(drafted):
    rows = [("buy gray tile", "Slate", 9), ("buy gray tile", "Sale", 1)]
    rows += [("grey tile price", "Porcelain", 9), ("grey tile price", "Sale", 1)]
    mined = {"buy gray tile": ("concept", "gray tile", 0.5), "grey tile price": ("concept", "grey tile", 0.5)}
    assert len(drafted(rows, mined, walk={"min_visit": 0.5}).nodes) == 2
    assert len(drafted(rows, mined, walk={"min_visit": 0.01}).nodes) == 1


def test_feet_and_inches_are_two_things(drafted):
    queries = ["6' pipe", '6" pipe', "6 inch pipe", "6 ft pipe", "6' coupling", '6" couplng']
    draft = drafted([(query, "Pipe Coupling", 5) for query in queries])
    nodes = [group_of(draft, query)["node"] for query in queries]
    assert (nodes[0], nodes[1]) == (nodes[3], nodes[2])
    assert len(set(nodes)) == 4


def test_a_huge_group_keeps_its_clicks_and_few_documents(drafted):
    queries = ["tent" + f"{number:b}".replace("0", "!").replace("1", "?") for number in range(2000)]
    draft = drafted([(query, f"Dome Tent {number}", 1) for number, query in enumerate(queries)])
    assert draft.nodes["clicks"].tolist() == [2000]
    assert (len(draft.queries), len(draft.documents)) == (2000, 10)
