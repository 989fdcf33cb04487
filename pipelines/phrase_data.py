"""The groups that the bundled phrase model learns from, with every test group taken out."""

import hashlib
from pathlib import Path

import pandas as pd

from giant.phrases.corpus import analyse
from giant.phrases.counts import count_titles
from giant.phrases.groups import TITLES, read_groups
from giant.phrases.patterns import SEED_PATTERNS, Patterns, Wording
from giant.phrases.training import Teacher
from giant.tables import read_table
from giant.text.analysis import Analyzer
from giant.text.normalize import normalize
from pipelines.holdout import training_log, without_test_groups

LABELS = Path(__file__).parent / "labels"
SPLITS = ("uccm", "en_shop", "en_web", "zh_web", "zh_medical", "en_events", "zh_events")
ELEMENTS = ["trigger", "entities", "location"]
LOGS = ("en_shop", "en_lists", "zh_concepts", "zh_web", "zh_medical", "zh_oppo")


def group_hash(query: str) -> str:
    return hashlib.sha256(query.encode()).hexdigest()[:12]


def log_groups(data: Path, name: str) -> pd.DataFrame:
    """A group for each query of a log, with its first titles (where it has none, URLs) and its hash."""
    log = training_log(data, name)
    log = log if "title" in log else log.rename(columns={"url": "title"})
    titles = log.drop_duplicates(["query", "title"]).groupby("query", sort=False).title.agg(list)
    groups = pd.DataFrame(
        {"queries": [[query] for query in titles.index], "titles": titles.str[:TITLES].tolist()}
    )
    return groups.assign(hash=[*map(group_hash, titles.index)])


def event_groups(data: Path) -> pd.DataFrame:
    """A group for each event of the training news, with up to four of its headlines, and its hash."""
    news = pd.concat(
        [pd.read_json(next((data / "news").glob(f"zh_{split}.*")), lines=True) for split in ("train", "dev")]
    )
    news = without_test_groups(news, data).drop_duplicates("title")
    titles = news.groupby("gold_event", sort=False).head(4).groupby("gold_event", sort=False).title.agg(list)
    hashes = [group_hash("\n".join(some)) for some in titles]
    return pd.DataFrame({"hash": hashes, "queries": [[]] * len(titles), "titles": titles.tolist()})


def rejoined(data: Path, name: str) -> pd.DataFrame:
    """Our labels of a log's groups. They are stored by hash, and "=" stands for the query itself."""
    groups = event_groups(data) if name == "zh_news" else log_groups(data, name)
    labels = pd.read_csv(LABELS / f"{name}.csv", dtype=str, keep_default_na=False)
    groups = labels.merge(groups, on="hash")
    groups["phrase"] = [
        normalize(queries[0]) if phrase == "=" else phrase
        for phrase, queries in zip(groups.phrase, groups.queries, strict=True)
    ]
    return groups.assign(entities=groups.entities.str.findall("[^|]+")) if "entities" in groups else groups


def _read(file: Path) -> pd.DataFrame:
    elements = read_table(file, [], ["phrase", *ELEMENTS], lists=["entities"]).reset_index(drop=True)
    return read_groups(file, labelled=True).join(elements[ELEMENTS])


def labelled_groups(data: Path) -> pd.DataFrame:
    """queries, titles, kind, phrase; an event's ELEMENTS; and the source, "more_..." for our own labels."""
    files = [data / "phrases" / f"{name}_train.jsonl" for name in SPLITS]
    sources = {name: _read(file) for name, file in zip(SPLITS, files, strict=True)}
    sources["uccm_dev"] = _read(data / "phrases" / "uccm_dev.jsonl")
    sources |= {f"more_{file.stem}": rejoined(data, file.stem) for file in sorted(LABELS.glob("*.csv"))}
    sources |= {f"more_{file.stem}": _read(file) for file in sorted(LABELS.glob("*.jsonl"))}
    groups = pd.concat([table.assign(source=name) for name, table in sources.items()], ignore_index=True)
    groups["entities"] = [names if isinstance(names, list) else [] for names in groups.entities]
    texts = pd.Series(
        [queries or titles for queries, titles in zip(groups.queries, groups.titles, strict=True)]
    )
    texts = texts.explode().rename("query").reset_index()
    repeats = texts.groupby("index").size() > without_test_groups(texts, data).groupby(
        "index"
    ).size().reindex(groups.index, fill_value=0)
    return groups.loc[~repeats, ["queries", "titles", "kind", "phrase", *ELEMENTS, "source"]].fillna("")


def teacher_for(data: Path, analyzer: Analyzer, logs: tuple[str, ...] = LOGS) -> Teacher:
    """A teacher whose models remember the words and pairs that recur in these logs' titles."""
    titles = pd.concat([log_groups(data, name).titles for name in logs]).explode().unique()
    groups = pd.DataFrame({"queries": [["-"]] * len(titles), "titles": [[title] for title in titles]})
    counts = count_titles(analyse(groups, analyzer, Wording((), ())))
    return Teacher(analyzer, Patterns(SEED_PATTERNS), counts)
