"""Documents in, topics out."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from giant.progress import log
from giant.tables import name_of
from giant.tagging.documents import Documents, read_documents
from giant.tagging.names import Names
from giant.tagging.vocabulary import Source, load_vocabulary
from giant.topics import checks, describing
from giant.topics.chain import Emitter, Estimate, Story, fit
from giant.topics.coherence import likeliest
from giant.topics.concept_topics import choose_concepts, concept_story
from giant.topics.corpus import Corpus, choose_words, find_words, read_tokens
from giant.topics.graph_sparse import SparseConcepts
from giant.topics.kge import Directions
from giant.topics.knowledge import Knowledge, link
from giant.topics.model import Json, TopicModel
from giant.topics.naming import name_topics
from giant.topics.result import Topics, check_folder
from giant.topics.taxonomy_walk import Walks

SWEEPS = 500


def find_topics(
    documents: Documents,
    out: Path | str | None = None,
    *,
    ontology: "Source | None" = None,
    model: str | None = None,
    topics: int | None = None,
    sweeps: int = SWEEPS,
    seed: int = 0,
    vectors: Path | str | None = None,
    ignore: Sequence[str] = (),
) -> Topics:
    """Fit a topic model, and save it with its report in `out`, if that is given."""
    kind = model or ("lda" if ontology is None else "concept")
    checks.check_options(kind, ontology is not None, vectors is not None, topics, sweeps, seed)
    if out is not None:
        check_folder(Path(out))
    source = name_of(documents)
    table = pd.concat([pd.DataFrame(columns=["id", "title", "text"], dtype=str), *read_documents(documents)])
    size = checks.topic_count(table, topics, source)
    tokens = read_tokens(table)
    words = choose_words(tokens, ignore)
    used = find_words(tokens, words)
    corpus = Corpus.of(len(table), words, used)
    checks.check_corpus(corpus, size, source)
    knowledge = None
    if ontology is not None:
        knowledge = link(tokens, Names(load_vocabulary(ontology)), keep_senses=kind == "taxonomy-walk")
        checks.check_links(knowledge, corpus, source)
    del tokens

    random, story, own = np.random.default_rng(seed), Story(size), np.empty(0, int)
    if knowledge and kind == "concept":
        own, allowed = choose_concepts(corpus, knowledge, size, size // 2, random)
        story = concept_story(size, allowed)
        if not len(own):
            log.warning(
                "No concept has words of its own in these documents, so every topic is free, as in LDA."
            )
    elif knowledge and kind != "lda":
        story = Story(size, _emitter(kind, knowledge, vectors, seed), following=kind == "kge-corr")
        corpus = Corpus.of(len(table), words, used, len(knowledge.entities), knowledge.mentions)
    started = time.perf_counter()
    estimate = fit(corpus, story, sweeps, random)
    seconds = time.perf_counter() - started

    fitted, mixtures = _assemble(kind, corpus, story, estimate, table, knowledge, own)
    if empty := sum(not topic["words"] for topic in fitted.topics):
        log.warning("%d of the %d topics stayed empty. Ask for fewer.", empty, size)
    summary = {"model": kind, "seed": seed, "sweeps": sweeps, "sampling_seconds": round(seconds, 2)}
    result = Topics(
        fitted, table["id"].tolist(), corpus.lengths, mixtures, summary | _sizes(corpus, knowledge, fitted)
    )
    if out is not None:
        result.save(out)
    return result


def _emitter(kind: str, knowledge: Knowledge, vectors: Path | str | None, seed: int) -> Emitter:
    if kind.startswith("kge"):
        return Directions(knowledge.vectors(None if vectors is None else Path(vectors), seed))
    return (SparseConcepts if kind == "graph-sparse" else Walks)(knowledge.hierarchy, knowledge.senses)


def _assemble(
    kind: str,
    corpus: Corpus,
    story: Story,
    estimate: Estimate,
    table: pd.DataFrame,
    knowledge: Knowledge | None,
    own: np.ndarray,
) -> tuple[TopicModel, np.ndarray]:
    """The model and the mixtures, largest topic first. `own` are the concepts that the first topics were."""
    words = len(corpus.words)
    order = np.argsort(-estimate.counts[:words].sum(0), kind="stable")
    alpha, emission, counts = estimate.alpha[order], estimate.emission[:, order], estimate.counts[:, order]
    mixtures = np.where(corpus.lengths[:, None] > 0, estimate.mixtures[:, order], np.nan)
    topics = describing.describe(corpus, counts[:words], mixtures, table)
    fitted = TopicModel(kind, topics, corpus.words, [], {}, alpha, emission, counts)
    if knowledge is None:
        return fitted, mixtures

    vocabulary, emitter = knowledge.names.vocabulary, story.emitter
    mentions = counts[words:] if emitter else describing.deal_mentions(knowledge, estimate.mixtures[:, order])
    if isinstance(emitter, SparseConcepts):
        visits = emitter.uses[:, order]
        needed = describing.terms_needed(visits)
        shown = [best[:count] for best, count in zip(likeliest(visits, needed.max()), needed, strict=True)]
        for topic, count in zip(topics, needed.tolist(), strict=True):
            topic["terms"] = count
    else:
        visits = emitter.visits[:, order] if isinstance(emitter, Walks) else knowledge.covers @ mentions
        shown = describing.unrelated_best(knowledge, visits, mentions.sum(0))
    for place, concept in zip(np.argsort(order), own, strict=False):
        shown[place] = np.append(concept, shown[place][shown[place] != concept])
        topics[place]["concept"] = vocabulary.ids[knowledge.concepts[concept]]
    describing.add_knowledge(topics, knowledge, mentions, visits, shown)
    name_topics(topics, knowledge, mentions, corpus.words)
    return replace(
        fitted,
        entities=vocabulary.ids[knowledge.entities].tolist(),
        spellings=knowledge.spellings if emitter else {},
        counts=np.vstack([counts[:words], mentions]),
    ), mixtures


def _sizes(corpus: Corpus, knowledge: Knowledge | None, model: TopicModel) -> Json:
    return {
        "documents": len(corpus),
        "documents_without_words": int((corpus.lengths == 0).sum()),
        "words": len(corpus.words),
        "tokens": int(corpus.lengths.sum()),
        "entities": len(model.entities),
        "mentions": len(knowledge.mentions[0]) if knowledge else 0,
        "topics": len(model.topics),
        "coherence": round(float(np.mean([topic["coherence"] for topic in model.topics])), 4),
    }
