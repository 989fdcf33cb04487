import pandas as pd
import pytest

from giant.errors import InputError
from giant.events.articles import read_articles
from giant.events.settings import EventSettings


def times(*cells, title="a headline", **settings):
    table = pd.DataFrame({"id": range(len(cells)), "time": cells, "title": title})
    return read_articles(table, EventSettings(**settings))[0].time.tolist()


def utc(text):
    return pd.Timestamp(text, tz="UTC")


@pytest.mark.parametrize(
    "cell",
    [
        *(
            "2024-03-05T15:20:00Z",
            "2024-03-05 23:20+08:00",
            "2024/3/5 15:20",
            "2024.03.05 15:20",
            "20240305152000",
        ),
        *("Tue, 05 Mar 2024 10:20:00 EST", "March 5, 2024 at 3:20 p.m.", "2024-03-05 23:20 GMT+8"),
        *("Tue Mar 05 2024 23:20:00 GMT+0800 (China Standard Time)", "March 5, 2024 10:20 AM ET"),
        *("1709652000", "1709652000000", "45356.638888889", "2024-03-05T15:20:00.250Z"),
        *(
            "2024年3月5日 下午3点20分",
            "2024年03月05日15:20 星期二",
            "北京时间2024年3月5日 23:20",
            "２０２４-０３-０５ １５：２０",
        ),
    ],
)
def test_spellings_of_one_time(cell):
    assert times(cell) == [utc("2024-03-05 15:20")]


def test_zones_that_the_cell_leaves_open():
    assert times("2024-03-05 08:00", timezone="Asia/Shanghai") == [utc("2024-03-05")]
    assert times("2024-03-05 08:00 CST", title="新闻") == [utc("2024-03-05")]
    assert times("2024-03-05 08:00 CST") == [utc("2024-03-05 14:00")]
    assert times("July 5, 2024 8:00 AM ET") == [utc("2024-07-05 12:00")]


def test_day_and_month_are_never_guessed():
    assert times("01/02/2024", "13/02/2024")[0] == utc("2024-02-01")
    assert times("01/02/2024", "02/13/2024")[0] == utc("2024-01-02")
    assert times("01/02/2024", "2024/1/2", day_first=True) == [utc("2024-02-01"), utc("2024-01-02")]
    with pytest.raises(InputError, match=r"line 2.*day_first"):
        times("2024-01-01", "01/02/2024")


def test_faults_are_counted_and_the_articles_kept():
    cells = ["", "1213-10-12", "1970-01-01", "9999-12-31", "March 2024", "soon", "2024-03-05", "2024-03-06"]
    table = pd.DataFrame({"ID": [*"abcdefgg"], "Published At": cells, "headline": ["", *"bcdefgh"]})
    articles, report = read_articles(table)
    assert articles.time.dropna().tolist() == [utc("2024-03-05")]
    assert report == {
        "rows": 8,
        "articles": 7,
        "repeated": 1,
        "empty": 1,
        "missing_time": 1,
        "absurd_time": 5,
    }


def test_formats_agree_and_articles_without_ids_count_once(tmp_path):
    table = pd.DataFrame({"time": [utc("2024-03-05 10:00"), pd.NaT], "text": ["One text.", "另一篇。"]})
    table.to_parquet(tmp_path / "a.parquet")
    table.to_csv(tmp_path / "a.csv", index=False)
    articles, report = read_articles([tmp_path / "a.parquet", tmp_path / "a.csv"])
    assert articles.text.tolist() == table.text.tolist()
    assert report["repeated"] == 2


def test_a_table_of_something_else_is_refused():
    with pytest.raises(InputError, match="no titles and no texts"):
        read_articles(pd.DataFrame({"id": [1], "query": ["tiles"]}))
