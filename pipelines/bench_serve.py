"""Time `giant serve` over loopback, on a seeded ontology of 500,000 nodes with 5,000 decisions.

python -m pipelines.bench_serve FOLDER

The ontology is made in FOLDER/serve, and used again if it is there.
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

from pipelines.bench_store import make

START_SECONDS, VIEW_MILLISECONDS = 2, 100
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


def measure(folder: Path, nodes: int = 500_000, decisions: int = 5000, repeats: int = 60) -> list[dict]:
    """Rows of {measure, value, unit, goal}; lower is better."""
    store = folder / "serve"
    if not store.exists():
        make(store, nodes, decisions)
    start = statistics.median(_seconds_to_start(store) for _ in range(STARTS))
    rows = [{"measure": "serve: start", "value": round(start, 2), "unit": "s", "goal": START_SECONDS}]
    with _analyst_at(store) as analyst:
        for turn in range(repeats):
            analyst.look_around()
            analyst.decide(("accept", "reject", "rename", "merge", "move")[turn % 5])
    for name, seconds in analyst.seconds.items():
        value = round(1000 * statistics.quantiles(seconds, n=20, method="inclusive")[-1], 1)
        rows.append(
            {"measure": f"serve: {name}, p95", "value": value, "unit": "ms", "goal": VIEW_MILLISECONDS}
        )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for row in measure(parser.parse_args().folder):
        verdict = "" if row["value"] <= row["goal"] else f"  over the goal of {row['goal']}"
        print(f"{row['measure']:40}{row['value']:8} {row['unit']}{verdict}")


if __name__ == "__main__":
    main()
