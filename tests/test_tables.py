import csv
import gzip
import io
import json
import os
import threading

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from giant.errors import InputError
from giant.tables import read_cells, read_table

ROWS = [
    ["007", "null"],
    ["8", 'a "b", c;\nd'],
    ["9", "电钻和充电式手电钻有什么区别"],
    ["10", "NA"],
    ["11", ""],
]
HEADER = ["id", "label"]


def text_of(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook_of(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


CSV = text_of([HEADER, *ROWS])
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
PARQUET = pd.DataFrame(RECORDS).to_parquet()
SAVED = {
    "csv": CSV.encode(),
    "bom": CSV.encode("utf-8-sig"),
    "gbk": CSV.encode("gbk"),
    "utf-16": text_of([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "semicolons": ("sep=;\n" + text_of([HEADER, *ROWS], delimiter=";")).encode(),
    "title and blanks": text_of(
        [["Label"], [], [" ID ", "Label"], *ROWS[:2], ["", ""], *ROWS[2:], []]
    ).encode(),
    "joined with cat": text_of([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]).encode(),
    "gzip": gzip.compress(CSV.encode("gbk")),
    "json lines": LINES.encode(),
    "json array": json.dumps(RECORDS, indent=2).encode(),
    "parquet": PARQUET,
    "gzipped parquet": gzip.compress(PARQUET),
    "xlsx": workbook_of([["Notes"]], [["Our labels"], [], HEADER, ROWS[0], [8, ROWS[1][1]], *ROWS[2:]]),
}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "table"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_text(saved, form):
    assert read_table(saved(SAVED[form]), HEADER).to_numpy().tolist() == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf\r\n", "is empty"),
        (gzip.compress(CSV.encode())[:-9], "cut off"),
        (PARQUET[:-20], "cut off"),
        (SAVED["xlsx"][:-200], "cut off"),
        (LINES[:-8], "line 5 is not valid JSON"),
        ('id,label\n1,a\n2,"secret', "line 3: a quote is not closed"),
        ("id,label\n1,a\n2", "cut off.*line 3"),
        ("id,label\n1,a,secret\n", "line 2: 3 cells"),
        ("id,name\n1,a\n", "no column label.*columns are: id, name"),
        ("secret,diagnosis\n1,a\n", "No header row"),
        ("id,label,Label\n1,a,b\n", "two columns for label"),
        ('{"id": 1, "label": ' + "[" * 100_000, "nested too deeply"),
        (b"\x28\xb5\x2f\xfd....", "not with gzip"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_bad_file_is_named_and_never_quoted(saved, content, message):
    path = saved(content)
    with pytest.raises(InputError, match=message) as error:
        read_table(path, HEADER)
    assert str(path) in str(error.value)
    assert "secret" not in str(error.value)


def test_a_missing_file_a_folder_and_an_unknown_encoding(tmp_path, saved):
    with pytest.raises(InputError, match="cannot be opened"):
        read_table(tmp_path / "absent.csv", HEADER)
    with pytest.raises(InputError, match="is a folder"):
        read_table(tmp_path, HEADER)
    with pytest.raises(InputError, match="no encoding 'klingon'"):
        read_table(saved(CSV), HEADER, encoding="klingon")


def test_the_index_is_the_line_and_other_spellings_are_taken(saved):
    table = read_table(
        saved('Terms\n\n名称,id\n"a\nb",1\n\nc,2\n'), ["label"], ["parent"], names={"label": ["名称"]}
    )
    assert table.to_dict("index") == {4: {"label": "a\nb", "parent": ""}, 7: {"label": "c", "parent": ""}}


def test_lists_in_each_form(saved):
    lists = [["a", "b"], ["[video] c"], []]
    frame = pd.DataFrame({"id": [1.0, 2.0, None], "queries": [lists[0], lists[1], None]})
    cells = 'id,queries\n1,"[""a"", ""b""]"\n2,[video] c|\n3,\n'
    for content in (cells, frame.to_parquet(), frame.to_json(orient="records", lines=True)):
        assert read_table(saved(content), ["queries"], lists=["queries"])["queries"].tolist() == lists
    assert read_table(frame, ["id"])["id"].tolist() == ["1", "2", ""]


def test_an_encoding_is_found_far_into_a_file_or_can_be_named(saved):
    late = "id,label\n" + "1,drill\n" * 100_000 + "2,充电式手电钻\n"
    assert read_table(saved(late.encode("gbk")), HEADER)["label"].iloc[-1] == "充电式手电钻"
    assert (
        read_table(saved("id,label\n1,дрель\n".encode("cp1251")), HEADER, encoding="cp1251")["label"][2]
        == "дрель"
    )


@pytest.mark.parametrize(
    ("label", "encoding"),
    [
        ("café table", "cp1252"),
        ("men’s 3½ décor", "cp1252"),
        ("電鑽和充電式手電鑽有什麼區別", "big5"),
        ("电钻", "gbk"),
    ],
)
def test_short_files_from_windows(saved, label, encoding):
    assert read_table(saved(f"id,label\r\n1,{label}\r\n".encode(encoding)), HEADER)["label"][2] == label


def test_a_tsv_from_a_database_does_not_quote(saved):
    table = read_table(saved('id\tlabel\n1\t"big" box\n2\t"open\n'), HEADER)
    assert table["label"].tolist() == ['"big" box', '"open']


def test_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[SAVED["gzip"]], daemon=True).start()
    assert read_table(pipe, HEADER).to_numpy().tolist() == ROWS


def test_cells_keep_every_row(saved):
    grid = [["Tools, all", "", ""], ["", "", ""], ["Tools", "Drills, corded", "7"], ["Tools", "Saws", ""]]
    assert read_cells(saved("Tools, all\n\nTools;Drills, corded;7\nTools;Saws;\n")) == grid
    assert read_cells(saved(workbook_of(grid))) == grid


cells = st.text('ab电 ,;\t|"\n', min_size=1).map(str.strip).filter(bool)


@given(
    st.lists(st.tuples(cells, cells).map(list)),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_what_is_written_is_read(tmp_path_factory, rows, delimiter, encoding):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(text_of([HEADER, *rows], delimiter=delimiter).encode(encoding))
    assert read_table(path, HEADER).to_numpy().tolist() == rows


@pytest.mark.parametrize("end", ["", "\r\n"])
def test_a_code_fence_is_no_row(saved, end):
    file = saved(f"```csv\nlabel,id\ntent,1\n```{end}".encode())
    assert read_table(file, ["label"])["label"].tolist() == ["tent"]
    assert [row for row in read_cells(file) if any(row)] == [["label", "id"], ["tent", "1"]]
