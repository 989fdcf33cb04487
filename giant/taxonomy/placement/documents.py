"""What a node's clicked documents are, as a vector."""

import numpy as np
import pandas as pd

from giant.clicks.graph import matrix
from giant.ontology.draft import Draft
from giant.taxonomy.drafts import isa_edges, of_nodes
from giant.taxonomy.placement.views import Reader
from giant.text.encoder import unit
from giant.text.normalize import normalize

TITLES = 3  # read for each node
_LEVELS = 3  # how far below a node without documents its titles are looked for


def document_vectors(draft: Draft, rows: np.ndarray, reader: Reader) -> np.ndarray:
    """The mean of each node's most clicked titles, each with its category; zero if it has none."""
    documents = _documents_below(draft, rows)
    steps = documents["category"].astype(str).str.rpartition(" > ").get(2, "")
    codes, texts = pd.factorize((steps + ": " + documents["title"].astype(str)).str.removeprefix(": "))
    vectors = reader.encode([normalize(text) for text in texts])
    owners = pd.Index(rows).get_indexer(documents["node"])
    return unit(matrix(owners, codes, 1, (len(rows), len(texts))) @ vectors).astype(np.float32)


def _documents_below(draft: Draft, rows: np.ndarray) -> pd.DataFrame:
    """A node's own documents, filled up with the first of each child's, as a derived parent has none."""
    documents = of_nodes(draft, draft.documents)[["node", "title", "category", "clicks"]]
    documents = documents.sort_values(["clicks", "title"], ascending=[False, True], kind="stable")
    level = documents.drop_duplicates(["node", "title"]).groupby("node").head(TITLES)
    found, edges = [level], isa_edges(draft)[["node", "target"]]
    for _ in range(_LEVELS):
        level = (
            level.drop_duplicates("node").merge(edges).drop(columns="node").rename(columns={"target": "node"})
        )
        found.append(level)
    documents = pd.concat(found).drop_duplicates(["node", "title"])
    return documents[documents["node"].isin(rows)].groupby("node").head(TITLES)
