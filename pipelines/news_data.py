"""The labelled news that the matcher is trained and scored on."""

import zlib
from pathlib import Path

import numpy as np
import pandas as pd

from giant.events.articles import read_articles
from giant.tables import read_table


def read_news(data: Path, name: str) -> pd.DataFrame:
    return read_articles(data / "news" / f"{name}.jsonl.gz", labels=["event", "story"])[0]


def english(data: Path, name: str, tuning: bool) -> pd.DataFrame:
    """The third of the gold clusters that is for training and tuning, or the rest. Stories stay whole."""
    articles = read_news(data, name)
    cluster = articles.story.where(articles.story != "", articles.event)
    third = sorted(set(cluster), key=lambda label: zlib.crc32(label.encode()))[::3]
    return articles[cluster.isin(third) == tuning].reset_index(drop=True)


def chinese_pairs(data: Path, split: str, articles: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The split's pairs as rows of `articles`, and whether each is of one event and of one story."""
    table = read_table(data / "news" / "zh_pairs.csv.gz", ["a", "b", "relation", "split"])
    table = table[(table.split == split) & table.a.isin(articles.id) & table.b.isin(articles.id)]
    pairs = np.column_stack([pd.Index(articles.id).get_indexer(table[side]) for side in "ab"])
    answers = np.column_stack([table.relation == "same_event", table.relation != "different_story"])
    return pairs, answers.astype(np.float32)
