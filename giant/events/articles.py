"""Reading articles: an id, a time, a title and a text."""

from collections.abc import Sequence
from hashlib import blake2b

import pandas as pd

from giant.errors import InputError
from giant.events.settings import EventSettings
from giant.events.times import read_times
from giant.tables import Table, listed, name_of, read_table

COLUMNS = ["id", "time", "title", "text"]
NAMES = {
    "id": ["article_id", "doc_id", "news_id", "guid", "编号", "url", "link", "链接"],
    "time": [
        *("published", "published_at", "publish_time", "publish_date", "pub_time", "pub_date", "datetime"),
        *("date", "timestamp", "created_at", "发布时间", "时间", "发布日期", "日期"),
    ],
    "event": ["event_id", "gold_event", "事件"],
    "story": ["story_id", "gold_story"],
    "title": ["headline", "标题", "新闻标题"],
    "text": ["content", "body", "article", "description", "summary", "正文", "内容", "摘要"],
}


def _read(source: Table, settings: EventSettings, labels: Sequence[str]) -> pd.DataFrame:
    name = name_of(source)
    table = read_table(source, (), [*COLUMNS, *labels], names=NAMES)
    content = table.title + "\n" + table.text
    if len(table) and (content == "\n").all():
        raise InputError(f"{name} has no titles and no texts. Name its columns id, time, title and text.")
    table = table.assign(dated=table.time != "", time=read_times(table, settings, name))
    unnamed = table.id == ""  # named by content, so that sending it again adds nothing
    digests = [
        blake2b(text.encode(), digest_size=8).hexdigest()
        for text in (table.time.map(str).astype(str) + content)[unnamed]
    ]
    table.loc[unnamed, "id"] = pd.Series(digests, table.index[unnamed], dtype=str)
    return table


def read_articles(
    sources: Table | Sequence[Table], settings: EventSettings | None = None, labels: Sequence[str] = ()
) -> tuple[pd.DataFrame, dict[str, int]]:
    """The articles in the order given, the first of each id; and counts of what was wrong with them.

    `time` is in UTC, NaT where it is missing or absurd. `labels` names more columns to keep, as text.
    """
    rows = pd.concat([_read(source, settings or EventSettings(), labels) for source in listed(sources)])
    articles = rows.drop_duplicates("id").reset_index(drop=True)
    report = {
        "rows": len(rows),
        "articles": len(articles),
        "repeated": len(rows) - len(articles),
        "empty": int((articles.title + articles.text == "").sum()),
        "missing_time": int((~articles.dated).sum()),
        "absurd_time": int((articles.dated & articles.time.isna()).sum()),
    }
    return articles[[*COLUMNS, *labels]], report
