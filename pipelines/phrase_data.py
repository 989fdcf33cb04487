"""The groups that the bundled phrase model learns from, with every test group taken out."""

import hashlib
from pathlib import Path

import pandas as pd

from giant.phrases.groups import TITLES, read_groups
from giant.phrases.corpus import analyse
from giant.phrases.counts import count_titles
from giant.phrases.patterns import SEED_PATTERNS, Patterns, Wording
from giant.phrases.training import Teacher
from giant.text.analysis import Analyzer
from giant.text.normalize import normalize
from pipelines.holdout import training_log, without_test_groups

LABELS = Path(__file__).parent / "labels"
SPLITS = ("uccm", "en_shop", "en_web", "zh_web", "zh_medical", "en_events", "zh_events")
LOGS = ("en_shop", "en_lists", "zh_concepts", "zh_web", "zh_medical", "zh_oppo")


def group_hash(query: str) -> str:
    return hashlib.sha256(query.encode()).hexdigest()[:12]


def log_groups(data: Path, name: str) -> pd.DataFrame:
    """A group for each query of a log, with all its titles; where it has none, its URLs."""
    log = training_log(data, name)
    log = log if "title" in log else log.rename(columns={"url": "title"})
    titles = log.drop_duplicates(["query", "title"]).groupby("query", sort=False).title.agg(list)
    return pd.DataFrame({"queries": [[query] for query in titles.index], "titles": titles.tolist()})


def rejoined(data: Path, name: str) -> pd.DataFrame:
    """Our labels of a log's groups. They are stored by hash, and "=" stands for the query itself."""
    groups = log_groups(data, name)
    groups["hash"] = [group_hash(query) for (query,) in groups.queries]
    labels = pd.read_csv(LABELS / f"{name}.csv", dtype=str, keep_default_na=False)
    groups = labels.merge(groups, on="hash")
    groups["phrase"] = groups.phrase.mask(groups.phrase.eq("="), groups.queries.str[0].map(normalize))
    return groups.assign(titles=groups.titles.str[:TITLES])


def labelled_groups(data: Path) -> pd.DataFrame:
    """Columns: queries, titles, kind, phrase, and the source, which for our own labels starts with "more_"."""
    sources = {name: read_groups(data / "phrases" / f"{name}_train.jsonl", labelled=True) for name in SPLITS}
    sources |= {f"more_{file.stem}": rejoined(data, file.stem) for file in sorted(LABELS.glob("*.csv"))}
    sources |= {
        f"more_{file.stem}": read_groups(file, labelled=True) for file in sorted(LABELS.glob("*.jsonl"))
    }
    groups = pd.concat([table.assign(source=name) for name, table in sources.items()], ignore_index=True)
    groups["query"] = [
        (queries or titles)[0] for queries, titles in zip(groups.queries, groups.titles, strict=True)
    ]
    return without_test_groups(groups, data)[["queries", "titles", "kind", "phrase", "source"]]


def teacher_for(data: Path, analyzer: Analyzer, logs: tuple[str, ...] = LOGS) -> Teacher:
    """A teacher whose models remember the words and pairs that recur in these logs' titles."""
    titles = pd.concat([training_log(data, name).title for name in logs]).unique()
    groups = pd.DataFrame({"queries": [["-"]] * len(titles), "titles": [[title] for title in titles]})
    remembered = count_titles(analyse(groups, analyzer, Wording((), ()))).at_least(2)
    return Teacher(analyzer, Patterns(SEED_PATTERNS), remembered)
