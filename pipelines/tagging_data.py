"""The tagged sets that the bundled ranker is fitted and scored on, each with its own vocabulary.

A set has train, dev and test documents. The sets that need a built ontology keep it in a work folder.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from giant.ontology.hierarchy import Hierarchy
from giant.tagging.vocabulary import load_vocabulary
from giant.text.keys import phrase_key
from pipelines.holdout import training_log
from pipelines.tagged_set import TaggedSet, lot, read_lines, split_by
from pipelines.tagging_builds import (
    chinese_news,
    clicked_titles,
    english_news,
    shop_with_categories,
    wikinews,
)

_WARDS = {
    "消化科": "消化内科", "神经科": "神经内科", "心血管科": "心血管内科", "内分泌科": "内分泌科",
    "呼吸科": "呼吸内科", "肾内科": "肾内科", "血液科": "血液科", "风湿免疫科": "风湿免疫科",
}  # fmt: skip


def medline(data: Path, _: Path) -> TaggedSet:
    splits = ("train", "dev", "test", "other_domains")
    documents = pd.concat([read_lines(data, f"medline_{split}").assign(split=split) for split in splits])
    return TaggedSet(load_vocabulary(data / "tagging" / "mesh.csv.gz"), documents)


def products(data: Path, _: Path, language: str) -> TaggedSet:
    """Names of leaves cut from a product taxonomy, tagged with their parents; and of some nodes that stay."""
    seed = pd.read_csv(data / "taxonomies" / f"products_{language}" / "seed.csv", dtype=str).fillna("")
    cut = ~seed["id"].isin(seed["parent"]) & (lot(seed["id"], 3) == 0)
    rows = seed[cut | (lot(seed["id"], 12, "kept") == 0)]
    tags = rows["parent"].where(cut, rows["id"]).map(lambda id: [id])
    documents = rows.assign(title=rows["label"], text="", tags=tags, split=split_by(rows["id"]))
    return TaggedSet(load_vocabulary(seed[~cut]), documents)


def shop_categories(data: Path, _: Path) -> TaggedSet:
    """Product titles, tagged with the node of a product taxonomy that their query ends with."""
    vocabulary, log = load_vocabulary(data / "taxonomies/products_en/seed.csv"), training_log(data, "en_shop")
    nodes = dict(zip(map(phrase_key, vocabulary.labels), vocabulary.ids, strict=True))

    def node_of(query: str) -> str | None:
        words = query.split()
        endings = (phrase_key(" ".join(words[start:])) for start in range(max(1, len(words) - 1)))
        return next((nodes[key] for key in endings if key in nodes), None)

    queries = log["query"].drop_duplicates()
    rows = log.assign(tags=log["query"].map(dict(zip(queries, map(node_of, queries), strict=True))))
    titles = (
        rows.dropna(subset="tags").groupby("title")["tags"].agg(lambda ids: sorted(set(ids))).reset_index()
    )
    return TaggedSet(
        vocabulary, titles.assign(id=titles["title"], text="", split=split_by(titles["tags"].str[0]))
    )


def coarse_medline(data: Path, work: Path, least: int) -> TaggedSet:
    """Only the headings with so many below them, as in a small taxonomy. Each tag moves up to the nearest."""
    whole = medline(data, work)
    vocabulary, edges = whole.vocabulary, whole.vocabulary.isa.tocoo()
    hierarchy, size = Hierarchy.of(edges.row, edges.col, len(vocabulary)), len(vocabulary)
    gone = hierarchy.totals(np.arange(size), np.ones(size)) < least
    nodes, homes = hierarchy.lift((np.arange(size), np.arange(size)), gone)
    lifted = pd.Series(vocabulary.ids[homes]).groupby(vocabulary.ids[nodes]).agg(list).to_dict()
    table = pd.read_csv(data / "tagging" / "mesh.csv.gz", dtype=str).fillna("")
    kept = vocabulary.ids[~gone]
    documents = whole.documents[whole.documents["split"].isin(["train", "dev"])]
    tags = [sorted({home for tag in tags for home in lifted.get(tag, [])}) for tags in documents["tags"]]
    table = table[table["id"].isin(kept) & table["parent"].isin([*kept, ""])]
    return TaggedSet(load_vocabulary(table), documents.assign(tags=tags))


def departments(data: Path, _: Path) -> TaggedSet:
    """Patients' questions, tagged with the department that they went to. Diseases stand under departments."""
    diseases = pd.read_csv(
        data / "tagging" / "zh_disease_graph.csv.gz", usecols=["name", "department"]
    ).dropna()
    rows = pd.DataFrame(
        {"id": diseases["name"].str.strip(), "parent": diseases["department"].str.split()}
    ).explode("parent")
    rows = rows[rows["parent"].map(rows["parent"].value_counts()) >= 20]
    rows = rows[~rows["id"].isin(rows["parent"])].replace({"parent": {"心内科": "心血管内科"}})
    wards = pd.DataFrame({"id": rows["parent"].unique(), "parent": ""})
    vocabulary = load_vocabulary(pd.concat([wards, rows]).assign(label=lambda table: table["id"]))
    kinds = np.where(np.isin(vocabulary.ids, wards["id"]), "category", "entity").astype(object)
    posts = (
        pd.read_csv(data / "tagging" / "zh_medical_posts.csv.gz", dtype=str)
        .fillna("")
        .drop_duplicates("title")
    )
    posts = posts[posts["department"].isin(_WARDS)].groupby("department").head(300)
    tags = [[_WARDS[department]] for department in posts["department"]]
    posts = posts.assign(id=posts["title"], text=posts["ask"], tags=tags, split=split_by(posts["title"]))
    return TaggedSet(replace(vocabulary, kinds=kinds), posts, kinds == "category")


def round_ups(data: Path, _: Path) -> TaggedSet:
    """Simulated articles: a few members of one concept, and a stray, named among unrelated sentences."""
    table = pd.read_csv(data / "entities" / "zh_concept_instances.csv", dtype=str).dropna()
    table = table[~table["entity"].isin(table["concept"])]
    rows = pd.concat(
        [
            pd.DataFrame({"id": table["concept"].unique(), "parent": ""}),
            pd.DataFrame({"id": table["entity"], "parent": table["concept"]}),
        ]
    )
    vocabulary = load_vocabulary(rows.assign(label=rows["id"]))
    kinds = np.where(np.isin(vocabulary.ids, table["concept"]), "concept", "entity").astype(object)
    filler = read_lines(data, "zh_headlines")["sentence"].to_numpy(object)
    random, documents = np.random.default_rng(0), []
    for concept, members in table.groupby("concept")["entity"].unique().items():
        for number in range(min(3, len(members) - 1)):
            named = random.choice(
                members, min(len(members), int(random.integers(2, 5))), replace=False
            ).tolist()
            told = [*np.repeat(named, random.integers(1, 4, len(named))), random.choice(table["entity"])]
            sentences = [f"{name}，{random.choice(filler)}。" for name in random.permutation(told)]
            title = f"{named[0]}：" * (number % 2) + random.choice(filler)
            documents.append((f"{concept} {number}", title, "".join(sentences), [concept, *named], concept))
    frame = pd.DataFrame(documents, columns=["id", "title", "text", "tags", "concept"])
    return TaggedSet(replace(vocabulary, kinds=kinds), frame.assign(split=split_by(frame["concept"])))


def load_set(name: str, data: Path, work: Path, split: str) -> TaggedSet:
    """Only the news has a vocabulary for each split."""
    work.mkdir(parents=True, exist_ok=True)
    tagged = chinese_news(data, work, split) if name == "news" else _SETS[name](data, work)
    if name in ("en_shop", "shop_with_categories", "products_en", "shop_categories"):
        return replace(tagged, strays=wikinews(data, work).split("train"))
    if name in ("zh_concepts", "products_zh", "departments"):
        return replace(
            tagged,
            strays=read_lines(data, "zh_headlines").rename(columns={"sentence": "title"}).assign(text=""),
        )
    return tagged


_SETS: dict[str, Callable[[Path, Path], TaggedSet]] = {
    "medline": medline,
    "en_shop": lambda data, work: clicked_titles(data, work, "en_shop"),
    "zh_concepts": lambda data, work: clicked_titles(data, work, "zh_concepts"),
    "shop_with_categories": shop_with_categories,
    "wikinews": wikinews,
    "products_en": lambda data, work: products(data, work, "en"),
    "products_zh": lambda data, work: products(data, work, "zh"),
    "shop_categories": shop_categories,
    "coarse_medline": lambda data, work: coarse_medline(data, work, 40),
    "departments": departments,
    "round_ups": round_ups,
    "headlines": english_news,
}
SETS = (*_SETS, "news")
