"""The tagged sets that are held out of a build, and the news that some of them need."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from giant import build_ontology
from giant.tagging.vocabulary import load_vocabulary
from giant.text.keys import phrase_key
from giant.text.normalize import normalize
from pipelines.holdout import training_log, without_test_groups
from pipelines.news_data import english, read_news
from pipelines.tagged_set import TaggedSet, lot, read_lines, split_by

HELD_OUT = 5  # one title in so many is kept out of a build
NEWS_ARTICLES = 3000


def clicked_titles(data: Path, work: Path, name: str) -> TaggedSet:
    """Titles that the build never saw, each tagged with the nodes of the queries that clicked it."""
    log = training_log(data, name)
    keys = log["title"].map(phrase_key)
    held = lot(keys, HELD_OUT) == 0
    if not (work / name).exists():
        log[~held].to_csv(work / f"{name}.csv", index=False)
        build_ontology(work / f"{name}.csv", work / name)
    vocabulary = load_vocabulary(work / name)
    owners = dict(zip(vocabulary.queries["text"], vocabulary.ids[vocabulary.queries["node"]], strict=True))
    rows = log.assign(key=keys, tags=log["query"].map(normalize).map(owners))[held].dropna(subset="tags")
    titles = rows.groupby("key").agg(title=("title", "first"), tags=("tags", lambda ids: sorted(set(ids))))
    titles = titles.reset_index(names="id").assign(text="", split=lambda table: split_by(table["id"]))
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
    held = lot(articles["title"].map(phrase_key), 3) == 0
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
    articles = read_lines(data, "salience_wikinews")
    rated = [[entity for entity in entities if entity["title"]] for entities in articles["saliency"]]
    names = sorted({entity["title"] for entities in rated for entity in entities})
    labels = [name.replace("_", " ") for name in names]
    vocabulary = load_vocabulary(pd.DataFrame({"id": names, "label": labels, "parent": ""}))
    documents = articles.assign(
        id=articles["docId"].astype(str),
        text=["\n".join(p["value"] for p in parts if "body" in p["name"]) for parts in articles["document"]],
        tags=[[entity["title"] for entity in entities if entity["score"] >= 2] for entities in rated],
        split=split_by(articles["title"]),
    )
    return TaggedSet(replace(vocabulary, kinds=np.full(len(vocabulary), "entity", object)), documents)
