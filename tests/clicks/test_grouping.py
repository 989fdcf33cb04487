import numpy as np
import pandas as pd
import pytest

from giant.clicks.graph import matrix, steps, visits
from giant.clicks.grouping import group_queries
from giant.clicks.grouping_settings import GroupingSettings
from giant.clicks.reading import read_log
from giant.clicks.settings import LogSettings, PrivacySettings

SHOP = [
    ("gas dryer", "Acme 7 cu. ft. Gas Dryer", 9),
    ("gas dryer", "Acme Dryer Vent Kit", 3),
    ("electric dryer", "Acme Dryer Vent Kit", 3),
    ("electric dryer", "Acme 7 cu. ft. Electric Dryer", 5),
    ("acme dryer", "Acme Dryer Vent Kit", 4),
    ("acme dryer", "Acme 7 cu. ft. Electric Dryer", 4),
    ("acme dryer", "Acme Compact Gas Dryer", 4),
    ("drill", "Torq 18V Cordless Drill", 5),
    ("cordless drill", "Torq 18V Cordless Drill", 4),
    ("cordless drills", "Torq 12V Cordless Drill", 6),
    ("cordles drill", "Torq 18V Cordless Drill", 50),
    ("drill cordless", "Torq 12V Cordless Drill", 2),
    ("cord less drill", "Torq 12V Cordless Drill", 40),
    ("table lamp", "Brass Table Lamp", 8),
    ("lamp table", "Brass Table Lamp", 3),
    ("lamp table", "Oak Lamp Table", 3),
    ("the office", "Dunder Mifflin Season 1 DVD", 3),
    ("office", "Desks, Chairs and Filing Cabinets", 3),
    ("bike", "Volt Electric Bike", 3),
    ("ebike", "Volt Electric Bike", 3),
    ("成都特产", "成都十大特产", 5),
    ("成都有哪些特产", "成都十大特产", 2),
    ("重庆特产", "成都十大特产", 1),
]


def grouped(rows, **settings):
    sources = [pd.DataFrame(rows, columns=["query", "title", "clicks"])] if rows else []
    log = read_log(sources, LogSettings(), PrivacySettings())
    grouping = group_queries(log, GroupingSettings(**settings))
    return (
        grouping.queries.join(log.queries["text"], on="query"),
        grouping.documents.join(log.documents["title"], on="document"),
    )


def group_of(text, queries, table):
    return table[table["group"] == queries.set_index("text")["group"][text]]


@pytest.fixture(scope="module")
def shop():
    return grouped(SHOP)


def test_variants_join_behind_the_best_spelt_and_not_the_heaviest(shop):
    queries, _ = shop
    members = group_of("cordless drill", queries, queries)["text"].tolist()
    assert members[:2] == ["cordless drills", "cordless drill"]
    assert set(members[2:]) == {"cordles drill", "drill cordless", "cord less drill"}
    assert group_of("成都特产", queries, queries)["text"].tolist() == ["成都特产", "成都有哪些特产"]


@pytest.mark.parametrize("text", ["gas dryer", "drill", "lamp table", "the office", "ebike", "重庆特产"])
def test_another_intent_stays_apart(shop, text):
    queries, _ = shop
    assert group_of(text, queries, queries)["text"].tolist() == [text]


def test_every_query_and_click_is_counted_once_and_groups_come_heaviest_first(shop):
    queries, documents = shop
    assert sorted(queries["text"]) == sorted({query for query, _, _ in SHOP})
    assert documents["clicks"].sum() == sum(clicks for _, _, clicks in SHOP)
    totals = queries.groupby("group")["clicks"].sum()
    assert totals.index.tolist() == list(range(len(totals)))
    assert totals.is_monotonic_decreasing


def test_a_thin_group_borrows_only_titles_that_fit_and_after_its_own(shop):
    documents = group_of("gas dryer", *shop)
    assert documents["title"].tolist()[2:] == ["Acme Compact Gas Dryer"]
    assert documents["clicks"].tolist() == [9, 3, 0]
    assert documents["weight"].is_monotonic_decreasing


def test_borrowing_can_be_turned_off():
    _, documents = grouped(SHOP, min_documents=0)
    assert (documents["clicks"] > 0).all()


def test_the_order_of_rows_does_not_matter(shop):
    for ours, theirs in zip(shop, grouped(SHOP[::-1]), strict=True):
        pd.testing.assert_frame_equal(ours, theirs)


def test_a_reordering_does_not_join_through_a_third_query():
    rows = [
        ("red oak door", "Red Oak Door Slab Unfinished Interior", 9),
        ("door red oak", "Red Oak Door Slab Unfinished Interior", 4),
        ("door red oak", "Crimson Varnish Gallon Tin", 4),
        ("oak door red", "Crimson Varnish Gallon Tin", 2),
    ]
    queries, _ = grouped(rows)
    assert group_of("red oak door", queries, queries)["text"].tolist() == ["red oak door", "door red oak"]


def test_an_empty_log_has_no_groups():
    queries, documents = grouped([])
    assert queries.empty
    assert documents.empty


def test_a_step_keeps_the_heaviest_edges_at_their_true_share():
    clicks = matrix([0, 0, 0, 1], [0, 1, 2, 0], [1, 6, 3, 5], (2, 3))
    assert steps(clicks, 2).toarray().tolist() == [[0, 0.6, 0.3], [1, 0, 0]]


def test_a_hub_does_not_link_everything_to_everything():
    queries = np.arange(2000)
    walks = visits(matrix(queries, queries * 0, queries + 1, (2000, 1)), queries, cap=5, floor=0)
    assert walks.nnz == 2000 * 5
    assert set(walks.indices) == set(range(1995, 2000))
