"""Time queries, and `giant serve` over loopback, on a seeded ontology of 500,000 nodes with 5,000 decisions.

python -m pipelines.bench_serve FOLDER

The ontology is made in FOLDER/serve, and used again if it is there. The tagger holds all of an ontology
in memory, so it is timed on a tenth of the nodes, in FOLDER/tag.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from giant.tagging.queries.reader import QueryReader
from pipelines.bench_store import make

START_SECONDS, VIEW_MILLISECONDS, QUERY_MILLISECONDS = 2, 100, 5
LOAD_SECONDS = 10
STARTS = 3


@contextmanager
def serving(folder: Path, *options: str) -> Iterator[str]:
    """Run the real command on a free port, and give the link that it prints."""
    command = [sys.executable, "-m", "giant", "serve", str(folder), "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            link = next((line for line in server.stdout or () if line.startswith("http://")), None)
            if link is None:
                raise RuntimeError("giant serve ended without printing its address.")
            yield link.strip()
        finally:
            server.terminate()


class Analyst:
    """Makes the requests that the page makes, over one connection, and keeps the time of each view."""

    def __init__(self, connection: HTTPConnection) -> None:
        self.connection, self.rng = connection, random.Random(0)
        self.seconds: dict[str, list[float]] = defaultdict(list)

    def call(self, name: str, body: object = None, **values: object) -> Any:
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        self.connection.request(
            method, f"/api/{name}?{urlencode(values)}", content, {"Content-Type": "application/json"}
        )
        response = self.connection.getresponse()
        answer = json.load(response)
        if response.status != 200:
            raise RuntimeError(f"/api/{name} answered {response.status}: {answer}")
        return answer

    @contextmanager
    def view(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[name].append(time.perf_counter() - start)

    def look_around(self) -> None:
        pick = self.rng.choice
        with self.view("queue"):
            card = pick(self.call("queue", offset=self.rng.randrange(2000))["items"])
        with self.view("node"):
            self.call("node", id=card["id"])
        with self.view("browse, roots"):
            root = pick(self.call("children")["items"])
        with self.view("browse, branch"):
            self.call("children", id=root["id"])
        with self.view("queue, filtered"):
            self.call("queue", under=root["id"], kind="concept", max_score=0.5)
        with self.view("search"):
            self.call("search", q=card["label"][: self.rng.randint(1, 14)], limit=50)
        with self.view("search, no match"):
            self.call("search", q=card["label"] + "q", limit=50)
            self.call("explain", q=card["label"] + "q")
        with self.view("overview"):
            self.call("overview")
            for name in ("changes", "gaps", "unclicked"):
                self.call(name, limit=8)
        for name in ("changes", "gaps", "unclicked", "decisions"):
            with self.view(name):
                self.call(name)

    def decide(self, verb: str) -> None:
        """Each decision is undone, so that a second run meets the same ontology."""
        card = self.rng.choice(self.call("queue")["items"])
        other = self.rng.choice([root for root in self.call("children")["items"] if root["id"] != card["id"]])
        value = {"rename": f"{card['label']} anew", "merge": other["id"], "move": other["id"]}.get(verb, "")
        with self.view("decide"):
            made = self.call(
                "decisions", {"decisions": [{"id": card["id"], "decision": verb, "value": value}]}
            )
        with self.view("node, after a decision"):
            self.call("node", id=card["id"])
        with self.view("undo"):
            self.call("undo", {"batch": made["batch"]})
        with self.view("node, after a decision"):
            self.call("node", id=card["id"])

    def use(self, labels: list[str], queries: list[str]) -> None:
        """What a search box and a feed would ask."""
        with self.view("query"):
            self.call("query", q=queries.pop())
        with self.view("profile"):
            self.call("profile", {"history": [{"query": label} for label in labels[:20]]})

    def tag(self, labels: list[str]) -> None:
        text = " ".join(f"It is said that the {label} was sold at last." for label in labels[:20])
        with self.view("tag, in a tenth of the nodes"):
            self.call("tag", {"documents": [{"title": labels[0], "text": text}]})


def sample_queries(reader: QueryReader, count: int) -> dict[str, list[str]]:
    """Queries of four sorts, made from labels: half of them the most wanted nodes', half any node's."""
    rng, build = random.Random(0), reader.ontology.view().build
    nodes = [rng.randrange(min(build.size, 1000) if turn % 2 else build.size) for turn in range(count)]
    labels = [each["label"] for each in reader.ontology.view().named(nodes)]

    def with_slip(text: str) -> str:
        place = rng.randrange(len(text))
        return text[:place] + rng.choice("aeioust") + text[place + 1 :]

    longer = [
        " ".join(rng.sample(words := label.split(), len(words))) + f" for {rng.choice(labels).split()[0]}"
        for label in labels
    ]
    return {
        "known": labels,
        "reordered, with more words": longer,
        "misspelt": [*map(with_slip, labels)],
        "reordered and misspelt": [*map(with_slip, longer)],
    }


def _row(name: str, value: float, unit: str, goal: float) -> dict:
    return {"measure": name, "value": round(value, 2), "unit": unit, "goal": goal}


def _p95(seconds: list[float]) -> float:
    return 1000 * statistics.quantiles(seconds, n=20, method="inclusive")[-1]


def time_queries(store: Path, count: int) -> list[dict]:
    """Calls in this process, each query for the first time; and the whole command."""
    reader, rows = QueryReader(store), []
    sorts = sample_queries(reader, count)
    for sort, queries in sorts.items():
        seconds = []
        for query in queries:
            start = time.perf_counter()
            reader(query)
            seconds.append(time.perf_counter() - start)
        rows.append(_row(f"query: {sort}, p95", _p95(seconds), "ms", QUERY_MILLISECONDS))
    start = time.perf_counter()
    command = [sys.executable, "-m", "giant", "query", str(store), sorts["misspelt"][0], "--json"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return [*rows, _row("query: the whole command", time.perf_counter() - start, "s", START_SECONDS)]


@contextmanager
def _analyst_at(folder: Path) -> Iterator[Analyst]:
    with serving(folder) as link, closing(HTTPConnection(urlsplit(link).netloc)) as connection:
        yield Analyst(connection)


def _seconds_to_start(folder: Path) -> float:
    """From the start of the process to the first page of the queue."""
    start = time.perf_counter()
    with _analyst_at(folder) as analyst:
        analyst.call("queue")
        return time.perf_counter() - start


def time_tagging(store: Path, repeats: int) -> list[dict]:
    labels = sample_queries(QueryReader(store), 20 * repeats)["known"]
    with _analyst_at(store) as analyst:
        for turn in range(repeats):
            analyst.tag(labels[20 * turn :])
    [(name, (first, *rest))] = analyst.seconds.items()
    return [
        _row(f"serve: {name}, first", first, "s", LOAD_SECONDS),
        _row(f"serve: {name}, p95", _p95(rest), "ms", VIEW_MILLISECONDS),
    ]


def measure(folder: Path, nodes: int = 500_000, decisions: int = 5000, repeats: int = 60) -> list[dict]:
    """Rows of {measure, value, unit, goal}; lower is better."""
    store, small = folder / "serve", folder / "tag"
    for path, share in ((store, 1), (small, 10)):
        if not path.exists():
            make(path, nodes // share, decisions // share)
    start = statistics.median(_seconds_to_start(store) for _ in range(STARTS))
    rows = [_row("serve: start", start, "s", START_SECONDS), *time_queries(store, 10 * repeats)]
    sorts = sample_queries(QueryReader(store), 20 * repeats)
    with _analyst_at(store) as analyst:
        for turn in range(repeats):
            analyst.look_around()
            analyst.decide(("accept", "reject", "rename", "merge", "move")[turn % 5])
        for turn in range(repeats):
            analyst.use(sorts["known"][20 * turn :], sorts["reordered and misspelt"])
    for name, seconds in analyst.seconds.items():
        rows.append(_row(f"serve: {name}, p95", _p95(seconds), "ms", VIEW_MILLISECONDS))
    return rows + time_tagging(small, repeats)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for row in measure(parser.parse_args().folder):
        verdict = "" if row["value"] <= row["goal"] else f"  over the goal of {row['goal']}"
        print(f"{row['measure']:44}{row['value']:8} {row['unit']}{verdict}")


if __name__ == "__main__":
    main()
