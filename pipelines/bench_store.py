"""Time publishing and reading a synthetic ontology with many decisions.

python -m pipelines.bench_store FOLDER [--nodes 500000] [--decisions 5000]

A FOLDER that already holds an ontology is only read, so that the review app can be timed on it too.
"""

import argparse
import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from giant.ontology.draft import Draft
from giant.ontology.publishing import building
from giant.ontology.reading import Decision, Filter, Ontology
from giant.ontology.settings import StoreSettings

REPEATS = 20


def synthetic_draft(size: int) -> Draft:
    """2% seed nodes, 10% types below them, and variants of those; a group and five documents for each."""
    rng = np.random.default_rng(0)
    seeds, types = size // 50, size // 10
    rows = np.arange(size)
    syllables = [c + v for c in "bcdfghklmnprstvw" for v in "aeiou"]
    words = ["".join(rng.choice(syllables, 3)) for _ in range(4000)]
    words += ["".join(map(chr, rng.integers(0x4E00, 0x5E00, 2))) for _ in range(1000)]
    labels = [f"{words[a]} {words[b]} {words[c]}" for a, b, c in rng.integers(0, len(words), (size, 3))]
    skew = rng.random(size) ** 3  # a few parents get most children
    parents = np.where(rows < seeds + types, skew * seeds, seeds + skew * types).astype(int)
    parents[:seeds] = rows[:seeds] // 8 - 1
    mined, linked = rows[seeds:], rows[seeds + types :: 3]
    clicks = np.where(rows < seeds, 0, rng.zipf(1.8, size).clip(max=10**5))
    nodes = {"label": labels, "score": rng.random(size), "clicks": clicks, "definition": "", "extra": ""}
    nodes["kind"] = np.where(rows < seeds, "category", "concept")
    nodes["source"] = np.where(rows < seeds, "seed", "mined")
    nodes["role"] = np.where(rows < seeds + types, "type", "variant")
    nodes["given_id"] = [str(row) for row in range(seeds)] + [""] * len(mined)
    children = np.append(rows[parents >= 0], linked)
    targets = np.append(parents[parents >= 0], rng.integers(0, seeds, len(linked)))
    phrases, groups = labels[seeds:], np.arange(len(mined))
    graph = {"words": phrases, "probabilities": b"\xff" * 3, "tour": b"\0\1\2", "arcs": b"\0\1\0\1\2\0" * 20}
    others, unclicked = [f"best {text}" for text in phrases[::4]], [f"{text}x" for text in phrases[::50]]
    queries = {
        "group": np.concatenate([groups, groups[::4], np.full(len(unclicked), -1)]),
        "text": phrases + others + unclicked,
        "clicks": np.concatenate([clicks[seeds:], np.ones(len(others), int), np.zeros(len(unclicked), int)]),
    }
    clicked = rng.integers(0, size, 5 * len(mined))
    titles = np.array([f"{label}, 18 in., in a pack of two, with a case" for label in labels], object)
    documents = {"group": groups.repeat(5), "key": clicked.astype(str), "title": titles[clicked]}
    return Draft(
        nodes=pd.DataFrame(nodes),
        aliases=pd.DataFrame({"node": mined[::4], "alias": others, "origin": "synonym"}),
        edges=pd.DataFrame({"node": children, "type": "isA", "target": targets, "score": 0.8}),
        candidates=pd.DataFrame({"node": mined, "target": rng.integers(0, seeds, len(mined)), "score": 0.2}),
        groups=pd.DataFrame({"node": mined, "phrase": phrases, **graph}).assign(
            reason="", kind="concept", score=0.9, runners_up=""
        ),
        queries=pd.DataFrame(queries).assign(searches=2),
        documents=pd.DataFrame(documents).assign(category="", clicks=1),
    )


def some_decisions(ontology: Ontology, count: int, rng: random.Random) -> list[Decision]:
    """For the head of the queue: half accepts, a fifth rejects, and a tenth each of the rest."""
    words = ["accept"] * 5 + ["reject"] * 2 + ["rename", "merge", "move"]
    seeds = ontology.view().build.rows("SELECT id FROM nodes WHERE source = 'seed' LIMIT 1000")
    decisions = []
    for start in range(0, count, 1000):
        for item in ontology.queue(offset=start, limit=min(1000, count - start))["items"]:
            word = rng.choice(words)
            value = f"{item['label']} renamed" if word == "rename" else rng.choice(seeds)[0]
            decisions.append(Decision(item["id"], word, value))
    return decisions


def timed(name: str, call: Callable[[], Any]) -> Any:
    start = time.perf_counter()
    result = call()
    print(f"{name:28}{time.perf_counter() - start:8.2f} s", flush=True)
    return result


def make(folder: Path, size: int, decisions: int) -> None:
    draft = synthetic_draft(size)
    for name in ("publish", "publish again"):
        with building(folder) as store:
            timed(name, lambda: store.publish(draft, {}, StoreSettings()))
    ontology = Ontology(folder)
    batch = some_decisions(ontology, decisions, random.Random(0))
    timed(f"decide {len(batch):,} at once", lambda: ontology.decide(batch, "bench"))


def time_reading(folder: Path) -> None:
    ontology = timed("open", lambda: Ontology(folder))
    roots = timed("first page of the tree", ontology.children)["items"]
    rng = random.Random(1)
    nodes = ontology.gaps(limit=200)["items"] + roots
    pending = iter(some_decisions(ontology, 2 * REPEATS, rng))

    def pick(field: str) -> str:
        return rng.choice(nodes)[field]

    calls: dict[str, Callable[[], Any]] = {
        "roots": ontology.children,
        "children": lambda: ontology.children(pick("id")),
        "node": lambda: ontology.node(pick("id")),
        "clicks across builds": lambda: ontology.clicks(pick("id")),
        "search, as typed": lambda: ontology.search(pick("label")[: rng.randint(1, 14)]),
        "search, no match": lambda: ontology.search(pick("label")[: rng.randint(1, 14)] + "q"),
        "queue": lambda: ontology.queue(offset=rng.randrange(1000)),
        "queue, under a root": lambda: ontology.queue(Filter(under=rng.choice(roots)["id"], max_score=0.5)),
        "gaps": ontology.gaps,
        "overview": ontology.overview,
        "unclicked": ontology.unclicked,
        "diff": lambda: ontology.diff(limit=20),
        "explain": lambda: ontology.explain(pick("label")),
        "decisions": ontology.decisions,
    }
    steps: dict[str, Callable[[], Any]] = {
        "decide": lambda: ontology.decide([next(pending)], "timing"),
        "queue, after deciding": ontology.queue,
        "undo": lambda: ontology.undo(who="timing"),
        "queue, after undoing": ontology.queue,
    }
    print(f"{'milliseconds':28}{'median':>8}{'p95':>8}")
    for group in [{name: call} for name, call in calls.items()] + [steps]:
        seconds: dict[str, list[float]] = {name: [] for name in group}
        for name, call in list(group.items()) * REPEATS:
            start = time.perf_counter()
            call()
            seconds[name].append(time.perf_counter() - start)
        for name, each in seconds.items():
            print(f"{name:28}" + "".join(f"{1000 * np.percentile(each, p):8.0f}" for p in (50, 95)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--nodes", type=int, default=500_000)
    parser.add_argument("--decisions", type=int, default=5000)
    arguments = parser.parse_args()
    if not arguments.folder.exists():
        make(arguments.folder, arguments.nodes, arguments.decisions)
    time_reading(arguments.folder)


if __name__ == "__main__":
    main()
