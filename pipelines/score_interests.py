"""Score recommendations on simulated reading histories: python -m pipelines.score_interests DATA [--test]

Each labelled story is moved in time so that its middle article falls on one moment, the split. Simulated
readers follow a few stories up to it. The candidates are all articles from a day before it on.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy import sparse

from giant import profile
from giant.build import build_ontology
from giant.cli.output import print_scores
from giant.events.terms import count_terms, read_terms
from giant.tagging.interests.profiler import HALF_LIFE
from pipelines.news_data import read_news

SPLIT, DAY = pd.Timestamp("2010-01-01", tz="UTC"), pd.Timedelta(days=1)
READERS, MOST_STORIES, MOST_READ, STRAYS, TOP = 500, 3, 8, 2, 5
DUPLICATE = 0.4  # the cosine above which the filtered baseline drops an article; tuned on zh_dev
COPY = 0.9  # the cosine from which an article counts as a copy of another
COLUMNS = ["id", "time", "title", "text"]
Rankings = dict[str, list[int]]  # each user's rows of the articles, best first


def aligned(articles: pd.DataFrame) -> pd.DataFrame:
    articles = articles.dropna(subset="time").sort_values(["time", "id"])
    middle = articles.groupby("story")["time"].transform(lambda times: times.iloc[(len(times) - 1) // 2])
    moved = articles.assign(time=SPLIT + (articles["time"] - middle))
    return moved[(moved["time"] - SPLIT).abs() < 3650 * DAY].reset_index(drop=True)


def simulate(articles: pd.DataFrame, readers: int = READERS) -> pd.DataFrame:
    """user, time, document, row, followed. A reader sees half of a story, and two stray articles."""
    rng, past = np.random.default_rng(0), articles[articles["time"] <= SPLIT]
    going_on = articles[~articles["event"].isin(past["event"])]["story"]
    stories = {
        story: rows.to_numpy()
        for story, rows in past.groupby("story").groups.items()
        if story in set(going_on)
    }
    names, appeal = list(stories), np.sqrt([*map(len, stories.values())])
    reads = []
    for user in map(str, range(readers)):
        followed = rng.choice(
            names, rng.integers(1, MOST_STORIES + 1), replace=False, p=appeal / appeal.sum()
        )
        for story in followed:
            seen = stories[story][rng.random(len(stories[story])) < 0.5][-MOST_READ:]
            reads += [(user, row, True) for row in (seen if len(seen) else stories[story][-1:])]
        reads += [
            (user, row, False) for row in rng.choice(past.index[~past["story"].isin(followed)], STRAYS, False)
        ]
    history = pd.DataFrame(reads, columns=["user", "row", "followed"])
    return history.join(articles[["id", "time", "event", "story"]], "row").rename(columns={"id": "document"})


def by_giant(
    articles: pd.DataFrame, history: pd.DataFrame, candidates: np.ndarray, ontology: Path
) -> Rankings:
    told = (
        history[["user", "time", "document", "row"]]
        .join(articles[["title", "text"]], "row")
        .drop(columns="row")
    )
    found = profile(told, ontology, articles.loc[candidates, COLUMNS], at=SPLIT, top=TOP)
    ids = pd.Index(articles["id"])
    return {
        user: ids.get_indexer([offer["id"] for offer in offers]).tolist()
        for user, offers in zip(found["user"], found["recommendations"], strict=True)
    }


def by_popularity(articles: pd.DataFrame, history: pd.DataFrame, candidates: np.ndarray) -> Rankings:
    """A new article has no readers yet, so this baseline is told each one's true story and event."""
    pool = articles.loc[candidates].sort_values("time").drop_duplicates("event")
    pool = pool.assign(
        reads=pool["story"].map(history["story"].value_counts()), turn=pool.groupby("story").cumcount()
    )
    order = pool.sort_values(["turn", "reads"], ascending=[True, False]).index
    return {
        user: order.difference(own["row"], sort=False)[:TOP].tolist() for user, own in history.groupby("user")
    }


def by_tf_idf(
    vectors: sparse.csr_matrix, history: pd.DataFrame, candidates: np.ndarray, duplicate: float
) -> Rankings:
    """The cosine to the decayed sum of what was read, less articles too like one read or one ranked above."""
    cosines, rankings = (vectors @ vectors[candidates].T).toarray(), {}
    for user, own in history.groupby("user"):
        scores = (0.5 ** ((SPLIT - own["time"]) / DAY / HALF_LIFE)).to_numpy() @ cosines[own["row"]]
        scores[(cosines[own["row"]] >= duplicate).any(axis=0) | np.isin(candidates, own["row"])] = -1
        chosen: list[int] = []
        for _ in range(TOP):
            chosen.append(candidates[best := scores.argmax()])
            scores[cosines[chosen[-1]] >= duplicate] = scores[best] = -1
        rankings[user] = chosen
    return rankings


def score(
    rankings: Rankings, articles: pd.DataFrame, history: pd.DataFrame, vectors: sparse.csr_matrix
) -> dict[str, float | None]:
    """A hit is the first article offered of an unread event, in a story that the user follows."""
    began = articles.groupby(["story", "event"])["time"].min()
    future = (
        began[began > SPLIT].sort_values().reset_index().drop_duplicates("story").set_index("story")["event"]
    )
    totals = []
    for user, own in history.groupby("user"):
        offered, stories = articles.iloc[rankings[user]], set(own["story"][own["followed"]])
        reprints, repeats = offered["event"].isin(own["event"]), offered["event"].duplicated()
        hits = offered["story"].isin(stories) & ~reprints & ~repeats
        sequels = future[list(stories)].isin(offered["event"]).mean()
        copies = ((vectors[rankings[user]] @ vectors[own["row"]].T).toarray() >= COPY).any(axis=1)
        totals.append(
            [sequels, *(some.sum() / TOP for some in (hits, copies, reprints, repeats & ~reprints))]
        )
    return dict(
        zip(
            ("next_event", "precision", "copies", "event_already_read", "event_listed_twice"),
            np.mean(totals, axis=0).round(3).tolist(),
            strict=True,
        )
    )


def measure(news: pd.DataFrame, folder: Path, readers: int = READERS) -> dict[str, dict[str, float | None]]:
    articles = aligned(news)
    history, candidates = simulate(articles, readers), np.flatnonzero(articles["time"] > SPLIT - DAY)
    vectors = read_terms(articles, count_terms(articles)).vectors
    rankings = {
        "popularity": by_popularity(articles, history, candidates),
        "TF-IDF": by_tf_idf(vectors, history, candidates, np.inf),
        "TF-IDF, near duplicates dropped": by_tf_idf(vectors, history, candidates, DUPLICATE),
    }
    for name, built in {"split": articles[articles["time"] <= SPLIT], "end": articles}.items():
        if not (folder / name).exists():
            built[COLUMNS].to_json(folder / "news.jsonl", orient="records", lines=True, date_format="iso")
            build_ontology(out=folder / name, news=[folder / "news.jsonl"])
        rankings[f"GIANT, news built up to the {name}"] = by_giant(
            articles, history, candidates, folder / name
        )
    return {name: score(ranking, articles, history, vectors) for name, ranking in rankings.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds news/")
    parser.add_argument("--test", action="store_true", help="the held-out split, not the one for tuning")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        print_scores(
            measure(read_news(arguments.data, "zh_test" if arguments.test else "zh_dev"), Path(folder))
        )


if __name__ == "__main__":
    main()
