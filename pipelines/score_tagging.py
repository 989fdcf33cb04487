"""The figures of docs/tagging.md: python -m pipelines.score_tagging DATA WORK [--model DIR] [--split dev]

--model is a tagger trained on medline_train. WORK keeps the ontologies that the held-out sets need.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from giant.cli.output import print_scores
from giant.learning.arrays import ranks
from giant.learning.weights import load_weights
from giant.tagging.documents import read_tagged
from giant.tagging.model import BUNDLED_TAGGER
from giant.tagging.names import Names, read
from giant.tagging.scoring import right_ids, score_tags
from giant.tagging.settings import TaggingSettings
from giant.tagging.tagger import Tagger
from pipelines.salience_gum import read_gum
from pipelines.tagged_set import TaggedSet
from pipelines.tagging_data import load_set

Scores = dict[str, float | None]
K1, B = 1.2, 0.75
EVERY_TAG = TaggingSettings(top=40, min_score=0)


def _share(hits: Any) -> float:
    return round(float(np.mean(hits)), 3)


def score_set(tagged: TaggedSet, split: str, tagger: Tagger) -> Scores:
    documents = read_tagged([tagged.split(split)], tagged.vocabulary)
    return score_tags(tagger.tag(documents), right_ids(documents, tagged.vocabulary))


def bm25(names: Names, titles: list[str]) -> np.ndarray:
    """Titles by nodes, over the labels, with the tagger's own stems and Chinese character pairs."""
    counts = names.count(names.tokens, with_parts=True)[: len(names.vocabulary)].tocoo()
    lengths, holders = np.bincount(counts.row, counts.data), counts.getnnz(axis=0)
    rarity = np.log(1 + (counts.shape[0] - holders + 0.5) / (holders + 0.5))
    damping = K1 * (1 - B + B * lengths[counts.row] / lengths.mean())
    counts.data = rarity[counts.col] * counts.data * (K1 + 1) / (counts.data + damping)
    return (names.count(read(titles), with_parts=True).minimum(1) @ counts.T.astype(np.float32)).toarray()


def score_titles(tagged: TaggedSet, split: str) -> dict[str, Scores]:
    """How often the node of a query that clicked the title is first, or among five. All nodes compete."""
    documents, tagger = tagged.split(split), Tagger.load(tagged.vocabulary, settings=EVERY_TAG)
    found: dict[str, Any] = {
        "GIANT": [[tag["id"] for tag in line["tags"]] for line in tagger.tag(documents)],
        "BM25": tagged.vocabulary.ids[
            np.argsort(-bm25(tagger.linker.names, documents["title"].tolist()))[:, :5]
        ],
    }
    return {
        system: {"documents": len(documents)}
        | {
            f"hit_at_{n}": _share(
                [bool({*a[:n]} & {*b}) for a, b in zip(ids, documents["tags"], strict=True)]
            )
            for n in (1, 5)
        }
        for system, ids in found.items()
    }


def score_news(tagged: TaggedSet, split: str) -> dict[str, Scores]:
    """Whether the first event is the article's own (where the build has that), or at least of its story."""
    documents, vocabulary = tagged.split(split), tagged.vocabulary
    tagger = Tagger.load(vocabulary, settings=EVERY_TAG)
    names, told = (
        tagger.linker.names,
        vocabulary.titles[vocabulary.kinds[vocabulary.titles["node"]] == "event"],
    )

    def nearest(texts: pd.Series) -> np.ndarray:
        ours, theirs = (
            names.weigh(names.count(read(t.tolist()), with_parts=True)) for t in (texts, told["text"])
        )
        return vocabulary.ids[told["node"].to_numpy()[(ours @ theirs.T).toarray().argmax(axis=1)]]

    lines = tagger.tag(documents)
    found: dict[str, Any] = {
        "GIANT": [next((tag["id"] for tag in line["tags"] if tag["kind"] == "event"), "") for line in lines],
        "title nearest to the title": nearest(documents["title"]),
        "title nearest to the article": nearest(documents["title"] + " " + documents["text"]),
    }
    known = documents["events"].map(len).to_numpy() > 0
    scores: dict[str, Scores] = {}
    for system, ids in found.items():
        event, story = (
            np.array([id in right for id, right in zip(ids, documents[column], strict=True)])
            for column in ("events", "story_events")
        )
        scores[system] = {
            "articles": len(ids),
            "event_built": int(known.sum()),
            "own_event": _share(event[known]),
        }
        scores[system] |= {"own_event_or_story": _share(event | story)}
    return scores


def score_salience(data: Path, split: str) -> dict[str, Scores]:
    gum = read_gum(data, ("test", "test2") if split == "test" else (split,))
    weights = load_weights(BUNDLED_TAGGER, "tagger")[0]["salience"]
    systems = {"KESM": gum.entities.features @ weights, "frequency": gum.counts}
    firsts = {name: gum.salient[ranks(gum.entities.text, scores) == 0] for name, scores in systems.items()}
    return {name: {"documents": len(hits), "precision_at_1": _share(hits)} for name, hits in firsts.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    options = parser.parse_args()
    data, work, split = options.data, options.work, options.split
    medline, scores = load_set("medline", data, work, split), {}
    for model in dict.fromkeys([None, options.model]):
        tagger = Tagger.load(medline.vocabulary, model)
        for part in [split, "other_domains"] if split == "test" else [split]:
            scores[f"medline {part}, {'trained' if model else 'no training'}"] = score_set(
                medline, part, tagger
            )
    print_scores(scores)
    for name in ("en_shop", "zh_concepts"):
        titles = score_titles(load_set(name, data, work, split), split)
        print_scores({f"{name}, {system}": found for system, found in titles.items()})
    print_scores(score_news(load_set("news", data, work, split), split))
    print_scores(score_salience(data, split))


if __name__ == "__main__":
    main()
