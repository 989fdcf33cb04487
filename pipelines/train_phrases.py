"""Train the bundled phrase model: python -m pipelines.train_phrases DATA [--out FOLDER]"""

import argparse
import logging
from pathlib import Path

from giant.learning.weights import BUNDLED
from giant.text.analyzers import load_analyzer
from pipelines.phrase_data import labelled_groups, teacher_for


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, default=BUNDLED / "phrases")
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    labels = labelled_groups(options.data)
    print(labels.source.value_counts().to_string())
    teacher_for(options.data, load_analyzer()).train(labels).save(options.out)


if __name__ == "__main__":
    main()
