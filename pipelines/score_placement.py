"""Score the placer: python -m pipelines.score_placement DATA [SET ...] [--report] [--config FILE]

Without --report, the terms are leaves taken out of each seed. Change the placer only by those.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
import pandas as pd

from giant import place_terms
from giant.config import Config, load_config
from giant.ontology.formats import read_taxonomy
from giant.ontology.model import Taxonomy
from giant.tables import read_table
from giant.taxonomy.placement.settings import PlacementSettings

HELD_OUT_SHARE, MOST_HELD_OUT = 0.25, 500


def hold_out(taxonomy: Taxonomy) -> tuple[pd.DataFrame, Taxonomy]:
    """Some leaves as terms, and the taxonomy without them."""
    nodes, parents = taxonomy.nodes, taxonomy.parents
    leaves = parents[~parents["id"].isin(parents["parent"])].drop_duplicates("id", keep=False)
    leaves = leaves.sample(min(round(HELD_OUT_SHARE * len(leaves)), MOST_HELD_OUT), random_state=0)
    terms = leaves.merge(nodes).rename(columns={"label": "term", "parent": "gold_parent"})
    return terms, Taxonomy(nodes[~nodes["id"].isin(terms["id"])], parents[~parents["id"].isin(terms["id"])])


def score(terms: pd.DataFrame, taxonomy: Taxonomy, settings: PlacementSettings) -> dict[str, float]:
    placements = place_terms(terms[["term", "definition"]], taxonomy, config=Config(placement=settings))
    ranked = [[parent["id"] for parent in placement["parents"]] for placement in placements]
    pairs = zip(ranked, terms["gold_parent"], strict=True)
    reciprocal = np.array([1 / (ids.index(gold) + 1) if gold in ids else 0 for ids, gold in pairs])
    confidence = np.array([max((p["score"] for p in each["parents"]), default=0) for each in placements])
    excess = np.bincount((confidence * 5).astype(int).clip(max=4), confidence - (reciprocal == 1))
    return {
        "top1": (reciprocal == 1).mean(),
        "mrr": reciprocal.mean(),
        "calibration_error": np.abs(excess).sum() / len(terms),
        "declined": np.mean([placement["declined"] for placement in placements]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds taxonomies/SET/{seed,terms}.csv")
    parser.add_argument("sets", nargs="*", help="all of them by default")
    parser.add_argument("--report", action="store_true", help="place each set's terms.csv")
    parser.add_argument("--config", type=Path)
    arguments = parser.parse_args()
    folder, settings = arguments.data / "taxonomies", load_config(arguments.config).placement
    for name in arguments.sets or sorted(path.name for path in folder.iterdir()):
        start, taxonomy = time.perf_counter(), read_taxonomy(folder / name / "seed.csv")
        if arguments.report:
            terms = read_table(folder / name / "terms.csv", ["term", "gold_parent"], ["definition"])
        else:
            terms, taxonomy = hold_out(taxonomy)
        scores = score(terms, taxonomy, settings) | {"seconds": time.perf_counter() - start}
        rounded = {measure: round(float(value), 3) for measure, value in scores.items()}
        print(json.dumps({"set": name, "terms": len(terms), **rounded}), flush=True)


if __name__ == "__main__":
    main()
