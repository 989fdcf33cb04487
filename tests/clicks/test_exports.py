import json

import pytest

from giant.errors import InputError


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def search(query_id, text, **more):
    return {"query_id": query_id, "user_query": text, "timestamp": "2025-01-01T10:00:00Z", **more}


def event(query_id, action, object_id, title=None, **more):
    thing = {"object": {"object_id": object_id, "description": title}}
    return {
        "action_name": action,
        "query_id": query_id,
        "timestamp": 1735725601000,
        "event_attributes": thing,
        **more,
    }


SEARCHES = [search("q1", "drill"), search("q2", "saw"), search("q3", "unicorn")]
EVENTS = [
    event("q1", "click", 1, "Drill"),
    event("q1", "purchase", 1),
    event("q1", "impression", 2, "Saw"),
    event("q2", "click_through", "2", "Saw"),
    event("lost", "click", 2, "Saw"),
    event("lost too", "click", 3, "Axe", user_query="axe"),
]
BULK = lines(*(line for record in EVENTS + SEARCHES for line in ({"index": {"_index": "ubi"}}, record)))


@pytest.mark.parametrize(
    "files",
    [[BULK], [lines(*SEARCHES), lines(*EVENTS)], [lines(*({"_source": r} for r in SEARCHES + EVENTS))]],
    ids=["bulk", "two files", "dump"],
)
def test_ubi_joins_clicks_and_conversions_to_their_queries(read, pairs, files):
    log = read(*files)
    assert pairs(log) == {("drill", "Drill"): 2, ("saw", "Saw"): 1, ("axe", "Axe"): 1}
    assert log.unclicked["text"].tolist() == ["unicorn"]
    assert log.report["rows_read"] == 9
    assert log.report["rows_dropped"] == {"not_a_click": 3, "no_query": 1, "no_click": 1}


def test_ubi_counts_a_person_once_under_all_their_ids(read, pairs):
    records = [search("a", "rare", client_id="c0"), search("b", "rare", client_id="c0")]
    records += [event("a", "click", 1, "Drill", user_id="u0", session_id="s0")]
    records += [search("c", "rare", client_id="c1"), event("c", "click", 1, "Drill", session_id="s1")]
    for n in range(3):
        records += [search(f"d{n}", "drill", client_id=f"c{n}"), event(f"d{n}", "click", 1, "Drill")]
    assert pairs(read(lines(*records))) == {("drill", "Drill"): 3}


def test_ubi_queries_alone_say_what_is_missing(read):
    with pytest.raises(InputError, match="both queries and events"):
        read(lines(*SEARCHES))


CRAWL = "Address,Title 1,Category\nhttps://www.example.com/电钻/,Drills,Tools\nhttps://example.com/saws?page=2,Saws,\n"
DRILLS, SAWS = "http://example.com/%E7%94%B5%E9%92%BB", "https://example.com/saws?page=2"
API_ROWS = [
    {"keys": ["usa", DRILLS, "2025-01-01", "drill", "MOBILE"], "clicks": 5.0, "impressions": 9, "ctr": 0.5},
    {"keys": ["gbr", SAWS, "2025-01-02", "saw", "DESKTOP"], "clicks": 2, "impressions": 4, "ctr": 0.5},
]
URL_LOGS = {
    "bulk export": [
        "data_date,site_url,url,query,is_anonymized_query,impressions,clicks,sum_position\n"
        f"2025-01-01,sc-domain:example.com,{DRILLS},drill,false,9,3,0\n"
        f"2025-01-02,sc-domain:example.com,{DRILLS}#cordless,drill,false,9,2,0\n"
        f"2025-01-02,sc-domain:example.com,{SAWS},,true,90,40,0\n"
        f"2025-01-02,sc-domain:example.com,{SAWS}&utm_source=x,saw,false,9,2,0\n"
    ],
    "api responses": [
        json.dumps({"rows": API_ROWS, "responseAggregationType": "byPage"}, indent=1),
        json.dumps({"responseAggregationType": "byPage"}),
    ],
    "api rows": [lines(*API_ROWS)],
    "paths": ["query,page,clicks\ndrill,/电钻,5\nsaw,/saws?page=2,2\naxe,/axes,1\n"],
}


@pytest.mark.parametrize("form", URL_LOGS)
def test_urls_get_their_titles_from_a_crawl(read, pairs, form):
    log = read(*URL_LOGS[form], titles=CRAWL)
    assert pairs(log) == {("drill", "Drills"): 5, ("saw", "Saws"): 2}
    assert sorted(log.documents["category"]) == ["", "Tools"]
    assert log.unclicked.empty


def test_a_catalogue_names_products_by_their_exact_ids(read, pairs):
    log = read("query,product_id\na,007\nb,7.0\nc,07\n", titles="id,name\n007,Drill\n7,Saw\n")
    assert pairs(log) == {("a", "Drill"): 1, ("b", "Saw"): 1}
    assert log.report["rows_dropped"] == {"no_title": 1}


@pytest.mark.parametrize(
    ("titles", "message"),
    [(CRAWL, "None of its ids or URLs is in"), ("title\nDrill\n", "no column doc_id or url")],
)
def test_titles_that_cannot_be_joined(read, titles, message):
    with pytest.raises(InputError, match=message):
        read("query,sku\ndrill,1\n", titles=titles)


@pytest.mark.parametrize(
    "content",
    [
        "Top queries,Clicks,Impressions,CTR,Position\ndrill,1,2,50%,1\n",
        "热门查询,点击次数,展示,点击率,排名\n电钻,1,2,50%,1\n",
        "Top pages,Clicks,Impressions,CTR,Position\nhttps://example.com/,1,2,50%,1\n",
        "data_date,site_url,query,impressions,clicks,sum_top_position\n2025-01-01,https://example.com/,drill,2,1,0\n",
        json.dumps({"rows": [{"keys": ["drill"], "clicks": 1}]}),
    ],
    ids=["english", "chinese", "pages", "by site", "api"],
)
def test_search_console_totals_name_the_export_that_has_pages(read, content):
    with pytest.raises(InputError, match=r"no pages.*searchdata_url_impression"):
        read(content)
