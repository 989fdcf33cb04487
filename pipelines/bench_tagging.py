"""Time `giant tag` beside Annif's ensemble of TF-IDF, MLLM and Omikuji, and score both.

python -m pipelines.bench_tagging DATA --annif PYTHON [--work DIR]

Both are trained on medline_train, once: the work folder keeps the models.
"""

import argparse
import json
import subprocess
from pathlib import Path

from giant.cli.output import print_scores, print_table
from giant.tables import read_table
from giant.tagging.scoring import score_tags
from pipelines.timing import GIANT, PEERS, Command, race

WORK = Path(".venv-peers-tagging/models")


def _commands(data: Path, annif: str, work: Path, split: str) -> dict[str, Command]:
    """Those that tag a split. What is not yet trained is trained first."""
    mesh, train, documents = (
        data.resolve() / "tagging" / name
        for name in ("mesh.csv.gz", "medline_train.jsonl.gz", f"medline_{split}.jsonl.gz")
    )
    job: Command = [annif, PEERS / "annif_job.py"]
    if not (work / "annif" / "omikuji.done").exists():
        subprocess.run([*job, "train", work / "annif", mesh, train], check=True, capture_output=True)
    if not (work / "giant").exists():
        subprocess.run(
            [*GIANT, "train", "tagger", train, "--ontology", mesh, "-o", work / "giant"], check=True
        )
    return {
        "GIANT": [*GIANT, "tag", documents, "--ontology", mesh, "--model", work / "giant", "--json"],
        "Annif": [*job, "tag", work / "annif", documents],
    }


def measure(data: Path, annif: str, runs: int = 3, work: Path = WORK) -> list[dict[str, str]]:
    commands = _commands(data, annif, work, "test")
    return [{"Job": "tag medline_test", "Peer": "Annif"} | race(commands["GIANT"], commands["Annif"], runs)]


def score_both(data: Path, annif: str, work: Path, split: str) -> dict[str, dict[str, float | None]]:
    right = read_table(data / "tagging" / f"medline_{split}.jsonl.gz", ["tags"], lists=["tags"])["tags"]
    scores = {}
    for system, command in _commands(data, annif, work, split).items():
        lines = subprocess.run(command, check=True, capture_output=True).stdout.splitlines()
        tagged = [json.loads(line) for line in lines if line.startswith(b"{")]  # Omikuji logs there too
        found = score_tags(tagged, right.tolist())
        scores[f"{split}, {system}"] = {
            "f1_at_5": found["f1_at_5"],
            "precision_at_1": found["precision_at_1"],
        }
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--annif", required=True, help="The Python that has pipelines/peers/tagging.txt.")
    parser.add_argument("--work", type=Path, default=WORK)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--score", action="store_true", help="Score instead of timing.")
    options = parser.parse_args()
    data, annif, work = options.data, options.annif, options.work
    if options.score:
        print_scores(score_both(data, annif, work, "test") | score_both(data, annif, work, "other_domains"))
    else:
        rows = measure(data, annif, options.runs, work)
        print_table(list(rows[0]), (list(row.values()) for row in rows))


if __name__ == "__main__":
    main()
