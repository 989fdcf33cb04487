"""What a run of any topic model gives, and the folder that holds it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from giant.files import check_usable, replacing
from giant.topics.model import Json, TopicModel
from giant.topics.report import render

SUMMARY, TOPICS, MIXTURES, REPORT = "topic-model.json", "topics.jsonl", "mixtures.jsonl", "report.html"


def check_folder(folder: Path) -> None:
    check_usable(folder, SUMMARY, "a topic model")


@dataclass(frozen=True)
class Topics:
    model: TopicModel
    ids: list[str]
    lengths: np.ndarray  # how many words of the vocabulary each document has
    mixtures: np.ndarray  # documents x topics; NaN for a document with no word of the vocabulary
    summary: Json

    @property
    def topics(self) -> list[Json]:
        """{topic, name, share, coherence, terms, words, entities, concepts, documents} for each."""
        return self.model.topics

    def save(self, folder: Path | str) -> None:
        check_folder(folder := Path(folder))
        _write(folder / SUMMARY, [json.dumps(self.summary, indent=2)])  # first: it marks the folder as ours
        self.model.save(folder)
        for file, lines in (
            (TOPICS, self.topics),
            (MIXTURES, self.model.lines(self.ids, self.lengths, self.mixtures)),
        ):
            _write(folder / file, (json.dumps(line, ensure_ascii=False) for line in lines))
        _write(folder / REPORT, [render(self.topics, self.summary)])


def _write(path: Path, lines: Iterable[str]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(line + "\n" for line in lines)
