"""The tagged sets that the bundled ranker is fitted and scored on, each with its own vocabulary.

A set has train, dev and test documents. The sets that need a built ontology keep it in a work folder.
"""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from giant import build_ontology
from giant.ontology.hierarchy import Hierarchy
from giant.tagging.linking import NodeLinker
from giant.tagging.vocabulary import Vocabulary, load_vocabulary
from giant.text.keys import phrase_key
from giant.text.normalize import normalize
from pipelines.holdout import training_log, without_test_groups
from pipelines.news_data import english, read_news

HELD_OUT = 5  # one title in so many is kept out of a build
NEWS_ARTICLES = 3000
_WARDS = {
    "消化科": "消化内科", "神经科": "神经内科", "心血管科": "心血管内科", "内分泌科": "内分泌科",
    "呼吸科": "呼吸内科", "肾内科": "肾内科", "血液科": "血液科", "风湿免疫科": "风湿免疫科",
}  # fmt: skip


@dataclass(frozen=True)
class TaggedSet:
    vocabulary: Vocabulary
    documents: pd.DataFrame  # id, title, text, tags, split
    judged: np.ndarray | None = None  # the nodes whose absence from a document's tags means "wrong"
    strays: pd.DataFrame = field(
        default_factory=pd.DataFrame
    )  # documents about something else, which deserve no tag

    @cached_property
    def linker(self) -> NodeLinker:
        return NodeLinker(self.vocabulary)

    def split(self, name: str, most: int | None = None) -> pd.DataFrame:
        some = self.documents[self.documents["split"] == name]
        return (some.sample(most, random_state=0) if most and len(some) > most else some).reset_index(
            drop=True
        )


def _lot(texts: pd.Series, lots: int, salt: str = "") -> np.ndarray:
    return np.array([zlib.crc32((salt + text).encode()) // 7 % lots for text in texts])


def _split_by(keys: pd.Series) -> np.ndarray:
    return np.array(["train", "train", "dev", "test", "test"])[_lot(keys, 5, "split")]


def _lines(data: Path, name: str) -> pd.DataFrame:
    return pd.read_json(data / "tagging" / f"{name}.jsonl.gz", lines=True, dtype=False)


def medline(data: Path, _: Path) -> TaggedSet:
    splits = ("train", "dev", "test", "other_domains")
    documents = pd.concat([_lines(data, f"medline_{split}").assign(split=split) for split in splits])
    return TaggedSet(load_vocabulary(data / "tagging" / "mesh.csv.gz"), documents)


def clicked_titles(data: Path, work: Path, name: str) -> TaggedSet:
    """Titles that the build never saw, each tagged with the nodes of the queries that clicked it."""
    log = training_log(data, name)
    keys = log["title"].map(phrase_key)
    held = _lot(keys, HELD_OUT) == 0
    if not (work / name).exists():
        log[~held].to_csv(work / f"{name}.csv", index=False)
        build_ontology(work / f"{name}.csv", work / name)
    vocabulary = load_vocabulary(work / name)
    owners = dict(zip(vocabulary.queries["text"], vocabulary.ids[vocabulary.queries["node"]], strict=True))
    rows = log.assign(key=keys, tags=log["query"].map(normalize).map(owners))[held].dropna(subset="tags")
    titles = rows.groupby("key").agg(title=("title", "first"), tags=("tags", lambda ids: sorted(set(ids))))
    titles = titles.reset_index(names="id").assign(text="", split=lambda table: _split_by(table["id"]))
    searched = np.isin(np.arange(len(vocabulary)), vocabulary.queries["node"])
    return TaggedSet(vocabulary, titles, searched & (vocabulary.kinds != "entity"))


def shop_with_categories(data: Path, work: Path) -> TaggedSet:
    """en_shop as if it had a seed taxonomy: its widest concepts stand in for categories.

    Those are right if the clicked concept is below them, and entities are right if the title names them.
    """
    shop = clicked_titles(data, work, "en_shop")
    plain, up = shop.vocabulary, shop.vocabulary.isa.sign()
    wide = (up.getnnz(axis=0) >= 5) & (plain.kinds == "concept")
    vocabulary = replace(
        plain,
        kinds=np.where(wide, "category", plain.kinds),
        queries=plain.queries[~wide[plain.queries["node"]]],
        titles=plain.titles[~wide[plain.titles["node"]]],
    )
    named, above = shop.linker.link(shop.documents["title"].tolist()), (up + up @ up).tolil().rows
    entities = named[plain.kinds[named["node"]] == "entity"].groupby("text")["node"].agg(list)
    tags = []
    for row, ids in enumerate(shop.documents["tags"]):
        nodes = [each for node in plain.find(ids) for each in (node, *above[node]) if wide[each]]
        tags.append(plain.ids[[*nodes, *entities.get(row, [])]].tolist())
    return TaggedSet(vocabulary, shop.documents.assign(tags=tags), wide | (plain.kinds == "entity"))


def chinese_news(data: Path, work: Path, split: str) -> TaggedSet:
    articles = read_news(data, f"zh_{split}")
    articles = without_test_groups(articles, data) if split == "train" else articles
    return _news(articles, work / f"news_{split}", "portal", split, NEWS_ARTICLES)


def english_news(data: Path, work: Path) -> TaggedSet:
    """Headlines, in which each event is a story. They serve for training alone."""
    articles = without_test_groups(english(data, "en_headlines", tuning=True), data)
    tagged = _news(
        articles.assign(story=articles["event"]), work / "headlines", "shop", "train", len(articles) // 2
    )
    return replace(tagged, strays=pd.concat([tagged.strays[::4], wikinews(data, work).split("train")]))


def _news(articles: pd.DataFrame, folder: Path, site: str, split: str, most: int) -> TaggedSet:
    """Articles that the build never saw, tagged with the nodes that mostly hold their event or story."""
    stories = articles["story"].drop_duplicates().sample(frac=1, random_state=0)
    few = articles["story"].value_counts()[stories].cumsum() <= most
    chosen = articles["story"].isin(few.index[few])
    articles, strays = articles[chosen], articles[~chosen]
    held = _lot(articles["title"].map(phrase_key), 3) == 0
    if not folder.exists():
        file = folder.with_suffix(".jsonl")
        seen = articles.loc[~held, ["id", "time", "title", "text"]]
        seen.to_json(file, orient="records", lines=True, date_format="iso")
        build_ontology(Path(__file__).parents[1] / "examples" / site / "clicks.csv", folder, news=file)
    vocabulary = load_vocabulary(folder)
    told = vocabulary.titles.merge(articles, left_on="key", right_on="id")
    edges = vocabulary.isa.tocoo()
    above = told.merge(pd.DataFrame({"node": edges.row, "topic": edges.col}))
    above = above[vocabulary.kinds[above["topic"]] == "topic"]

    def nodes_of(table: pd.DataFrame, node: str, gold: str) -> pd.Series:
        chief = table.groupby(node)[gold].agg(lambda labels: labels.mode().iat[0])
        found = pd.Series(vocabulary.ids[chief.index]).groupby(chief.to_numpy()).agg(list)
        return articles[gold][held].map(lambda label: found.get(label, []))

    documents = articles[held].assign(
        events=nodes_of(told, "node", "event"),
        stories=nodes_of(above, "topic", "story"),
        story_events=nodes_of(told, "node", "story"),
        split=split,
    )
    documents = documents.assign(tags=documents["events"] + documents["stories"])
    return TaggedSet(vocabulary, documents, np.isin(vocabulary.kinds, ["concept", "event", "topic"]), strays)


def wikinews(data: Path, _: Path) -> TaggedSet:
    """News with the entities that readers rated as salient. The vocabulary is every rated entity."""
    articles = _lines(data, "salience_wikinews")
    rated = [[entity for entity in entities if entity["title"]] for entities in articles["saliency"]]
    names = sorted({entity["title"] for entities in rated for entity in entities})
    labels = [name.replace("_", " ") for name in names]
    vocabulary = load_vocabulary(pd.DataFrame({"id": names, "label": labels, "parent": ""}))
    documents = articles.assign(
        id=articles["docId"].astype(str),
        text=["\n".join(p["value"] for p in parts if "body" in p["name"]) for parts in articles["document"]],
        tags=[[entity["title"] for entity in entities if entity["score"] >= 2] for entities in rated],
        split=_split_by(articles["title"]),
    )
    return TaggedSet(replace(vocabulary, kinds=np.full(len(vocabulary), "entity", object)), documents)


def products(data: Path, _: Path, language: str) -> TaggedSet:
    """The names of leaves that are cut from a product taxonomy, each tagged with its parent."""
    seed = pd.read_csv(data / "taxonomies" / f"products_{language}" / "seed.csv", dtype=str).fillna("")
    cut = ~seed["id"].isin(seed["parent"]) & (_lot(seed["id"], 3) == 0)
    leaves = seed[cut].assign(title=seed["label"], text="", tags=seed["parent"].map(lambda id: [id]))
    return TaggedSet(load_vocabulary(seed[~cut]), leaves.assign(split=_split_by(leaves["id"])))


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
        vocabulary, titles.assign(id=titles["title"], text="", split=_split_by(titles["tags"].str[0]))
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
    posts = posts.assign(id=posts["title"], text=posts["ask"], tags=tags, split=_split_by(posts["title"]))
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
    filler = _lines(data, "zh_headlines")["sentence"].to_numpy(object)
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
    return TaggedSet(replace(vocabulary, kinds=kinds), frame.assign(split=_split_by(frame["concept"])))


def load_set(name: str, data: Path, work: Path, split: str) -> TaggedSet:
    """Only the news has a vocabulary for each split."""
    work.mkdir(parents=True, exist_ok=True)
    tagged = chinese_news(data, work, split) if name == "news" else _SETS[name](data, work)
    if name in ("en_shop", "shop_with_categories", "products_en", "shop_categories"):
        return replace(tagged, strays=wikinews(data, work).split("train"))
    if name in ("zh_concepts", "products_zh", "departments"):
        return replace(
            tagged, strays=_lines(data, "zh_headlines").rename(columns={"sentence": "title"}).assign(text="")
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
