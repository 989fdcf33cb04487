"""Refusing what would give a meaningless model."""

import numpy as np
import pandas as pd

from giant.errors import InputError
from giant.progress import log
from giant.topics.corpus import Corpus
from giant.topics.knowledge import Knowledge

MODELS = ("lda", "kge-link", "kge-corr", "concept", "graph-sparse", "taxonomy-walk")
MOST_TOPICS, MOST_BY_DEFAULT = 1000, 30
FEWEST_DOCUMENTS, DOCUMENTS_A_TOPIC = 10, 2
MOST_CELLS = 300_000_000  # documents x topics; each takes about 20 bytes


def check_options(
    kind: str, ontology: bool, vectors: bool, topics: int | None, sweeps: int, seed: int
) -> None:
    if kind not in MODELS:
        raise InputError(f"There is no topic model {kind!r}. Use one of: {', '.join(MODELS)}.")
    if kind != "lda" and not ontology:
        raise InputError(f"The {kind} model needs an ontology. Give --ontology, or use --model lda.")
    if vectors and not kind.startswith("kge"):
        raise InputError(f"The {kind} model uses no vectors. Use --model kge-link or kge-corr with them.")
    if topics is not None and not 2 <= topics <= MOST_TOPICS:
        raise InputError(f"{topics:,} topics were asked for. Ask for 2 to {MOST_TOPICS:,}.")
    if sweeps < 10 or seed < 0:
        raise InputError("A topic model needs at least 10 sweeps, and a seed that is not negative.")


def topic_count(documents: pd.DataFrame, asked: int | None, source: str) -> int:
    """As asked, or else half the square root of the number of documents."""
    texts = documents["title"] + documents["text"]
    distinct = texts[texts != ""].nunique()
    topics = asked or int(np.clip(round(distinct**0.5 / 2), 2, MOST_BY_DEFAULT))
    _check_enough(distinct, topics, f"{source} has too few documents: {distinct:,} with a text of their own")
    if len(documents) * topics > MOST_CELLS:
        raise InputError(
            f"{source} has {len(documents):,} documents; for {topics:,} topics the limit is "
            f"{MOST_CELLS // topics:,}. Fit the model on a sample, and give it the rest with --apply."
        )
    return topics


def _check_enough(documents: int, topics: int, problem: str) -> None:
    if documents < (needed := max(FEWEST_DOCUMENTS, DOCUMENTS_A_TOPIC * topics)):
        fewer = f", or ask for {documents // DOCUMENTS_A_TOPIC:,} topics or fewer"
        remedy = "Give more documents" + fewer * (documents >= FEWEST_DOCUMENTS)
        raise InputError(f"{problem}, and {topics:,} topics need at least {needed:,}. {remedy}.")


def check_corpus(corpus: Corpus, topics: int, source: str) -> None:
    if len(corpus.words) < 2 * topics:
        state = (
            f"has only {len(corpus.words):,} words, too few for {topics:,} topics"
            if corpus.words
            else "is empty"
        )
        raise InputError(
            f"{source}: the vocabulary {state}. Stop words, numbers, single characters and words in very few "
            "or most documents are left out. Check that the text is in the column `text` or `title`."
        )
    worded = int((corpus.lengths > 0).sum())
    _check_enough(worded, topics, f"{source} has too few documents: {worded:,} share a word with another")
    if lacking := len(corpus) - worded:
        log.warning("%s of %s documents have no word of the vocabulary.", f"{lacking:,}", f"{len(corpus):,}")


def check_links(knowledge: Knowledge, corpus: Corpus, source: str) -> None:
    linked = int((corpus.lengths[np.unique(knowledge.mentions[0])] > 0).sum())
    if not linked:
        raise InputError(
            f"{source}: no linked entity. No label or alias of the ontology occurs in several documents "
            "without occurring in most. Check that both have one language and subject, or use --model lda "
            "without --ontology."
        )
    if linked < len(corpus) / 10:
        counts = f"{linked:,}", f"{len(corpus):,}"
        log.warning("Only %s of %s documents mention the ontology, so it has little say.", *counts)
