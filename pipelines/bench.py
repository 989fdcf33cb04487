"""Time GIANT beside its peers: whole processes, the same input and cores, the median of three runs.

python -m pipelines.bench DATA --peers PYTHON [--spacy PYTHON] [--only build mine serve stories]
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from giant.cli.output import print_table
from giant.phrases.groups import TITLES
from giant.text.normalize import is_chinese
from pipelines import bench_serve, bench_stories

GIANT = [sys.executable, "-m", "giant"]
PEERS = Path(__file__).parent / "peers"
SPACY_MODELS = {False: "en_core_web_sm", True: "zh_core_web_sm"}
MINED_LOGS = ("en_shop", "zh_web", "zh_concepts")

Command = Sequence[str | Path]


def run_once(command: Command) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"{command} failed:\n{errors.read().decode()[-2000:]}")
    return time.perf_counter() - start, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def race(job: str, ours: Command, peer: str, theirs: Command, runs: int, out: Path) -> list[str]:
    """The two take turns, so that a slow spell hits both. `out` is removed, and our caches with it."""
    results = []
    for _ in range(runs):
        shutil.rmtree(out, ignore_errors=True)
        results.append((*run_once(ours), *run_once(theirs)))
    seconds, memory, peer_seconds, peer_memory = map(statistics.median, zip(*results, strict=True))
    cells = [f"{seconds:.1f} s, {memory:.0f} MB", peer, f"{peer_seconds:.1f} s, {peer_memory:.0f} MB"]
    return [job, *cells, f"{peer_seconds / seconds:.1f}x"]


def read_log(data: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(data / "logs" / f"{name}.csv.gz", dtype=str, keep_default_na=False)


def write_lines(path: Path, texts: Iterable[str]) -> Path:
    path.write_text("".join(" ".join(text.split()) + "\n" for text in texts), "utf-8")
    return path


def race_build(data: Path, python: str, runs: int, scratch: Path) -> list[str]:
    queries = write_lines(scratch / "queries.txt", read_log(data, "en_shop")["query"].unique())
    subprocess.run(  # the download is not timed
        [python, "-c", "import sentence_transformers as s; s.SentenceTransformer('all-MiniLM-L6-v2')"],
        check=True,
        capture_output=True,
    )
    ours: Command = [*GIANT, "build", data / "logs" / "en_shop.csv.gz", "--out", scratch / "out"]
    return race(
        "build en_shop", ours, "BERTopic", [python, PEERS / "bertopic_job.py", queries], runs, scratch / "out"
    )


def race_mine(data: Path, python: str, runs: int, scratch: Path) -> list[str]:
    check = f"import spacy; [spacy.util.get_package_path(name) for name in {list(SPACY_MODELS.values())}]"
    if subprocess.run([python, "-c", check], capture_output=True, check=False).returncode:
        models = " and ".join(SPACY_MODELS.values())
        return ["mine", "", "spaCy", f"not run: `{python} -m spacy download` {models}, or use --spacy", ""]
    rows = pd.concat([read_log(data, name) for name in MINED_LOGS]).groupby("query").head(TITLES)
    titles = rows.groupby("query").title.agg(list)
    groups = pd.DataFrame({"queries": [[query] for query in titles.index], "titles": titles.tolist()})
    groups.to_json(scratch / "groups.jsonl", orient="records", lines=True, force_ascii=False)
    texts = pd.concat([rows["query"], rows.title]).drop_duplicates()
    theirs: list[str | Path] = [python, PEERS / "spacy_job.py"]
    for chinese, some in texts.groupby(texts.map(is_chinese).to_numpy()):
        theirs += [SPACY_MODELS[chinese], write_lines(scratch / f"{chinese}.txt", some)]
    ours: Command = [*GIANT, "mine", scratch / "groups.jsonl", "--json"]
    return race(f"mine {len(groups):,} groups", ours, "spaCy", theirs, runs, scratch / "out")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", required=True, help="The Python that has BERTopic and spaCy.")
    parser.add_argument("--spacy", default=os.environ.get("SPACY_PYTHON"), help="Another Python for spaCy.")
    parser.add_argument("--only", nargs="+", default=["build", "mine", "serve", "stories"])
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    started = statistics.median(run_once([*GIANT, "--help"])[0] for _ in range(options.runs))
    rows = [["--help", f"{started:.2f} s", "", "", ""]]
    with tempfile.TemporaryDirectory() as scratch:
        if "build" in options.only:
            rows.append(race_build(options.data, options.peers, options.runs, Path(scratch)))
        if "mine" in options.only:
            rows.append(race_mine(options.data, options.spacy or options.peers, options.runs, Path(scratch)))
        print_table(["giant", "Ours", "Peer", "Theirs", "Ratio"], rows)
        if "serve" in options.only:
            views = bench_serve.measure(Path(scratch) / "large")
            print_table(list(views[0]), (list(view.values()) for view in views), "giant serve")
        if "stories" in options.only:
            runs = bench_stories.measure(options.data, Path(scratch))
            print_table(list(runs[0]), (list(run.values()) for run in runs), "giant stories")


if __name__ == "__main__":
    main()
