"""A seeded click log of any size, with a heavy tail, hub documents, bots and a vocabulary that keeps growing.

python -m pipelines.synthetic_log OUT.csv [--rows N] [--users] [--like LOG...]

Its wording is varied from real pairs of a query and a title: those of the examples, or of the logs given.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from giant.text.normalize import is_chinese, normalize
from giant.text.words import join_words, split_words

EXAMPLES = [Path(__file__).parent.parent / "examples" / site / "clicks.csv" for site in ("shop", "portal")]
ROWS_A_QUERY, ROWS_A_DOCUMENT, ROWS_A_USER = 10, 25, 20
FAMILY = 5  # documents about one thing; a query's clicks fall among them
HUBS = ["Customer Service", "Weekly Deals and Offers", "Store Finder", "首页", "热门推荐"]
HUB_SHARE, BOT_SHARE, BOTS = 0.02, 0.01, 5
_SYLLABLES = [c + v for c in "bcdfghklmnprstvz" for v in "aeiou"]
_HAN = (
    "安百宝北博长晨达德东恩方飞丰福高光广海恒红华佳嘉捷金京康科兰乐力联龙美明南"
    "欧普奇瑞森盛顺泰天通威新星雅阳益永宇源中"
)
_ASKING = {
    False: ["best {}", "{} for sale", "cheap {}", "{} reviews"],
    True: ["{}大全", "{}有哪些", "{}推荐", "{}排行榜"],
}
_CHUNK = 1_000_000


class Document(NamedTuple):
    title: str
    subject: str  # the query that its family answers
    words: list[str]  # that a searcher may add to it; the first is its brand


def real_logs(data: Path) -> list[Path]:
    """The benchmarks' models: an English shop's log and a Chinese one."""
    return [data / "logs" / f"{name}.csv.gz" for name in ("en_shop", "zh_concepts")]


def _coined(number: int, chinese: bool) -> str:
    parts, word = _HAN if chinese else _SYLLABLES, ""
    number = number * 7919 + len(parts)
    while number:
        number, digit = divmod(number, len(parts))
        word += parts[digit]
    return word[:3] if chinese else word[:8]


def _documents(like: Sequence[Path], count: int, rng: random.Random) -> list[Document]:
    """Names are drawn from a range that widens as the catalogue grows, as Heaps' law has it."""
    pairs = pd.concat([pd.read_csv(log, usecols=["query", "title"], dtype=str).dropna() for log in like])
    models = list(pairs.groupby("query").title.agg(list).items())
    documents: list[Document] = []
    while len(documents) < count:
        query, titles = rng.choice(models)
        chinese, names = is_chinese(query), 20 + 5 * len(documents) ** 0.8
        gap = "" if chinese else " "
        line = _coined(int(names * rng.random() ** 2), chinese) + gap if rng.random() < 0.5 else ""
        for title in rng.choices(titles, k=FAMILY):
            brand = _coined(int(names * rng.random() ** 4), chinese)
            code = f"{rng.choice('ABCDEFGH')}{rng.randrange(10, 9999)}"
            words = [word for word in split_words(normalize(title)) if len(word) > 1 and word not in query]
            written = f"{brand.title()}{gap}{line.title()}{title} {code}"
            documents.append(Document(written, line + query, [brand, code.lower(), *words]))
    return documents


def _query(document: Document, rng: random.Random) -> str:
    added = rng.sample(document.words, rng.choice([0, 1, 1, 1, 2, 2]))
    query, chance = join_words([*added, document.subject]), rng.random()
    if chance < 0.05:
        return " ".join(document.words[:2])
    if chance < 0.15:
        return rng.choice(_ASKING[is_chinese(query)]).format(query)
    if chance < 0.22:  # a slip
        place = rng.randrange(len(query))
        return query[:place] + query[place + 1 :]
    return query + "s" if chance < 0.3 and query.isascii() else query


def _queries(documents: list[Document], count: int, rng: random.Random) -> dict[str, int]:
    """Distinct queries, each with its best document."""
    queries: dict[str, int] = {}
    while len(queries) < count:
        home = rng.randrange(len(documents))
        queries.setdefault(_query(documents[home], rng).strip() or "sale", home)
    return queries


def write_log(
    path: Path, rows: int, users: bool = False, like: Sequence[Path] = EXAMPLES, seed: int = 0
) -> Path:
    """A row for each click: query, doc_id, title, and with `users` also user, session and time."""
    words, rng = random.Random(seed), np.random.default_rng(seed)
    documents = _documents(like, rows // ROWS_A_DOCUMENT + 1, words)
    homes = _queries(documents, rows // ROWS_A_QUERY + 1, words)
    texts, home = pa.array(list(homes)), np.array(list(homes.values()))
    titles = pa.array([document.title for document in documents] + HUBS)

    # Each query once, and the other rows by Zipf's law.
    query = np.append(np.arange(len(home)), (len(home) ** rng.random(rows - len(home))).astype(int) - 1)
    rng.shuffle(query)
    document = home[query] // FAMILY * FAMILY + (home[query] + rng.geometric(0.5, rows) - 1) % FAMILY
    user = np.repeat((rows // ROWS_A_USER * rng.random(rows // 4 + 1) ** 2).astype(int) + BOTS, 4)[:rows]
    chance = rng.random(rows)
    to_hub, by_bot = chance < HUB_SHARE, (chance > 1 - BOT_SHARE) & (query < 50)
    document[to_hub] = len(documents) + rng.integers(len(HUBS), size=to_hub.sum())
    document[by_bot] = rng.integers(len(documents), size=by_bot.sum())
    user[by_bot] = rng.integers(BOTS, size=by_bot.sum())

    with path.open("wb") as file:
        for start in range(0, rows, _CHUNK):
            row = np.arange(start, min(start + _CHUNK, rows))
            columns = {
                "query": texts.take(query[row]),
                "doc_id": document[row] + 100_000,
                "title": titles.take(document[row]),
            }
            if users:
                time = np.datetime64("2025-01-01T00:00:00") + row // 2
                columns |= {"user": user[row], "session": row // 4, "time": time}
            pyarrow.csv.write_csv(pa.table(columns), file, pyarrow.csv.WriteOptions(include_header=not start))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--users", action="store_true", help="give each row a user, a session and a time")
    parser.add_argument("--like", type=Path, nargs="+", default=EXAMPLES, help="CSV logs: query, title")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    write_log(options.out, options.rows, options.users, options.like, options.seed)


if __name__ == "__main__":
    main()
