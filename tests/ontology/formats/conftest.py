import pandas as pd
import pytest

from giant.ontology.formats import export, read_taxonomy
from giant.ontology.model import Snapshot

NODE = {
    "kind": "concept", "status": "proposed", "source": "mined", "score": 0.9, "clicks": 1,
    "definition": "", "role": "", "extra": "", "adult": False,
}  # fmt: skip
SUBSTITUTION = {"status": "proposed", "score": 0.9, "safe": True, "clicks": 1, "evidence": "[]"}


def make_snapshot(nodes, edges=(), aliases=(), queries=(), substitutions=(), catalogue=()):
    """`nodes` maps an id to a label, or to the columns that differ from NODE. An edge of two ids is isA."""
    described = [
        {"id": id, **NODE, **(n if isinstance(n, dict) else {"label": n})} for id, n in nodes.items()
    ]
    return Snapshot(
        nodes=pd.DataFrame(described, columns=["id", "label", *NODE]),
        aliases=pd.DataFrame(aliases, columns=["id", "alias", "origin"]),
        edges=pd.DataFrame(
            [edge if edge[2:] else (edge[0], "isA", edge[1], 0.8) for edge in edges],
            columns=["id", "type", "target", "score"],
        ),
        queries=pd.DataFrame(queries, columns=["id", "text", "clicks"]),
        substitutions=pd.DataFrame(
            [{"id": f"s{n}", **SUBSTITUTION, **row} for n, row in enumerate(substitutions)],
            columns=["id", "term", "replacement", *SUBSTITUTION],
        ),
        catalogue_terms=pd.DataFrame({"term": list(catalogue), "documents": 3}),
    )


@pytest.fixture(scope="session")
def snapshot():
    return make_snapshot


@pytest.fixture
def exported(tmp_path):
    def write(snapshot, format, name="export", **options):
        export(snapshot, format, tmp_path / name, **options)
        return tmp_path / name

    return write


@pytest.fixture
def read(tmp_path):
    """Save text under a name, and read it as a taxonomy."""

    def save_and_read(name, text, saved_as="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(saved_as))
        return read_taxonomy(tmp_path / name, **options)

    return save_and_read


@pytest.fixture(scope="session")
def shape():
    """A taxonomy's labels by id, and its edges."""
    return lambda taxonomy: (
        dict(zip(taxonomy.nodes["id"], taxonomy.nodes["label"], strict=True)),
        set(taxonomy.parents.itertuples(index=False, name=None)),
    )
