import gzip
import io
import json
import random
import tempfile
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from giant.clicks.reading import read_documents, read_log
from giant.clicks.settings import LogSettings, PrivacySettings
from giant.errors import InputError
from giant.text.normalize import normalize

CLEAN = """query,doc_id,title,clicks
null,007,Null Modem Cable,1234
NA,7,"Sodium, ""pure""
bar",2
123,8,CR123 Battery,3
Cordless  Drill,9,充电式手电钻 家用电动工具,4
cordless drill,9,充电式手电钻 家用电动工具,1
電鑽,9,充电式手电钻 家用电动工具,6
saw,10,Saw,0
"""
PAIRS = {
    ("null", "007"): 1234, ("na", "7"): 2, ("123", "8"): 3, ("cordless drill", "9"): 5, ("电钻", "9"): 6,
}  # fmt: skip
FRAME = pd.read_csv(io.StringIO(CLEAN), dtype=str, keep_default_na=False).astype({"clicks": float})
LINES = FRAME.to_json(orient="records", lines=True)
MANY = "query,title,clicks\n" + "drill,Drill,1\n" * 100


def workbook():
    saved = io.BytesIO()
    FRAME.to_excel(saved, index=False, startrow=2, startcol=1)
    return saved.getvalue()


FORMS = {
    "csv": CLEAN,
    "bom, quoted header": CLEAN.replace("query", '"Search Term"', 1).encode("utf-8-sig"),
    "gbk, chinese header": CLEAN.replace("query,doc_id,title,clicks", "搜索词,商品ID,标题,点击次数").encode(
        "gbk"
    ),
    "utf-16": FRAME.to_csv(sep="\t", index=False).encode("utf-16"),
    "semicolons": FRAME.to_csv(sep=";", decimal=",", index=False),
    "title, blanks, thousands": 'Clicks "2025\n\n' + CLEAN.replace("1234\n", '"1,234"\n\n,,,\n  \n'),
    "odd spaces": CLEAN.replace("Sodium, ", "Sodium,\xa0")
    .replace("bar", "bar\0")
    .replace("1234", "1\xa0234"),
    "mixed line ends": CLEAN.replace("3\n", "3\r\n"),
    "joined with cat": CLEAN.replace("saw,", "\ufeffquery,doc_id,title,clicks\nsaw,"),
    "gzip": gzip.compress(CLEAN.encode()),
    "json lines": LINES,
    "json lines, bom": LINES.encode("utf-8-sig"),
    "json array": FRAME.to_json(orient="records", indent=2),
    "parquet": FRAME.to_parquet(),
    "xlsx": workbook(),
    "frame": FRAME,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_log(read, pairs, form):
    log = read(FORMS[form])
    assert pairs(log, "key") == PAIRS
    assert log.documents["title"][1] == 'Sodium, "pure" bar'
    assert log.unclicked.to_numpy().tolist() == [["saw", 1]]
    assert (log.report["rows_read"], log.report["rows_dropped"]) == (7, {"no_click": 1})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("query,title\n", "header and no rows"),
        (gzip.compress(MANY.encode())[:-5], "cut off"),
        (MANY + "secret,Dri", "middle of line 102"),
        (MANY + 'secret,"Drill,1', "middle of line 102"),
        ("query,title\n电钻,电钻\n电钻,电".encode()[:-1], "middle of line 3"),
        (LINES + '{"query": "secret', "middle of its last line"),
        (FORMS["parquet"][:-30], "cut off"),
        ("kw,title\nsecret,a\n", "no column query.*kw, title.*--column"),
        ("query,clicks\nsecret,1\n", "no column title"),
        ("secret,Drill\n", "No header row"),
        ("query,url\nsecret,/a\n", "Give --titles"),
        (MANY + "secret,Drill,1.234\n", "data row 101: clicks written like 1.234"),
        (MANY + "secret,Drill,-1\n" * 9, "9 of 109 rows.*data row 101, has clicks that are not"),
        (MANY + "secret,Drill,1,2\n" * 9, "9 of 109 rows.*line 102, does not split"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_a_bad_log_is_refused_and_never_quoted(read, content, message):
    with pytest.raises(InputError, match=message) as error:
        read(content)
    assert "[1].log" in str(error.value)
    assert "secret" not in str(error.value)


def test_a_few_bad_rows_are_counted_and_take_no_others_with_them(read, pairs):
    faults = '"open,Saw\nsaw,"Saw, 7 in.",1\n"exact" saw,Saw,1\nsaw,Saw,many\n'
    faults += "???,Saw,1\n电钻电钻,Drill,1\n"
    log = read(
        (MANY + faults + "x" * 501 + ",Saw,1\nsaw," + "y" * 3_000_000 + ",1\n").encode() + b"\xe7,Saw,1\n"
    )
    assert pairs(log) == {
        ("drill", "Drill"): 100, ("电钻电钻", "Drill"): 1, ("saw", "Saw, 7 in."): 1,
        ('"exact" saw', "Saw"): 1,
    }  # fmt: skip
    dropped = {"broken_row": 1, "bad_encoding": 1, "bad_clicks": 1, "no_query": 1, "too_long": 2}
    assert (log.report["rows_read"], log.report["rows_dropped"]) == (109, dropped)


def test_bad_json_lines_are_counted_and_late_keys_are_found(read):
    line = '{"query": "drill", "title": "Drill"}\n'
    deep = '{"query": "drill", "title": "Drill", "x": ' + "[" * 50_000 + "]" * 50_000 + "}\n"
    late = json.dumps({"query": "saw", "title": "Saw", "category": ["Tools", "Saws"]}) + "\n"
    log = read(line * 3000 + '{"query": "dri\n' + line + deep + late)
    assert (log.report["rows_kept"], log.report["rows_dropped"]) == (3003, {"broken_row": 1})
    assert log.documents["category"].tolist() == ["", "Tools > Saws"]


def test_one_spoilt_file_among_many_is_named(read):
    [warning] = read(MANY, "query,title,clicks\nsaw,Saw,x\n").report["warnings"]
    assert "[2].log, data row 1" in warning


def test_columns_can_be_named_or_ignored(read, pairs):
    log = read(
        "kw,query,title,user\ndrill,q1,Drill,u\n",
        "query,title\nsaw,Saw\n",
        columns={"query": "KW", "user": ""},
    )
    assert pairs(log) == {("drill", "Drill"): 1, ("saw", "Saw"): 1}
    with pytest.raises(InputError, match="no column 'hits' to read as clicks"):
        read(MANY, columns={"clicks": "hits"})


def test_row_and_page_numbers_are_not_documents(read):
    log = read("id,query,page,title\n1,drill,1,Drill\n2,drills,1,Drill\n3,saw,1,Saw\n")
    assert log.documents["key"].tolist() == ["Drill", "Saw"]


def test_a_total_row_is_no_search(read):
    log = read(MANY + "Total,,100\n", "query,title\nunicorn,\n")
    assert log.unclicked["text"].tolist() == ["unicorn"]
    assert log.report["rows_dropped"] == {"no_click": 1, "no_title": 1}


def test_only_clicks_count_in_a_log_of_events(read, pairs):
    log = read("query,title,event_type\ndrill,Drill,Add-To-Cart\ndrill,Saw,impression\nsaw,,search\n")
    assert pairs(log) == {("drill", "Drill"): 1}


def test_a_document_takes_its_most_clicked_title_and_category(read):
    log = read(
        "query,sku,title,category,clicks\na,1,Old,,1\nb,1,New,,5\nc,1,NULL,Tools›Drills,9\n"
        "d,1.23E+11,Saw,,1\ne,1.23E+11,Axe,,1\n"
    )
    assert log.documents.to_numpy().tolist() == [
        ["1", "New", "Tools > Drills"],
        ["Axe", "Axe", ""],
        ["Saw", "Saw", ""],
    ]


TIMES = """query,title,time
a,T,2025-01-01
b,T,2025-01-03T01:00:00+08:00
c,T,1735900000000
d,T,2025/1/4 9:30
e,T,20250105
f,T,2025年1月6日
g,T,2999-01-01
"""


@pytest.mark.parametrize(
    ("window", "queries"),
    [({"since": "2025-01-03", "until": "2025-01-05"}, "cde"), ({"last_days": 2}, "ef"),
     ({"last_days": 2, "until": "2025-01-02"}, "ab")],
)  # fmt: skip
def test_a_time_window_selects_rows(read, window, queries):
    log = read(TIMES, **window)
    assert "".join(log.queries["text"]) == queries
    assert log.report["rows_dropped"] == {"outside_window": 7 - len(queries)}


def test_a_window_needs_times_that_mean_one_day(read):
    with pytest.raises(InputError, match="no column time"):
        read(MANY, last_days=7)
    with pytest.raises(InputError, match="data row 8, has no time"):
        read(TIMES + "h,T,12/1/25\n", last_days=7)


def test_no_files_give_empty_tables_of_the_usual_types(read):
    empty, full = read(), read(CLEAN)
    for table in ("queries", "documents", "clicks", "successions", "unclicked"):
        assert getattr(empty, table).empty
        assert getattr(empty, table).dtypes.equals(getattr(full, table).dtypes)


def test_nothing_is_left_in_the_temporary_folder(read, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    read(gzip.compress(FORMS["mixed line ends"].encode("utf-16")))
    with pytest.raises(InputError):
        read(gzip.compress(MANY.encode() + b"cut"))
    assert not list(scratch.iterdir())


def test_documents_without_clicks(save):
    files = [save("SKU,Name,Category\n2,Saw,Tools>Saws\n3,,\n"), save('{"title": "Ask bob@example.com"}\n')]
    documents = read_documents(files, LogSettings(), PrivacySettings())
    assert documents.to_numpy().tolist() == [["2", "Saw", "Tools > Saws"], ["ask …", "ask …", ""]]


texts = st.text('aB電 ,"&\\\n', max_size=4).map(lambda text: f"q{text}z")


@settings(max_examples=10)
@given(
    st.lists(st.tuples(texts, st.sampled_from("123"), texts, st.integers(1, 3)), min_size=3), st.integers()
)
def test_order_format_and_split_change_nothing(tmp_path_factory, pairs, rows, seed):
    frame = pd.DataFrame(rows, columns=["query", "doc_id", "title", "clicks"])
    order = random.Random(seed).sample(range(len(rows)), len(rows))
    folder = tmp_path_factory.mktemp("split")
    frame.iloc[order[0::3]].to_csv(folder / "a.csv.gz", index=False)
    frame.iloc[order[1::3]].to_json(folder / "b.jsonl", orient="records", lines=True)
    frame.iloc[order[2::3], ::-1].to_parquet(folder / "c.parquet")
    whole, split = (read_log(s, LogSettings(), PrivacySettings()) for s in ([frame], list(folder.iterdir())))
    for table in ("queries", "documents", "clicks"):
        pd.testing.assert_frame_equal(getattr(whole, table), getattr(split, table))
    expected = Counter()
    for query, key, _, clicks in rows:
        expected[normalize(query), key] += clicks
    assert pairs(split, "key") == expected
    assert list(pairs(split, "key")) == sorted(expected)


@pytest.mark.parametrize("end", ["", "\n"])
def test_a_code_fence_is_no_row(read, end):
    report = read(f"```csv\nquery,title\ntent,Tent\n```{end}").report
    assert (report["rows_read"], report["rows_kept"]) == (1, 1)
