import pandas as pd
import pytest

from giant.errors import InputError
from giant.text.normalize import normalize
from giant.text.sensitive import is_adult

PRIVATE = """
Jane.Doe+shop@example.com | order for jane @ example.com | jane.doe@exam | jane%40example.com
12345@qq.com的订单 | jane at example dot com | jane(at)example.org | ｊａｎｅ＠ｅｘａｍｐｌｅ．ｃｏｍ
jane&#64;example.com | (415) 555-0134 | who is 415-555-0134 | 415.555.0134 | 1 415 555 0134 | 4155550134
call me at 4155550134 | 1-800-555-0134 | +44 20 7946 0958 | 020 7946 0958 | 07700900123 | 06 12 34 56 78
+8613800138000 | 13800138000 | 张三138 0013 8000快递 | wx13800138000 | １３８００１３８０００
010-12345678 | (0755) 12345678 | 电话：8765432 | 4111111111111111 | visa 4111 1111 1111 1111 12/29
5555-5555-5555-4444 | 3782 822463 10005 | 6212345678901234569 | credit card 1234567890123456 | 078-05-1120
ssn 078051120 | 11010519491231002X | 身份证110105 19491231 002x | 130503670401001 | A123456(3)
passport no. E12345678 | 415/555-0134 | jane@例子.中国
"""
PUBLIC = """
DCD771C2 | 48-22-1234 | WPW10295370 | frigidaire 5304506469 | 1001234567 | 90915-YZZD2 | 04152-31090
0 280 158 117 | 11-42-7-953-129 | 2x4x8 | 1-1/2 in. x 10 ft | 3/8-16 x 1-1/4 | 205/55 r16 | 800 600 1200
1920x1080 | 10 20 30 40 50 60 | 012345678905 | 4006381333931 | 6901234567892 | 10012345678902
978-0-306-40615-7 | phone 885909950805 | 0-306-40615-2 | 2021 2022 2023 2024 | 2025-01-31
4.0 cfm @ 90 psi | 5v@2a | 100% cotton | 18+8 steel | 192.168.100.200 | iphone 15 128gb | cell 18650
polka dot dress | 600519股票 | 1234567890123456 | 3.14159265358979 | 220/240-1500w | 5v@2.4安培
"""


def examples_in(text):
    return [example.strip() for line in text.strip().splitlines() for example in line.split("|")]


def test_private_queries_go_and_part_numbers_stay(read):
    private, public = examples_in(PRIVATE), examples_in(PUBLIC)
    log = read(
        pd.DataFrame({"query": (private + public) * 2, "title": "T"}).assign(clicks=lambda t: t.index % 2)
    )
    assert {*log.queries["text"], *log.unclicked["text"]} == set(map(normalize, public))
    assert log.report["rows_dropped"]["private"] == 2 * len(private)


def test_titles_lose_private_text_and_keep_the_rest(read):
    private, public = examples_in(PRIVATE), examples_in(PUBLIC)
    titles = [f"Drill: {text}" for text in private + public if text != "4155550134"]
    log = read(pd.DataFrame({"query": "drill", "doc_id": range(len(titles)), "title": titles}))
    assert {title for title in log.documents["title"] if "…" not in title} == set(titles[-len(public) :])
    assert len(log.documents) == len(titles)


def test_keys_and_categories_lose_private_text(read):
    log = read(
        "query,url,title,category\n"
        "a,https://jane:pw@example.com/a;jsessionid=9f?user_id=77&size=2&gclid=x#top,"
        "A,Sellers > 13800138000\n"
        "b,https://example.com/to/jane%40example.com,B,\n"
        "c,https://example.com/to/john@example.com,C,\n"
        "d,13800138000,D,\n"
    )
    product, first, *masked = log.documents["key"]
    assert (product, first) == ("13800138000", "https://example.com/a?size=2")
    assert [key[:-12] for key in masked] == ["https://example.com/to/…#"] * 2
    assert log.documents["category"][1] == "Sellers"


def clicks_by(*rows):
    return pd.DataFrame(rows, columns=["query", "title", "user", "session"])


CROWD = [("drill", "Drill", f"u{n}", f"s{n}") for n in range(5)]


def test_a_query_needs_three_people_over_all_files_and_spellings(read):
    rare = [("rare", "Drill", "u0", f"s{n}") for n in range(9)] + [("rare", "Drill", "u1", "s1")]
    rare += [("rare", "Drill", "", "s1"), ("rare", "Drill", "-", ""), ("unseen", "", "u0", "s0")]
    saws = [("Saw", "Saw", "u0", ""), ("saw ", "Saw", "", "t1"), ("SAW", "", "u2", "")]
    files = clicks_by(*CROWD, *rare, saws[0]), clicks_by(*saws[1:]), "query,title\naxe,Axe\n"
    log = read(*files)
    assert log.queries.to_numpy().tolist() == [["axe", 1], ["drill", 5], ["saw", 2]]
    assert log.unclicked.empty
    assert log.report["queries_dropped"] == {"too_few_users": 2}
    assert "rare" in set(read(*files, min_users=2).queries["text"])


def test_a_log_of_one_user_says_why_it_is_empty(read):
    with pytest.raises(InputError, match="3 distinct users"):
        read(clicks_by(*[CROWD[0]] * 9))


def test_an_empty_user_column_is_no_user_column(read, pairs):
    assert pairs(read("query,title,user\ndrill,Drill,\ndrill,Drill,\n")) == {("drill", "Drill"): 2}


def test_repeating_and_crawling_lift_nothing(read, pairs):
    saws = [("saw", "Saw", f"u{n}", "") for n in range(3)]
    repeats = [("saw", f"Saw {n % 4}", "eager", f"s{n}") for n in range(500)]
    crawl = [("saw", f"Page {n}", "crawler", "") for n in range(60)]
    log = read(clicks_by(*CROWD, *saws, *repeats, *crawl))
    assert log.queries.to_numpy().tolist() == [["drill", 5], ["saw", 4]]
    assert pairs(log) == {("drill", "Drill"): 5, ("saw", "Saw"): 3} | {
        ("saw", f"Saw {n}"): 1 for n in range(4)
    }
    assert log.report["rows_dropped"] == {"bot": 60}


def test_a_dropped_query_cannot_reach_the_store_through_a_title(read):
    log = read("query,doc_id,title,user\n" + "my secret,1,Results for my secret,u0\n" * 9
               + "".join(f"drill,1,Results,u{n}\n" for n in range(3)))  # fmt: skip
    assert log.documents["title"].tolist() == ["Results"]


def test_successions_need_as_many_people_as_queries(read):
    steps = [("drill", "10:00"), ("bit", "10:05"), ("saw", "12:00")]
    rows = [f"{query},T,s{n},2025-01-01 {time}\n" for n in range(3) for query, time in steps]
    log = read("query,title,session,time\n" + "".join(reversed(rows)) + "drill,T,s0,2025-01-01 12:01\n")
    assert log.queries["text"].tolist() == ["bit", "drill", "saw"]
    assert log.successions.to_numpy().tolist() == [[1, 0, 3]]


def test_blocked_words_leave_queries_and_titles(read, pairs):
    queries = ["ACME drill", "acmes", "acme电钻", "網上賭博", "big-box c++", "acmetal", "drill"]
    log = read(
        pd.DataFrame({"query": queries, "title": "Acme Drill"}), block=["Acme", "赌博", "big box", "c++"]
    )
    assert pairs(log) == {("acmetal", "… drill"): 1, ("drill", "… drill"): 1}
    assert log.report["rows_dropped"] == {"blocked": 5}


def test_adult_phrases_and_their_innocent_neighbours():
    adult = """
    Free PORN | sex toys | xxx videos | 色情网站 | 成人電影 | 日本a片 | 里番动漫 | 工口漫画 | 三级片
    三级电影 | 情色电影 | 啪啪啪图片 | 18禁游戏 | 日本AV | H漫画 | 黄色动漫 | 伦理片
    """
    innocent = """
    brass nipple | ball cock | hardcore gravel | sussex | scunthorpe | breast pump | xxx large gloves
    sex education | nude lipstick | adult diapers | wire stripper
    成人高考 | 黄色情侣装 | 维生素a片 | 角色情节 | 黄色油漆 | 施工口号 | 哪里番茄便宜 | 三级医院
    噼里啪啦 | 发动机啪啪响 | java电影网站 | av线 | 大黄片 | 医学伦理 | 未成人游戏 | 子女优先 | 三级片区
    """
    assert [text for text in examples_in(adult) if not is_adult(text)] == []
    assert [text for text in examples_in(innocent) if is_adult(text)] == []
