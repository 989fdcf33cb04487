"""Time `giant stories` on full articles, as whole processes: python -m pipelines.bench_stories DATA"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from giant import add_articles
from giant.cli.output import print_scores, print_table
from pipelines.news_data import read_news
from pipelines.score_events import BATCHES, b_cubed

HOUR = 100  # articles


def _seconds(articles: pd.DataFrame, forest: Path) -> float:
    file = forest.with_suffix(".jsonl")
    articles.to_json(file, orient="records", lines=True, force_ascii=False)
    command = [sys.executable, "-m", "giant", "stories", str(file), "--out", str(forest), "--json"]
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def measure(data: Path, scratch: Path) -> list[dict[str, str]]:
    """Start-up would hide how the work grows, so the ratio is given without it too."""
    news = pd.read_json(data / "news" / "zh_train.jsonl.gz", lines=True, dtype=False)
    news = news.sort_values("time")[["id", "time", "title", "text"]]
    news, hour = news[:-HOUR], news[-HOUR:]
    tenth = news[-len(news) // 10 :]
    start, small, large = (
        _seconds(some, scratch / f"forest-{len(some)}") for some in (hour[:2], tenth, news)
    )
    ratio = f"{large / small:.1f}x the time, or {(large - start) / (small - start):.1f}x without start-up"
    runs = [
        ("start-up", 2, start, ""),
        ("new forest", len(tenth), small, ""),
        ("new forest", len(news), large, ratio),
    ]
    for some in (tenth, news):
        runs.append((f"added to {len(some):,}", HOUR, _seconds(hour, scratch / f"forest-{len(some)}"), ""))
    return [
        {
            "Run": run,
            "Articles": f"{size:,}",
            "Seconds": f"{took:.1f}",
            "A second": f"{size / took:.0f}",
            "": note,
        }
        for run, size, took, note in runs
    ]


def score_batches(data: Path, scratch: Path, split: str, batches: int) -> dict[str, float | None]:
    """B-cubed F1 through a real forest, where events go dormant between batches."""
    gold = read_news(data, split).sort_values("time", kind="stable")
    articles = gold[["id", "time", "title", "text"]]
    parts = np.array_split(np.arange(len(gold)), batches)
    found = pd.concat([add_articles(articles.iloc[rows], scratch / f"{batches}-batches") for rows in parts])
    return {level: b_cubed(found[level].to_numpy(), gold[level].to_numpy()) for level in ("event", "story")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--batches", metavar="SPLIT", help="Instead, score a split such as zh_dev in batches."
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if split := options.batches:
            print_scores(
                {f"in {n}": score_batches(options.data, Path(scratch), split, n) for n in (1, BATCHES)}
            )
            return
        rows = measure(options.data, Path(scratch))
    print_table(list(rows[0]), (list(row.values()) for row in rows))


if __name__ == "__main__":
    main()
