"""Hide a fifth of a graph's edges, and count how many of the best suggestions are hidden ones.

python -m pipelines.score_suggestions DIR_OR_TAXONOMY [--models transe deepwalk colake]
"""

import argparse
from pathlib import Path

import numpy as np

from giant.cli.output import print_scores
from giant.embeddings.embedding import embed
from giant.embeddings.graph import read_graph
from giant.embeddings.suggestions.scoring import hiding


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--models", nargs="+", default=["transe", "deepwalk"])
    options = parser.parse_args()
    graph = read_graph(options.source)
    rest, hidden = next(hiding(graph, seed=1))
    ids, rows = graph.nodes["id"].to_numpy(), {}
    for model in options.models:
        edges = embed(rest, model).suggest(1000)
        for type, (heads, tails) in hidden.items():
            truth = set(zip(ids[heads], ids[tails], strict=True))
            truth |= {pair[::-1] for pair in truth if type == "correlate"}
            if some := [edge for edge in edges if edge["type"] == type]:
                right = [(edge["id"], edge["to"]) in truth for edge in some]
                rows[f"{model}, {type}"] = {
                    "hidden": len(heads),
                    "suggested": len(some),
                    "right_of_first_100": round(float(np.mean(right[:100])), 2),
                    "right_of_all": round(float(np.mean(right)), 2),
                    "mean_score": round(float(np.mean([edge["score"] for edge in some])), 2),
                }
    print_scores(rows)


if __name__ == "__main__":
    main()
