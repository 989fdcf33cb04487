"""What a node's clicked documents are, and which other nodes share them."""

import numpy as np
import pandas as pd
from scipy import sparse

from giant.clicks.graph import matrix
from giant.learning.arrays import unit
from giant.ontology.draft import Draft
from giant.taxonomy.drafts import isa_edges, of_nodes
from giant.taxonomy.placement.views import Reader
from giant.text.normalize import normalize
from giant.text.words import join_words, split_words

TITLES = 3  # read for each node
_LEVELS = 3  # how far below a node its documents are looked for
_MOST_SHARERS = 50  # a document of more nodes says nothing of any


def document_vectors(draft: Draft, rows: np.ndarray, reader: Reader) -> np.ndarray:
    """The mean of each node's most clicked titles, each with its category; zero if it has none."""
    documents = _documents_below(draft, rows).groupby("node").head(TITLES)
    pairs = zip(documents["title"], documents["category"], strict=True)
    texts = [_gist(f"{title} {category.rpartition(' > ')[2]}") for title, category in pairs]
    owners = pd.Index(rows).get_indexer(documents["node"])
    totals = matrix(owners, np.arange(len(texts)), 1, (len(rows), len(texts))) @ reader.encode(texts)
    return unit(totals).astype(np.float32)


def companions(draft: Draft, rows: np.ndarray) -> sparse.csr_array:
    """[row, other row]: the chance of a step from one node to a document of its, and on to another node."""
    documents = _documents_below(draft, rows)
    documents = documents[documents.groupby("title")["node"].transform("size") <= _MOST_SHARERS]
    owners, (titles, distinct) = (
        pd.Index(rows).get_indexer(documents["node"]),
        pd.factorize(documents["title"]),
    )
    shape = len(rows), len(distinct)
    there = matrix(owners, titles, 1 / np.bincount(owners)[owners], shape)
    back = matrix(owners, titles, 1 / np.bincount(titles)[titles], shape)
    steps = there @ back.T
    return (steps - sparse.diags_array(steps.diagonal())).tocsr()


def _gist(title: str) -> str:
    """Sizes and model numbers say nothing of what a thing is, and are half of a product's title."""
    words = split_words(normalize(title))
    return join_words([word for word in words if not word.isascii() or (word.isalpha() and len(word) > 2)])


def _documents_below(draft: Draft, rows: np.ndarray) -> pd.DataFrame:
    """Its own documents, most clicked first, then the first of each child: a derived parent has none."""
    documents = of_nodes(draft, draft.documents)[["node", "title", "category", "clicks"]]
    level = documents.sort_values(["clicks", "title"], ascending=[False, True], kind="stable")
    found, edges = [level], isa_edges(draft)[["node", "target"]]
    for _ in range(_LEVELS):
        level = (
            level.drop_duplicates("node").merge(edges).drop(columns="node").rename(columns={"target": "node"})
        )
        found.append(level)
    documents = pd.concat(found, ignore_index=True).drop_duplicates(["node", "title"])
    return documents[documents["node"].isin(rows)]
