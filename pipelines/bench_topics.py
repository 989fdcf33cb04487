"""Every topic model on Ohsumed with MeSH, beside tomotopy: python -m pipelines.bench_topics DATA

With --tags SPLIT it measures instead what `giant tag --topics` adds on a MEDLINE split.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_softmax

from giant.cli.output import print_scores, print_table
from giant.tagging.documents import read_documents, read_tagged
from giant.tagging.scoring import right_ids, score_tags
from giant.tagging.tagger import Tagger
from giant.tagging.vocabulary import load_vocabulary
from giant.topics.agreement import TopicAgreement
from giant.topics.checks import MODELS
from giant.topics.coherence import likeliest, npmi
from giant.topics.corpus import Corpus, choose_words, find_words, read_tokens
from giant.topics.describing import terms_needed
from giant.topics.finding import SWEEPS, find_topics
from giant.topics.model import TopicModel
from giant.topics.result import MIXTURES, SUMMARY

TOPICS = 30
PEERS = {"tomotopy-1": 1, "tomotopy-2": 2}  # threads


@dataclass(frozen=True)
class Run:
    emission: np.ndarray  # the corpus's words x topics
    mixtures: np.ndarray
    terms: float
    entities: float  # that a topic needs for nine tenths of its mentions
    sampling: float
    seconds: float


def accuracy(mixtures: np.ndarray, labels: np.ndarray, train: np.ndarray) -> float:
    """Of a multinomial logistic regression on the mixtures' square roots."""
    features = np.column_stack([np.sqrt(mixtures), np.ones(len(mixtures))])
    seen, right = features[train], np.eye(labels.max() + 1)[labels[train]]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(seen @ flat.reshape(seen.shape[1], -1), axis=1)
        return 0.05 * flat @ flat - (logs * right).sum(), 0.1 * flat + (
            seen.T @ (np.exp(logs) - right)
        ).ravel()

    weights = minimize(loss, np.zeros(seen.shape[1] * right.shape[1]), jac=True, method="L-BFGS-B").x
    return float(((features @ weights.reshape(seen.shape[1], -1)).argmax(1) == labels)[~train].mean())


def _timed(*command: object) -> float:
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.perf_counter() - started


def _ours(data: Path, scratch: Path, kind: str, seed: int) -> Run:
    ontology = ["--ontology", data / "tagging" / "mesh.csv.gz"] * (kind != "lda")
    out, options = scratch / kind, ["--model", kind, "--topics", TOPICS, "--seed", seed, *ontology]
    documents = data / "topics" / "ohsumed.jsonl.gz"
    seconds = _timed(sys.executable, "-m", "giant", "topics", documents, "--out", out, *options)
    model, summary = TopicModel.load(out), json.loads((out / SUMMARY).read_text())
    mentions = model.counts[len(model.words) :]
    return Run(
        emission=model.emission[: len(model.words)],
        mixtures=np.array(pd.read_json(out / MIXTURES, lines=True)["mixture"].tolist()),
        terms=np.mean([topic["terms"] for topic in model.topics]),
        entities=terms_needed(mentions).mean() if len(mentions) else np.nan,
        sampling=summary["sampling_seconds"],
        seconds=seconds,
    )


def _peer(python: Path, corpus: Corpus, scratch: Path, threads: int, seed: int) -> Run:
    """It gets our words ready-made, so its time holds no reading of text and no report."""
    file, out = scratch / "words.txt", scratch / "peer.npz"
    documents = np.split(np.array(corpus.words, object)[corpus.items], corpus.bounds[2:-1:2])
    file.write_text("".join(" ".join(words) + "\n" for words in documents), "utf-8")
    job = Path(__file__).parent / "peers" / "tomotopy_job.py"
    seconds = _timed(python, job, file, out, TOPICS, SWEEPS, seed, threads)
    found = np.load(out)
    emission = found["emission"][pd.Index(found["words"]).get_indexer(corpus.words)]
    return Run(emission, found["mixtures"], terms_needed(emission).mean(), np.nan, found["seconds"], seconds)


def _corpus(file: Path, words: list[str] | None = None) -> Corpus:
    documents = pd.concat(read_documents(file))
    tokens = read_tokens(documents)
    words = words or choose_words(tokens)
    return Corpus.of(len(documents), words, find_words(tokens, words))


def compare(data: Path, scratch: Path, names: list[str], seeds: int, python: Path) -> list[dict[str, str]]:
    """Scores are means over the seeds, and times medians. Topics are fitted on all texts, unlabelled."""
    file = data / "topics" / "ohsumed.jsonl.gz"
    answers, corpus = pd.read_json(file, lines=True), _corpus(file)
    labels, train = pd.factorize(answers["label"])[0], (answers["split"] == "train").to_numpy()
    elsewhere = _corpus(data / "tagging" / "medline_train.jsonl.gz", corpus.words)
    runs: dict[str, list[Run]] = {name: [] for name in names}
    for seed in range(seeds):
        for name in names:
            peer = name in PEERS
            run = (
                _peer(python, corpus, scratch, PEERS[name], seed)
                if peer
                else _ours(data, scratch, name, seed)
            )
            runs[name].append(run)

    def coherence(reference: Corpus) -> Callable[[Run], float]:
        return lambda run: float(np.mean([npmi(reference.counts, top) for top in likeliest(run.emission)]))

    qualities = {
        "NPMI": coherence(corpus),
        "NPMI elsewhere": coherence(elsewhere),
        "Accuracy": lambda run: accuracy(run.mixtures, labels, train),
    }
    return [
        {"Model": name}
        | {column: _spread([score(run) for run in some]) for column, score in qualities.items()}
        | {
            column.title(): f"{np.median([getattr(run, column) for run in some]):.1f}".replace("nan", "-")
            for column in ("terms", "entities", "sampling", "seconds")
        }
        for name, some in runs.items()
    ]


def _spread(scores: list[float]) -> str:
    return f"{np.mean(scores):.3f} ({min(scores):.3f} to {max(scores):.3f})"


def tag_gain(data: Path, split: str) -> dict[str, dict[str, float | None]]:
    """The bundled tagger, without topics and with a model of medline_train's texts."""
    vocabulary = load_vocabulary(data / "tagging" / "mesh.csv.gz")
    model = find_topics(data / "tagging" / "medline_train.jsonl.gz", ontology=vocabulary).model
    documents = read_tagged([data / "tagging" / f"medline_{split}.jsonl.gz"], vocabulary)
    right = right_ids(documents, vocabulary)
    return {
        name: score_tags(Tagger.load(vocabulary, agreement=agreement).tag(documents), right)
        for name, agreement in (("without topics", None), ("with topics", TopicAgreement(model, vocabulary)))
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--models", nargs="+", choices=[*PEERS, *MODELS], default=[*PEERS, *MODELS])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--peer", type=Path, default=Path(".venv-peers-topics/bin/python"))
    parser.add_argument("--tags", metavar="SPLIT", choices=["dev", "test"])
    options = parser.parse_args()
    if options.tags:
        print_scores(tag_gain(options.data, options.tags))
        return
    with tempfile.TemporaryDirectory() as scratch:
        rows = compare(options.data, Path(scratch), options.models, options.seeds, options.peer)
    print_table(list(rows[0]), (list(row.values()) for row in rows))


if __name__ == "__main__":
    main()
