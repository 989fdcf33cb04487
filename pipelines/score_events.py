"""Score event clustering and the matcher: python -m pipelines.score_events DATA [--test]"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from giant.cli.output import print_scores
from giant.events.candidates import candidate_pairs, find_originals, keyword_communities
from giant.events.clustering import assign
from giant.events.lessons import Lessons
from giant.events.matcher import Matcher
from giant.events.settings import EventSettings
from giant.events.terms import count_terms, read_terms
from giant.events.training import accuracy
from pipelines.news_data import chinese_pairs, english, read_news

BATCHES = 20
Scores = dict[str, float | None]


def b_cubed(found: np.ndarray, gold: np.ndarray) -> float:
    table = pd.DataFrame({"found": found, "gold": gold})
    shared, ours, theirs = (
        table.groupby(by).transform("size") for by in (["found", "gold"], "found", "gold")
    )
    precision, recall = (shared / ours).mean(), (shared / theirs).mean()
    return round(float(2 * precision * recall / (precision + recall)), 3)


def score_clustering(articles: pd.DataFrame, settings: EventSettings, batches: int = 1) -> Scores:
    gold = articles.sort_values("time", kind="stable")
    known, statistics = None, count_terms(gold[:0])
    for rows in np.array_split(np.arange(len(gold)), batches):
        new = gold.iloc[rows].drop(columns=["event", "story"])
        statistics += count_terms(new)
        known = pd.concat([known, new.join(assign(new, known, statistics, settings))])
    assert known is not None
    return {
        level: b_cubed(known[level].to_numpy(), gold[level].to_numpy()) if gold[level].iloc[0] else None
        for level in ("event", "story")
    }


def score_blocking(articles: pd.DataFrame) -> Scores:
    """The share of the pairs of one event that each way of choosing candidates keeps."""
    terms = read_terms(articles, count_terms(articles))
    rows = pd.DataFrame({"row": np.unique(find_originals(terms))})
    rows["event"] = articles.event.to_numpy()[rows.row]
    rows["community"] = keyword_communities(terms.vectors[rows.row])
    true = rows.merge(rows, on="event").query("row_x < row_y")
    candidates = candidate_pairs(terms, rows.row.to_numpy())
    return {
        "one_community": round((true.community_x == true.community_y).mean(), 3),
        "candidates": round(np.equal(*articles.event.to_numpy()[candidates].T).sum() / len(true), 3),
        "pairs_an_article": round(len(candidates) / len(articles), 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds news/")
    parser.add_argument("--test", action="store_true", help="the held-out splits, not those for tuning")
    parser.add_argument("--model", type=Path, help="a matcher other than the bundled one")
    arguments = parser.parse_args()
    split, settings = "test" if arguments.test else "dev", EventSettings(model=arguments.model)
    chinese, matcher = read_news(arguments.data, f"zh_{split}"), Matcher.load(arguments.model)
    streams = {f"zh_{split}": chinese}
    streams |= {
        name: english(arguments.data, name, not arguments.test) for name in ("en_headlines", "en_ecb")
    }
    scores = {f"B-cubed F1, {name}": score_clustering(news, settings) for name, news in streams.items()}
    scores[f"B-cubed F1, zh_{split} in {BATCHES} batches"] = score_clustering(chinese, settings, BATCHES)
    pairs = chinese_pairs(arguments.data, split, chinese)
    undated = chinese.assign(time=chinese.time.where(chinese.id == ""))
    for name, news in {"with times": chinese, "without": undated, "titles": undated.assign(text="")}.items():
        scores[f"accuracy, zh_pairs, {name}"] = accuracy(matcher, [Lessons(read_terms(news, None), *pairs)])
    print_scores(scores)
    print_scores({f"true pairs kept, zh_{split}": score_blocking(chinese)})


if __name__ == "__main__":
    main()
