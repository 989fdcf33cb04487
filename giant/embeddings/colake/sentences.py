"""The user's documents, and the nodes' own names, as word pieces with mentions of nodes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from tokenizers import Tokenizer

from giant.embeddings.graph import Graph
from giant.errors import InputError
from giant.tables import name_of, read_batches
from giant.text.linker import Linker
from giant.text.normalize import normalize
from giant.text.words import tokenize

_END = re.compile(r"(?<=[。！？\n])|(?<=[^\W\d_]{2}[.!?])\s")
_CHARACTERS = 400  # more would not fit into the encoder
_NAMES = {
    "title": ["headline", "name", "标题"],
    "text": ["content", "body", "abstract", "description", "sentence", "正文", "内容", "摘要"],
}

Mention = tuple[int, int, int]  # a node, and where its name starts and ends


@dataclass(frozen=True)
class Sentence:
    pieces: list[int]
    mentions: list[Mention]  # counted in pieces


def cut(tokenizer: Tokenizer, texts: Sequence[str], mentions: Sequence[Sequence[Mention]]) -> list[Sentence]:
    """From mentions counted in characters. One that the encoder's length cuts off is dropped."""
    sentences = []
    for encoding, some in zip(tokenizer.encode_batch(list(texts)), mentions, strict=True):
        offsets, found = encoding.offsets, []
        for node, start, end in some:
            if inside := [place for place, (low, high) in enumerate(offsets) if low < end and high > start]:
                found.append((node, inside[0], inside[-1] + 1))
        sentences.append(Sentence(encoding.ids, found))
    return sentences


def own_sentences(graph: Graph, nodes: np.ndarray, tokenizer: Tokenizer) -> list[Sentence]:
    """Each node's name, which mentions it, and then its definition."""
    names = [graph.names[node][:_CHARACTERS] for node in nodes]
    definitions = [normalize(text[:_CHARACTERS]) for text in graph.nodes["definition"].iloc[nodes]]
    texts = [f"{name}: {text}" if text else name for name, text in zip(names, definitions, strict=True)]
    encodings = zip(nodes.tolist(), names, tokenizer.encode_batch(texts), strict=True)
    return [
        Sentence(each.ids, [(node, 1, 1 + sum(0 < high <= len(name) for _, high in each.offsets))])
        for node, name, each in encodings
    ]


def linked_sentences(
    documents: Path | pd.DataFrame, graph: Graph, tokenizer: Tokenizer, most: int, seed: int
) -> list[Sentence]:
    """A fair sample of the distinct sentences that mention a node, however long the file is."""
    linker = Linker([*graph.names, *graph.aliases["alias"]])
    owners = np.append(np.arange(len(graph)), graph.aliases["node"].to_numpy(np.int64))
    random = np.random.default_rng(seed)
    kept: list[tuple[float, tuple[str, list[Mention]]]] = []
    for rows in read_batches(documents, list(_NAMES), list(_NAMES), 2000, names=_NAMES):
        parts = (part for text in (rows["title"] + "\n" + rows["text"]).tolist() for part in _END.split(text))
        found = _link(list(dict.fromkeys(normalize(part[:_CHARACTERS]) for part in parts)), linker, owners)
        kept = sorted([*kept, *zip(random.random(len(found)), found.items(), strict=True)])[:most]
    if not kept:
        raise InputError(
            f"{name_of(documents)}: no sentence mentions a node by its label or an alias. Give documents "
            "on the graph's subject and in its language, or leave out --documents to train on the graph "
            "alone."
        )
    sample = dict(item for _, item in kept)
    return [each for each in cut(tokenizer, list(sample), list(sample.values())) if each.mentions]


def _link(texts: list[str], linker: Linker, owners: np.ndarray) -> dict[str, list[Mention]]:
    tokens = tokenize(texts)
    sizes = np.array([len(word) for word in tokens.vocabulary], int)[tokens.words]
    gaps = np.array([len(gap) for gap in tokens.separators], int)[tokens.gaps]
    ends = np.append(0, np.cumsum(gaps + sizes))
    text, name, start, end = linker.longest(tokens).to_numpy(np.int64).T
    origin = ends[tokens.offsets[text]]
    found: dict[str, list[Mention]] = {}
    rows = np.column_stack([text, owners[name], ends[start] + gaps[start] - origin, ends[end] - origin])
    for number, node, low, high in rows.tolist():
        found.setdefault(texts[number], []).append((node, low, high))
    return found
