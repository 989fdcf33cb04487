"""Time every command on inputs from a seeded log, and on ten times as much.

python -m pipelines.bench_commands DATA [--rows N] [--commands NAME...]

"In Python" is the smaller job called in a process that has its libraries loaded already.
"""

import argparse
import io
import shlex
import tempfile
import time
from collections.abc import Collection, Iterator
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pandas as pd

from giant import Ontology
from giant.cli import app
from giant.cli.output import print_table
from pipelines.synthetic_log import EXAMPLES, real_logs, write_log
from pipelines.timing import GIANT, cell, run_once

FORMATS = ("jsonl", "csv", "skos", "owl", "paths", "neo4j", "solr")
# In the order in which they run. The first makes the ontology that the others read.
COMMANDS = {
    "build": "build {at}/log.csv --out {at}/ontology",
    "--help": "--help",
    "init": "init {at}/project",
    "check": "check {at}/log.csv",
    "build again": "build {at}/log.csv --out {at}/ontology",
    "show": "show {at}/ontology",
    "explain": "explain {at}/ontology 'cordless drill'",
    "query": "query {at}/ontology 'cordless drill'",
    "diff": "diff {at}/ontology",
    "rollback": "rollback {at}/ontology",
    "decide": "decide {at}/ontology {at}/decisions.csv",
    **{
        f"export {form}": f"export {{at}}/ontology --format {form} -o {{at}}/export-{form}"
        for form in FORMATS
    },
    "mine": "mine {at}/groups.jsonl --json",
    "place": "place {at}/terms.csv --taxonomy {taxonomy} --json",
    "match": "match {at}/pairs.jsonl --json",
    "stories": "stories {at}/documents.jsonl --out {at}/forest --json",
    "tag": "tag {at}/documents.jsonl --ontology {at}/ontology --json",
    "label": "label {at}/ontology drill saw hammer",
    "profile": "profile {at}/ontology {at}/history.csv --json",
    "topics": "topics {at}/documents.jsonl --out {at}/topics --json",
    "embed": "embed {at}/ontology --model transe -o {at}/vectors.txt",
    "evaluate": "evaluate phrases {at}/groups.jsonl",
    "train": "train phrases {at}/labelled.jsonl --out {at}/model",
}


def write_inputs(folder: Path, rows: int, data: Path) -> None:
    """A hundredth as many groups, documents, pairs and visits as rows, and a thousandth as many terms."""
    folder.mkdir()
    log = pd.read_csv(write_log(folder / "log.csv", rows, like=real_logs(data), seed=rows))
    some = log.drop_duplicates("query").drop_duplicates("title").head(rows // 100).reset_index(drop=True)
    times = pd.date_range("2025-01-01", periods=len(some), freq="10min").astype(str)
    groups = pd.DataFrame({"queries": some["query"], "titles": some.title, "phrase": some["query"]})
    tables = {
        "groups.jsonl": groups.assign(kind="concept"),
        "labelled.jsonl": groups.assign(kind="concept").head(rows // 1000),
        "documents.jsonl": pd.DataFrame({"id": some.doc_id, "time": times, "title": some.title, "text": ""}),
        "pairs.jsonl": pd.DataFrame({"a": some.title, "b": np.roll(some.title, 1)}),
    }
    for name, table in tables.items():
        table.to_json(folder / name, orient="records", lines=True, force_ascii=False)
    some["query"].rename("term").head(rows // 1000).to_csv(folder / "terms.csv", index=False)
    history = {"user": some.index // 20, "time": times, "query": some["query"]}
    pd.DataFrame(history).to_csv(folder / "history.csv", index=False)


def jobs(folder: Path, rows: int, data: Path, names: Collection[str]) -> Iterator[list[str]]:
    write_inputs(folder, rows, data)
    for name in names:
        if name == "decide":
            ids = Ontology(folder / "ontology").snapshot().nodes["id"].head(rows // 1000)
            pd.DataFrame({"id": ids, "decision": "accept"}).to_csv(folder / "decisions.csv", index=False)
        taxonomy = EXAMPLES[0].with_name("taxonomy.csv")
        yield [word.format(at=folder, taxonomy=taxonomy) for word in shlex.split(COMMANDS[name])]


def call(arguments: list[str]) -> float:
    start = time.perf_counter()
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")):
        app(arguments, standalone_mode=False)
    return time.perf_counter() - start


def measure(data: Path, rows: int, names: Collection[str], scratch: Path) -> list[list[str]]:
    names = [name for name in COMMANDS if name in names or name == "build"]
    for arguments in jobs(scratch / "warming", rows // 30, data, names):  # downloads and imports
        call(arguments)
    calls = [call(arguments) for arguments in jobs(scratch / "calls", rows // 10, data, names)]
    small, large = (
        [run_once([*GIANT, *arguments]) for arguments in jobs(scratch / str(size), size, data, names)]
        for size in (rows // 10, rows)
    )
    return [
        [name, f"{called:.2f} s", cell(*less), cell(*more), f"{more[0] / less[0]:.1f}x"]
        for name, called, less, more in zip(names, calls, small, large, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=1_000_000, help="of the larger log")
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=COMMANDS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        table = measure(options.data, options.rows, options.commands, Path(scratch))
    sizes = [f"{rows:,} rows" for rows in (options.rows // 10, options.rows)]
    print_table(["giant", "In Python", *sizes, "Growth"], table)


if __name__ == "__main__":
    main()
