"""TransE on WN18RR beside PyKEEN's: filtered MRR, and the time that each takes to reach 0.22.

python -m pipelines.bench_embeddings DATA [--peers PYTHON] [--split dev] [--cap SECONDS]
"""

import argparse
import os
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numba import njit

from giant.cli.output import print_scores
from giant.embeddings.vector_file import read_vectors
from pipelines.timing import GIANT, PEERS, Command, run_once

TARGET = 0.22
SEEDS = 3

Keyed = tuple[Sequence[str], np.ndarray]


def read_splits(data: Path) -> dict[str, pd.DataFrame]:
    return {
        split: pd.read_csv(data / "graphs" / f"wn18rr_{split}.tsv.gz", sep="\t", header=None, dtype=str)
        for split in ("train", "dev", "test")
    }


@njit(fastmath={"reassoc"})
def _distances(point: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    distances = np.empty(len(vectors), np.float32)
    for row in range(len(vectors)):
        total = np.float32(0)
        for column in range(len(point)):
            total += abs(point[column] - vectors[row, column])
        distances[row] = total
    return distances


def link_scores(asked: pd.DataFrame, known: pd.DataFrame, nodes: Keyed, relations: Keyed) -> dict[str, float]:
    """Heads and tails ranked among all nodes but the other known answers. A tie counts against us.

    A triple with a node that training never saw is a miss, except in `MRR_of_seen`, which leaves it out.
    """
    keys = [pd.Index(each[0]) for each in (nodes, relations, nodes)]
    questions, facts = (
        np.column_stack([index.get_indexer(table[column]) for column, index in enumerate(keys)])
        for table in (asked, known)
    )
    questions, facts = questions[questions.min(1) >= 0], facts[facts.min(1) >= 0]
    vectors, moves = nodes[1].astype(np.float32), relations[1].astype(np.float32)
    found = []
    for sign in (1, -1):
        answers = defaultdict(list)
        for start, relation, end in facts[:, ::sign].tolist():
            answers[start, relation].append(end)
        for start, relation, end in questions[:, ::sign].tolist():
            distances = _distances(vectors[start] + sign * moves[relation], vectors)
            right = distances[end]
            distances[answers[start, relation]] = np.inf
            found.append(1 + len(distances) - np.count_nonzero(distances > right))
    ranks = np.array(found)
    return {
        "MRR": float((1 / ranks).sum() / (2 * len(asked))),
        "hits@10": float((ranks <= 10).sum() / (2 * len(asked))),
        "MRR_of_seen": float((1 / ranks).mean()),
    }


def _run(command: Command) -> dict[str, float]:
    before = os.times()
    seconds, memory = run_once(command)
    return {"seconds": seconds, "CPU_seconds": sum(os.times()[2:4]) - sum(before[2:4]), "MB": memory}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", help="A Python with pipelines/peers/embeddings.txt installed.")
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--cap", default="240", help="PyKEEN's seconds.")
    options = parser.parse_args()
    splits, train = read_splits(options.data), options.data / "graphs" / "wn18rr_train.tsv.gz"
    asked, known = splits[options.split], pd.concat(splits.values())
    rows = {}
    with tempfile.TemporaryDirectory() as scratch:
        nodes, relations = Path(scratch, "nodes.txt"), Path(scratch, "relations.txt")
        for seed in range(SEEDS):
            command = [*GIANT, "embed", train, "-o", nodes, "--relations", relations, "--seed", str(seed)]
            cost = _run(command)
            scores = link_scores(asked, known, read_vectors(nodes), read_vectors(relations))
            rows[f"GIANT, seed {seed}"] = cost | scores
        ours = statistics.median(row["seconds"] for row in rows.values())
        reached = all(row["MRR"] >= TARGET for row in rows.values())
        verdict = f"GIANT {'reaches' if reached else 'misses'} {TARGET} in {ours:.1f} s."
        if options.peers:
            cost = _run([options.peers, PEERS / "embeddings_job.py", train, scratch, options.cap])
            saves = []
            for file in sorted(Path(scratch).glob("*.npz"), key=lambda file: float(file.stem)):
                saved, share = np.load(file), float(file.stem) / cost["seconds"]
                vectors = (saved["node_keys"], saved["nodes"]), (saved["relation_keys"], saved["relations"])
                spent = {name: cost[name] * share for name in ("seconds", "CPU_seconds")}
                saves.append(cost | spent | link_scores(asked, known, *vectors))
                if saves[-1]["MRR"] >= TARGET:
                    break
            rows["PyKEEN, its best save"] = max(saves, key=lambda save: save["MRR"])
            short = max((save["seconds"] for save in saves if save["MRR"] < TARGET), default=0)
            verdict += f" PyKEEN needs over {short / ours:.1f} times as long."
    print_scores({name: {key: round(value, 3) for key, value in row.items()} for name, row in rows.items()})
    print(verdict)


if __name__ == "__main__":
    main()
