"""Train the placer's bundled starting weights on public hierarchies: python -m pipelines.train_placer DATA

None of them is a taxonomy that the placer is scored on.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from giant.cache import user_cache
from giant.learning.weights import save_weights
from giant.ontology.formats import read_taxonomy
from giant.ontology.model import Taxonomy
from giant.taxonomy.placement.lessons import Lessons, make_lessons
from giant.taxonomy.placement.network import train
from giant.taxonomy.placement.placer import PRIOR, Outline
from giant.taxonomy.placement.seed import one_blas_thread
from giant.taxonomy.placement.settings import PlacementSettings

FILES = ("formats/physh_2025.ttl", "formats/pato.obo", "formats/iab-content-3.1.tsv")
SMALL = range(30, 500)  # nodes in a branch that stands for a small taxonomy
LEXICAL_LESSONS = 200
EPOCHS, RATE = 4, 4e-3


def branches(taxonomy: Taxonomy, outline: Outline) -> Iterator[Taxonomy]:
    """The largest branches of a small size, each as a taxonomy of its own."""
    tree = outline.tree
    sizes = np.append(tree.below.getnnz(axis=1), len(tree) + SMALL.stop)
    for root in np.flatnonzero(np.isin(sizes[:-1], SMALL) & (sizes[tree.parent] >= SMALL.stop)):
        nodes = outline.nodes.iloc[tree.below[root].indices]
        yield Taxonomy(nodes, taxonomy.parents)


def lessons_of(taxonomy: Taxonomy, cache: Path) -> Iterator[Lessons | None]:
    """The taxonomy whole, in branches, with definitions on the terms alone, and with no encoder."""
    settings = PlacementSettings()
    whole = Outline(taxonomy, settings, cache)
    yield make_lessons(whole.seed)
    for branch in list(branches(taxonomy, whole))[:10]:
        yield make_lessons(Outline(branch, settings, cache).seed)
    if taxonomy.nodes["definition"].astype(bool).mean() > 0.5:
        undefined = replace(taxonomy, nodes=taxonomy.nodes.assign(definition=""))
        yield make_lessons(Outline(undefined, settings, cache).seed, whole.wordings)
    if lexical := make_lessons(Outline(taxonomy, PlacementSettings(encoder="lexical"), cache).seed):
        yield lexical.select(np.random.default_rng(0).permutation(len(lexical.answers))[:LEXICAL_LESSONS])


@one_blas_thread
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"the folder that holds {', '.join(FILES)}")
    parser.add_argument("--out", type=Path, default=PRIOR)
    arguments = parser.parse_args()
    taxonomies = [read_taxonomy(arguments.data / file) for file in FILES]
    lessons = [part for taxonomy in taxonomies for part in lessons_of(taxonomy, user_cache()) if part]
    count = sum(len(part.answers) for part in lessons)
    weights = train(lessons, None, epochs=EPOCHS, rate=RATE)
    save_weights(arguments.out, weights, {"model": "placer", "trained_on": FILES, "lessons": count})
    print(f"Trained on {count:,} lessons from {len(lessons)} hierarchies.")


if __name__ == "__main__":
    main()
