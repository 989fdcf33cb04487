"""Labelling a log without a person: patterns and alignment find candidates, a discriminator judges them."""

import numpy as np
import pandas as pd

from giant.learning.arrays import hashes
from giant.learning.logistic import fit_logistic
from giant.phrases.arrays import mix
from giant.phrases.context import Context
from giant.phrases.corpus import Corpus
from giant.phrases.counts import ENDS_QUERY, IN_QUERY, SEARCHED, squeeze
from giant.phrases.interaction import Interaction, interaction_graphs
from giant.phrases.spans import find_spans
from giant.text.analysis import TAGS
from giant.text.stopwords import ASKING_WORDS, STOP_WORDS
from giant.text.words import join_words

SURE = 0.5
HEAD_QUERIES = 4  # a kind of thing ends several queries; a name ends only its own
_ASKS = ASKING_WORDS | {"吗", "么", "呢"}


def _span_table(graph: Interaction, span: np.ndarray, source: str) -> pd.DataFrame:
    node = graph.node[span]
    words = pd.DataFrame(
        {"words": graph.spelt[node], "tags": np.array(TAGS)[graph.found.tag[graph.first[node]]]}
    )
    table = words.groupby(graph.groups[graph.group[node]]).agg(tuple)
    return table.assign(source=source).rename_axis("group").reset_index()


def _candidates(corpus: Corpus, context: Context) -> pd.DataFrame:
    """group, words, tags, and the source: the query's core, its respelling, or a title's span."""
    graph = interaction_graphs(corpus, np.flatnonzero(corpus.tokens.lengths[corpus.leads]), context.speller)
    spans = find_spans(graph, context.patterns)
    listed = np.isin(graph.found.group, graph.found.group[spans.aligned & (spans.listed == 1)])
    chosen = {
        "core": spans.core,
        "respelt": spans.respelt,
        "aligned": spans.aligned & ~listed,
        "listed": spans.aligned & listed,  # the title itself has the span in a pattern
    }
    return pd.concat([_span_table(graph, span, source) for source, span in chosen.items()], ignore_index=True)


def _features(candidates: pd.DataFrame, purity: pd.Series, context: Context) -> np.ndarray:
    """How often a candidate was searched, what its words are, and how well its head predicts a category."""
    words, counts = candidates.words.tolist(), context.counts
    last = hashes(some[-1] for some in words)
    columns = [
        np.ones(len(words)),
        np.log1p(counts[mix(hashes(squeeze("".join(some)) for some in words), SEARCHED)]),
        counts[mix(last, ENDS_QUERY)] / (counts[mix(last, IN_QUERY)] + 1),
        [tags[-1] in ("NOUN", "PROPN") for tags in candidates.tags],
        [some[0] in STOP_WORDS for some in words],
        [some[-1] in STOP_WORDS for some in words],
        [not _ASKS.isdisjoint(some) for some in words],
        [min(map(context.speller.commonness, some)) / 4 for some in words],
        purity.reindex([some[-1] for some in words], fill_value=0),
    ]
    return np.column_stack(columns).astype(float)


def _purity(cores: pd.DataFrame, categories: pd.Series) -> pd.Series:
    """For each word of the queries, the share of its groups that are in its commonest category."""
    uses = cores.assign(category=categories.to_numpy()[cores.group]).explode("words")
    counts = uses[uses.category != ""].groupby(["words", "category"]).size().groupby("words")
    return counts.max() / (counts.sum() + 1)


def _judge(candidates: pd.DataFrame, categories: pd.Series, context: Context) -> np.ndarray:
    """The discriminator learns where the query and a title agree, against the same queries cut off."""
    cores = candidates[candidates.source == "core"]
    agreed = cores.merge(candidates.loc[candidates.source.isin(["aligned", "listed"]), ["group", "words"]])
    agreed = agreed[[_ASKS.isdisjoint(words) for words in agreed.words]]
    longer = cores[cores.words.map(len) > 1]
    cut_off = longer.assign(words=longer.words.str[:-1], tags=longer.tags.str[:-1])
    questions = cores[[not _ASKS.isdisjoint(words) for words in cores.words]]
    examples, purity = pd.concat([agreed, cut_off, questions]), _purity(cores, categories)
    features = _features(examples, purity, context)
    features[: len(agreed), 1] = np.log(
        np.expm1(features[: len(agreed), 1]).clip(min=1)
    )  # less its own search
    weights = fit_logistic(features, np.arange(len(examples)) < len(agreed), np.zeros(features.shape[1]))
    return 1 / (1 + np.exp(-_features(candidates, purity, context) @ weights))


def weak_labels(corpus: Corpus, categories: pd.Series, context: Context) -> pd.DataFrame:
    """kind, phrase and source of the groups that can be labelled. `categories` has one for each group."""
    candidates = _candidates(corpus, context)
    candidates["chance"] = _judge(candidates, categories, context)
    content = candidates.words.map(lambda words: len(set(words) - STOP_WORDS))
    is_core = candidates.source == "core"
    wanted = candidates.group.map(content[is_core].set_axis(candidates.group[is_core]))
    # A title's span stands in for the query only if it keeps the query's restrictions and adds none.
    fits = (content == wanted) | ~candidates.source.isin(["aligned", "listed"])
    preference = candidates.source.map({"core": 0, "aligned": 0.05, "respelt": 0.2, "listed": 0.5})
    ranked = candidates[fits].assign(merit=candidates.chance + preference).sort_values("merit", kind="stable")
    best = ranked.groupby("group").last()
    asks = ~best.words.map(_ASKS.isdisjoint).astype(bool) & (best.source != "listed")
    named = best.tags.map(lambda tags: set(tags) == {"PROPN"}).astype(bool) & (best.source != "listed")
    last = hashes(words[-1] for words in best.words)
    has_head = context.counts[mix(last, ENDS_QUERY)] >= HEAD_QUERIES
    concept = (best.source == "listed") | (has_head & (best.chance > SURE))
    kind = np.select([asks, concept, named], ["none", "concept", "entity"], "")
    labels = best.assign(kind=kind, phrase=best.words.map(join_words).where(kind != "none", ""))
    return labels.loc[kind != "", ["kind", "phrase", "source"]]
