"""What each source of candidates adds, on the dev splits: python -m pipelines.score_tag_sources DATA WORK

Each row switches one source off, as the setting `sources` does. With --model, a tagger trained on
medline_train, the rows are the sources that need examples.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from giant.cli.output import print_scores
from giant.tagging.documents import read_tagged
from giant.tagging.model import Model, load_model
from giant.tagging.scoring import score_tags
from giant.tagging.settings import FROM_EXAMPLES, SOURCES, TaggingSettings
from giant.tagging.tagger import Tagger
from pipelines.tagged_set import TaggedSet
from pipelines.tagging_data import SETS, load_set

MANY_TAGS = ("medline", "coarse_medline", "wikinews", "round_ups")  # these get F1@5, and the others P@1
TRAINING_ONLY = ("headlines", "shop_with_categories")
DOCUMENTS = 1000


def score(name: str, tagged: TaggedSet, model: Model, sources: Sequence[str]) -> float:
    """Only the nodes that the set passes judgement on compete."""
    documents = read_tagged([tagged.split("dev", DOCUMENTS)], tagged.vocabulary)
    documents = documents[documents["nodes"].map(len) > 0]
    settings = TaggingSettings.model_validate({"top": 15, "min_score": 0, "sources": sources})
    judged = set(tagged.vocabulary.ids[slice(None) if tagged.judged is None else tagged.judged])
    lines = Tagger(tagged.linker, model, settings).tag(documents)
    lines = [{"tags": [tag for tag in line["tags"] if tag["id"] in judged]} for line in lines]
    return (
        score_tags(lines, documents["tags"].tolist())["f1_at_5" if name in MANY_TAGS else "precision_at_1"]
        or 0
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--only", nargs="+", help='Sources, "nothing", or several joined by +.')
    options = parser.parse_args()
    names = ["medline"] if options.model else [name for name in SETS if name not in TRAINING_ONLY]
    sets = {name: load_set(name, options.data, options.work, "dev") for name in names}
    model = load_model(options.model, sets["medline"].linker.names)
    studied = [source for source in SOURCES if (source in FROM_EXAMPLES) == bool(options.model)]
    rows: dict[str, dict[str, float | None]] = {}
    for left_out in options.only or ["nothing", *studied]:
        sources = [source for source in SOURCES if source not in left_out.split("+")]
        scores = {name: score(name, tagged, model, sources) for name, tagged in sets.items()}
        rows[f"without {left_out}"] = {**scores, "mean": round(float(np.mean([*scores.values()])), 3)}
    print_scores(rows)


if __name__ == "__main__":
    main()
