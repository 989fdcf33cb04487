"""Fit the bundled tagger: python -m pipelines.train_tagger DATA WORK

It learns no vocabulary's nodes or words: only how far to trust each measure, on sets that differ in
language, vocabulary and length. WORK keeps the ontologies that some of the sets need.
"""

import argparse
import re
from pathlib import Path

import numpy as np
import pandas as pd

from giant.tagging.documents import read_tagged
from giant.tagging.finder import Finder
from giant.tagging.fitting import Lesson, fit_rankers
from giant.tagging.model import BUNDLED_TAGGER, Model, save_model
from giant.tagging.salience import FEATURES, contrasts, fit_salience
from giant.tagging.settings import SOURCES
from giant.tagging.training import lessons_of, salience_contrasts
from pipelines.salience_gum import read_gum
from pipelines.tagged_set import TaggedSet
from pipelines.tagging_data import SETS, load_set

DOCUMENTS = {"medline": 4000, "coarse_medline": 600, "shop_with_categories": 1500}  # others: 2,500
CONTRASTS = 30_000  # of each set
STRENGTH = 1000  # neighbouring kernels are alike, and unchecked they cancel each other


def train_salience(data: Path, sets: dict[str, TaggedSet]) -> np.ndarray:
    gum = read_gum(data, ("train",))
    parts = [contrasts(gum.entities, gum.in_title)] + [
        salience_contrasts(sets[name].split("train", 1000), sets[name].linker)
        for name in ("medline", "wikinews", "news")
        if name in sets
    ]
    return fit_salience(
        np.vstack([part[:: 1 + len(part) // CONTRASTS] for part in parts]), np.zeros(FEATURES), STRENGTH
    )


def _with_strays(documents: pd.DataFrame, strays: pd.DataFrame) -> pd.DataFrame:
    """Adds documents that deserve no tag. Bare titles are also set in unrelated prose, like articles."""
    random = np.random.default_rng(0)
    added: list[tuple[str, str, list[int]]] = []
    sentences = [part for text in strays["text"] for part in re.split(r"\n|(?<=。)", text)[:5] if part]
    prose = np.array([*sentences, *strays["title"]], object)

    def article(*told: str) -> str:
        return "\n".join(random.permutation([*random.choice(prose, random.integers(1, 6)), *told]))

    for number, stray in enumerate(
        strays.sample(min(len(strays), len(documents) // 3), random_state=0).itertuples()
    ):
        added.append((stray.title, (stray.text or article()) if number % 2 else "", []))
    for number, bare in enumerate(documents[documents["text"] == ""][::3].itertuples()):
        title = bare.title if number % 2 else random.choice(strays["title"].to_numpy(object))
        added.append((title, article(*[bare.title] * int(random.integers(1 - number % 2, 3))), bare.nodes))
    return pd.concat([documents, pd.DataFrame(added, columns=["title", "text", "nodes"])])


def make_lessons(tagged: TaggedSet, salience: np.ndarray, most: int) -> list[Lesson]:
    documents = read_tagged([tagged.split("train", most)], tagged.vocabulary)
    documents = documents[documents["nodes"].map(len) > 0]
    if len(tagged.strays):
        documents = _with_strays(documents, tagged.strays)
    return list(lessons_of(documents, Finder(tagged.linker, SOURCES, salience, None), tagged.judged))


def fit_model(sets: dict[str, TaggedSet], salience: np.ndarray) -> Model:
    lessons = [
        each for name in sets for each in make_lessons(sets[name], salience, DOCUMENTS.get(name, 2500))
    ]
    return Model(salience, fit_rankers(lessons))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--without", nargs="+", default=[], choices=SETS, help="Sets to leave out.")
    parser.add_argument("--out", type=Path, default=BUNDLED_TAGGER)
    options = parser.parse_args()
    wanted = [name for name in SETS if name not in options.without]
    sets = {name: load_set(name, options.data, options.work, "train") for name in wanted}
    save_model(fit_model(sets, train_salience(options.data, sets)), options.out)


if __name__ == "__main__":
    main()
