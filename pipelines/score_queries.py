"""Score queries that a build never saw: python -m pipelines.score_queries DATA [--test]

A tenth of en_shop's queries is held out of the build. Each has the products that raters found relevant to it.
"""

import argparse
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy import sparse

from giant.build import build_ontology
from giant.cli.output import print_scores
from giant.ontology.documents import top_documents
from giant.ontology.word_index import terms_of
from giant.tables import read_table
from giant.tagging.queries.reader import TOP, QueryReader
from giant.text.normalize import normalize

K1, B = 1.2, 0.75


def by_bm25(reader: QueryReader, queries: list[str]) -> list[list[str]]:
    """The most clicked documents of the nodes whose labels score best."""
    build = reader.ontology.view().build
    labels = [label for (label,) in build.rows("SELECT label FROM nodes")]
    words = pd.Series([terms_of(normalize(text)) for text in [*labels, *queries]]).explode().dropna()
    counts = sparse.csr_matrix((np.ones(len(words)), (words.index, pd.factorize(words)[0])))
    counts.resize(len(labels) + len(queries), counts.shape[1])
    held, asked = counts[: len(labels)].tocoo(), counts[len(labels) :].sign()
    lengths, holders = held.sum(axis=1).A1, held.getnnz(axis=0)
    rarity = np.log(1 + (len(labels) - holders + 0.5) / (holders + 0.5))
    held.data *= rarity[held.col] / (held.data + K1 * (1 - B + B * lengths[held.row] / lengths.mean()))
    found = []
    for scores in (asked @ held.T).tocsr():
        best = scores.indices[np.lexsort((scores.indices, -scores.data))[: 2 * TOP]].tolist()
        ids = (each["id"] for node in best for each in top_documents(build, [node], TOP))
        found.append(list(dict.fromkeys(ids))[:TOP])
    return found


def measure(log: pd.DataFrame, test: bool, folder: Path) -> None:
    held_out = np.array([zlib.crc32(normalize(query).encode()) % 10 == test for query in log["query"]])
    if not (folder / "ontology").exists():
        log[~held_out].to_csv(folder / "log.csv", index=False)
        build_ontology(folder / "log.csv", folder / "ontology")
    judged = log[held_out].groupby("query").agg(ids=("doc_id", set), titles=("title", " ".join))
    reader = QueryReader(folder / "ontology")
    answers = reader.each(judged.index)
    found = {
        "BM25 over labels": by_bm25(reader, judged.index.tolist()),
        "GIANT": [[each["id"] for each in answer["documents"]] for answer in answers],
    }
    respelt = np.array([answer["corrected"] is not None for answer in answers])
    scores: dict[str, dict[str, float | None]] = {}
    for name, lists in found.items():
        hits = np.array(
            [bool(ids.intersection(some)) for ids, some in zip(judged["ids"], lists, strict=True)]
        )
        scores[f"{name}, a relevant product in {TOP}"] = {
            f"all {len(hits):,}": round(hits.mean(), 3),
            f"the {respelt.sum()} respelt": round(hits[respelt].mean(), 3),
        }
    print_scores(scores)
    confirmed = [
        set(terms_of(answer["corrected"])) <= set(terms_of(normalize(f"{answer['query']} {titles}")))
        for answer, titles in zip(answers, judged["titles"], strict=True)
        if answer["corrected"]
    ]
    print(f"Respellings whose new words are all in the relevant products' titles: {np.mean(confirmed):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds logs/")
    parser.add_argument("--test", action="store_true", help="another tenth than the one for tuning")
    arguments = parser.parse_args()
    log = read_table(arguments.data / "logs" / "en_shop.csv.gz", ["query", "doc_id", "title"])
    with TemporaryDirectory() as folder:
        measure(log, arguments.test, Path(folder))


if __name__ == "__main__":
    main()
