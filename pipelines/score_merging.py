"""Score the merge rule on labelled query pairs: python -m pipelines.score_merging DATA [--half report]"""

import argparse
import json
import zlib
from pathlib import Path

import pandas as pd

from giant.text.keys import phrase_key
from giant.text.sameness import same_meaning

HALVES = ("tune", "report")


def half_of(query: str) -> str:
    return HALVES[zlib.crc32(query.encode()) % 2]


def score_pairs(pairs: pd.DataFrame) -> dict[str, float]:
    """Precision and recall of the rule over the pairs whose keys differ; the rest need no rule."""
    pairs = pairs[pairs["query1"].map(phrase_key) != pairs["query2"].map(phrase_key)]
    joined = pd.Series(map(same_meaning, pairs["query1"], pairs["query2"]), pairs.index, dtype=bool)
    same = pairs["relation"] == "same"
    return {
        "pairs": len(pairs),
        "joined": int(joined.sum()),
        "precision": round(float(same[joined].mean()), 3),
        "recall": round(float(joined[same].mean()), 3),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds clusters/zh_query_pairs.csv.gz")
    parser.add_argument(
        "--half", choices=HALVES, default="tune", help="change the rule only by the tune half"
    )
    arguments = parser.parse_args()
    pairs = pd.read_csv(arguments.data / "clusters/zh_query_pairs.csv.gz", dtype=str, keep_default_na=False)
    scores = score_pairs(pairs[pairs["query1"].map(half_of) == arguments.half])
    print(json.dumps({"half": arguments.half, **scores}))


if __name__ == "__main__":
    main()
