"""Putting an ontology to work on documents: the jobs behind tag, label, train tagger and evaluate tagger."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from giant.cluster import connect
from giant.config import ConfigSource, load_config
from giant.errors import InputError
from giant.learning.weights import check_free
from giant.progress import log
from giant.tables import Table, listed, name_of
from giant.tagging.documents import Documents, read_documents, read_tagged
from giant.tagging.labelling import Labeller, Method
from giant.tagging.linking import NodeLinker
from giant.tagging.model import load_model, save_model
from giant.tagging.scoring import right_ids, score_tags
from giant.tagging.tagger import Agreement, Tagger
from giant.tagging.vocabulary import Source, Vocabulary, load_vocabulary

LEAST_TAGGED = 20
REPORTED = 20_000  # documents between two lines of progress


def stream_tags(
    documents: Documents,
    ontology: Source,
    *,
    model: Path | str | None = None,
    topics: Path | str | None = None,
    top: int | None = None,
    min_score: float | None = None,
    scheduler: str | None = None,
    config: ConfigSource = None,
) -> Iterator[dict[str, Any]]:
    """As `tag`, a document at a time, in bounded memory."""
    config = load_config(config)
    settings = config.tagging.changed(top=top, min_score=min_score)
    with connect(scheduler) as workers:
        vocabulary = load_vocabulary(ontology, config.taxonomy.language)
        tagger = Tagger.load(vocabulary, model, settings, _agreement(topics, vocabulary))
        done = 0
        for lines in workers.map(Tagger.tag, tagger, read_documents(documents)):
            yield from lines
            if done // REPORTED < (done := done + len(lines)) // REPORTED:
                log.info("Tagged %s documents", f"{done:,}")


def _agreement(topics: Path | str | None, vocabulary: Vocabulary) -> Agreement | None:
    if topics is None:
        return None
    from giant.topics.agreement import TopicAgreement

    return TopicAgreement(topics, vocabulary)


def tag(documents: Documents, ontology: Source, **options: Any) -> list[dict[str, Any]]:
    """{id, tags: [{id, label, kind, score, why}]} for each document, in order; tags best first.

    `documents` is a file, a DataFrame, or a list of texts or of {id, title, text}. `ontology` is a built
    ontology's folder or a taxonomy file. The options are those of `stream_tags`.
    """
    return list(stream_tags(documents, ontology, **options))


def label(
    words: Sequence[str], ontology: Source, *, method: Method = "mdl", top: int = 3
) -> list[dict[str, Any]]:
    """The few concepts that cover the words: {id, label, kind, score, words}, best first."""
    return Labeller(ontology).label([words], method, top)[0]


def _scores(tagger: Tagger, tagged: pd.DataFrame) -> dict[str, float | None]:
    return score_tags(tagger.tag(tagged), right_ids(tagged, tagger.vocabulary))


def evaluate_tagger(
    data: Documents, ontology: Source, *, model: Path | str | None = None, config: ConfigSource = None
) -> dict[str, float | None]:
    """F1 at 5 and other scores, on documents with `tags`."""
    config = load_config(config)
    vocabulary = load_vocabulary(ontology, config.taxonomy.language)
    documents = read_tagged([data], vocabulary)
    if (tagged := documents[documents["tags"].map(len) > 0]).empty:
        raise InputError(f"{name_of(data)} has no tags to score against. Give each document a column tags.")
    return _scores(Tagger.load(vocabulary, model, config.tagging), tagged)


def train_tagger(
    data: Table | Sequence[Documents], ontology: Source, out: Path | str, *, config: ConfigSource = None
) -> dict[str, Any]:
    """Learn from documents, with or without `tags`; save the model, and report what it gained."""
    config = load_config(config)
    check_free(Path(out), "tagger")
    linker = NodeLinker(load_vocabulary(ontology, config.taxonomy.language))
    # A repeat would teach the ranker that a document's nearest example always has its tags.
    documents = read_tagged(listed(data), linker.names.vocabulary).drop_duplicates(["title", "text"])
    tagged = documents[documents["nodes"].map(len) > 0]
    if 0 < len(tagged) < LEAST_TAGGED:
        raise InputError(
            f"Only {len(tagged)} distinct documents have tags, and training needs {LEAST_TAGGED}. "
            "Tag more, or use `giant tag` without a model."
        )
    from giant.tagging.training import learn_tagger

    start = load_model(None, linker.names)
    model, trial, held = learn_tagger(documents, linker, start, config.tagging.sources)
    save_model(model, Path(out), linker.names)
    before, after = (
        _scores(Tagger(linker, m, config.tagging), held) if len(held) else None for m in (start, trial)
    )
    counts = {"documents": len(documents), "tagged": len(tagged), "held_out": len(held)}
    return {"model": str(out)} | counts | {"before": before, "after": after}
