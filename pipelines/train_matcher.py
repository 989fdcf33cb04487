"""Train the bundled article matcher: python -m pipelines.train_matcher DATA"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from giant.events.lessons import Lessons, lessons_from_articles, teach
from giant.events.matcher import Matcher
from giant.events.terms import read_terms
from giant.events.training import SCRATCH_RATE
from giant.learning.weights import BUNDLED
from pipelines.holdout import without_test_groups
from pipelines.news_data import chinese_pairs, english, read_news

STEPS = 2000


def with_sequels(articles: pd.DataFrame) -> pd.DataFrame:
    """Move every fifth article weeks away, to an event of its own: the English data spans three days."""
    places = np.arange(len(articles))
    moved = places % 5 == 0
    return articles.assign(
        story=articles.story.where(articles.story != "", articles.event),
        event=articles.event.mask(moved, articles.id),
        time=articles.time + pd.to_timedelta(moved * 14 * (1 + places // 5), unit="D"),
    )


def scattered(articles: pd.DataFrame, start: pd.Series | pd.Timestamp, hours: int) -> pd.DataFrame:
    """Random times, where the data has none or only days, so that English is also seen with times."""
    offsets = np.random.default_rng(0).integers(hours * 60, size=len(articles))
    return articles.assign(time=start + pd.to_timedelta(offsets, unit="min"))


def all_lessons(data: Path) -> list[Lessons]:
    """Articles whole and with parts missing, in a stream and as lone pairs."""
    chinese, headlines, ecb = (
        without_test_groups(articles, data)
        for articles in (
            read_news(data, "zh_train"),
            english(data, "en_headlines", tuning=True),
            english(data, "en_ecb", tuning=True),
        )
    )
    undated = chinese.assign(time=chinese.time.where(chinese.id == ""))
    pairs = chinese_pairs(data, "train", chinese)
    return [
        lessons_from_articles(chinese).sample(60_000),
        lessons_from_articles(undated).sample(8_000),
        lessons_from_articles(chinese.assign(text="")).sample(12_000),
        lessons_from_articles(chinese.assign(title=chinese.title.where(chinese.index % 2 == 0, ""))).sample(
            5_000
        ),
        lessons_from_articles(chinese.assign(text=chinese.text.where(chinese.index % 2 == 0, ""))).sample(
            5_000
        ),
        Lessons(read_terms(undated, None), *pairs),
        Lessons(read_terms(chinese, None), *pairs).sample(10_000),
        Lessons(read_terms(undated.assign(text=""), None), *pairs).sample(10_000),
        lessons_from_articles(with_sequels(headlines)).sample(7_000),
        lessons_from_articles(with_sequels(scattered(headlines, headlines.time, 24))).sample(7_000),
        lessons_from_articles(headlines.assign(time=undated.time), as_stream=False).sample(4_000),
        lessons_from_articles(ecb),
        lessons_from_articles(with_sequels(scattered(ecb, headlines.time[0], 48))),
        lessons_from_articles(ecb, as_stream=False),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds news/ and phrases/")
    parser.add_argument("--out", type=Path, default=BUNDLED / "matcher")
    parser.add_argument("--variant", choices=["terms", "siamese", "no-gcn"], default="terms")
    arguments = parser.parse_args()
    lessons = all_lessons(arguments.data)
    torch.manual_seed(0)
    matcher = Matcher(gcn=arguments.variant != "no-gcn", siamese=arguments.variant == "siamese")
    teach(matcher, lessons, STEPS, SCRATCH_RATE)
    matcher.save(arguments.out)
    print(f"Trained on {sum(len(part.pairs) for part in lessons):,} pairs.")


if __name__ == "__main__":
    main()
