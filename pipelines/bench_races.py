"""Time `giant build` beside BERTopic, or `giant mine` beside spaCy, as whole processes.

python -m pipelines.bench_races DATA build|mine --peer PYTHON
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from giant.cli.output import print_table
from giant.phrases.groups import TITLES
from giant.text.normalize import is_chinese
from pipelines.synthetic_log import real_logs, write_log
from pipelines.timing import GIANT, PEERS, Command, race

SPACY_MODELS = {False: "en_core_web_sm", True: "zh_core_web_sm"}
MINED_LOGS = ("en_shop", "en_lists", "zh_web", "zh_concepts", "zh_medical")
GROUPS = 50_000


def read_rows(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def write_lines(path: Path, texts: Iterable[str]) -> Path:
    path.write_text("".join(" ".join(text.split()) + "\n" for text in texts), "utf-8")
    return path


def race_build(data: Path, python: str, runs: int, scratch: Path) -> dict[str, str]:
    log = data / "logs" / "en_shop.csv.gz"
    queries = write_lines(scratch / "queries.txt", read_rows(log)["query"].unique())
    download = "import sentence_transformers as s; s.SentenceTransformer('all-MiniLM-L6-v2')"
    subprocess.run([python, "-c", download], check=True, capture_output=True)
    ours: Command = [*GIANT, "build", log, "--out", scratch / "out"]
    result = race(ours, [python, PEERS / "bertopic_job.py", queries], runs, scratch / "out")
    return {"giant": "build en_shop", "Peer": "BERTopic"} | result


def race_mine(data: Path, python: str, runs: int, scratch: Path) -> dict[str, str]:
    """The real logs have 40,000 distinct queries. A seeded one gives the rest."""
    check = f"import spacy; [spacy.util.get_package_path(name) for name in {list(SPACY_MODELS.values())}]"
    if subprocess.run([python, "-c", check], capture_output=True, check=False).returncode:
        models = " and ".join(SPACY_MODELS.values())
        sys.exit(f"Run `{python} -m spacy download` for {models}, or set SPACY_PYTHON to a Python with them.")
    logs = [data / "logs" / f"{name}.csv.gz" for name in MINED_LOGS]
    logs.append(write_log(scratch / "more.csv", 200_000, like=real_logs(data)))
    rows = pd.concat(map(read_rows, logs)).drop_duplicates(["query", "title"]).groupby("query").head(TITLES)
    rows = rows[rows["query"].isin(rows["query"].unique()[:GROUPS])]
    titles = rows.groupby("query").title.agg(list)
    groups = pd.DataFrame({"queries": [[query] for query in titles.index], "titles": titles.tolist()})
    groups.to_json(scratch / "groups.jsonl", orient="records", lines=True, force_ascii=False)
    texts = pd.concat([rows["query"], rows.title]).drop_duplicates()
    theirs: list[str | Path] = [python, PEERS / "spacy_job.py"]
    for chinese, some in texts.groupby(texts.map(is_chinese).to_numpy()):
        theirs += [SPACY_MODELS[chinese], write_lines(scratch / f"{chinese}.txt", some)]
    result = race([*GIANT, "mine", scratch / "groups.jsonl", "--json"], theirs, runs)
    return {"giant": f"mine {len(groups):,} groups", "Peer": f"spaCy on {len(texts):,} texts"} | result


def main() -> None:
    races = {"build": race_build, "mine": race_mine}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("job", choices=races)
    parser.add_argument("--peer", required=True, help="A Python with BERTopic, or spaCy and its models.")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        result = races[options.job](options.data, options.peer, options.runs, Path(scratch))
    print_table(list(result), [list(result.values())])


if __name__ == "__main__":
    main()
