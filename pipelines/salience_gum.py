"""GUM's documents as the salience model reads them. Entities and their mentions are the corpus's own."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from giant.tagging.meanings import text_vectors, word_vectors
from giant.tagging.names import read
from giant.tagging.salience import Entities, describe_entities
from giant.text.stopwords import FUNCTION_WORDS
from giant.text.words import Tokens

SALIENT = 3  # of the five summaries of a document, so many mention the entity


@dataclass(frozen=True)
class Gum:
    entities: Entities
    counts: np.ndarray
    in_title: np.ndarray  # the distant label
    salient: np.ndarray  # the answer


def read_gum(data: Path, splits: tuple[str, ...]) -> Gum:
    documents = pd.read_json(data / "tagging" / "salience_gum.jsonl.gz", lines=True, dtype=False)
    documents = documents[documents["split"].isin(splits)]
    offsets = np.append(0, documents["tokens"].map(len).cumsum())
    words, vocabulary = pd.factorize(
        np.array([word.lower() for text in documents["tokens"] for word in text], object)
    )
    tokens = Tokens(vocabulary.tolist(), words, [" "], np.zeros_like(words), offsets)
    names: list[str] = []
    mentions, in_title, salient = [], [], []
    for text, document in enumerate(documents.to_dict("records")):
        title = set(read([document["title"]]).vocabulary)
        for entity in document["entities"]:
            spans = [[word.lower() for word in document["tokens"][a:b]] for a, b in entity["mentions"]]
            mentions += [(text, len(names), offsets[text] + start) for start, _ in entity["mentions"]]
            names.append(" ".join(word for span in spans for word in span[:8]))
            content = [{word for word in span if word.isalnum()} - FUNCTION_WORDS for span in spans]
            in_title.append(any(span and span <= title for span in content))
            salient.append(entity["salience"] >= SALIENT)
    table, named = pd.DataFrame(mentions, columns=["text", "node", "start"]), read(names)
    entities = describe_entities(tokens, table, text_vectors(named, word_vectors(named.vocabulary)))
    return Gum(entities, np.bincount(table["node"]), np.array(in_title), np.array(salient))
