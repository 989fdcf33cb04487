"""The jobs around the phrase model: mining groups, scoring it, and training it on a site's own data."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from giant.clicks.grouping import group_queries
from giant.clicks.reading import read_log
from giant.config import Config, load_config
from giant.errors import InputError
from giant.learning.weights import WEIGHTS
from giant.ontology.reading import Ontology
from giant.phrases.groups import groups_of, read_groups
from giant.phrases.scoring import score_phrases
from giant.tables.peeking import has_columns
from giant.text.analyzers import load_analyzer

Table: TypeAlias = Path | str | pd.DataFrame


def _source(table: Table) -> Path | pd.DataFrame:
    return Path(table) if isinstance(table, str) else table


def _config(config: Config | Path | str | None, model: Path | str | None) -> Config:
    config = load_config(config)
    phrases = config.phrases.model_copy(update={"model": Path(model)}) if model else config.phrases
    return config.model_copy(update={"phrases": phrases})


def _mine(groups: pd.DataFrame, config: Config) -> pd.DataFrame:
    from giant.phrases.miner import mine_groups  # torch loads only once the input has proved sound

    return mine_groups(groups, load_analyzer(config.analysis), config.phrases)


def mine(
    groups: Table, *, model: Path | str | None = None, config: Config | Path | str | None = None
) -> pd.DataFrame:
    """For each group (id, queries, titles): id, kind, phrase, score, and the columns of a `WordGraph`."""
    table = read_groups(_source(groups))
    return table[["id"]].join(_mine(table, _config(config, model)))


def evaluate_phrases(
    groups: Table, *, model: Path | str | None = None, config: Config | Path | str | None = None
) -> dict[str, float | None]:
    """Mine labelled groups (queries, titles, kind, phrase), and score the result against their labels."""
    gold = read_groups(_source(groups), labelled=True)
    return score_phrases(_mine(gold[["queries", "titles"]], _config(config, model)), gold)


def _is_labelled(source: Path | pd.DataFrame) -> bool:
    answers = ("kind", "phrase")
    return set(answers) <= set(source) if isinstance(source, pd.DataFrame) else has_columns(source, answers)


def _log_groups(sources: Sequence[Path | pd.DataFrame], config: Config) -> pd.DataFrame:
    if not sources:
        return pd.DataFrame()
    log = read_log(sources, config.log, config.privacy, config.inputs.titles)
    grouping = group_queries(log, config.grouping)
    heaviest = grouping.documents.drop_duplicates("group").document
    return groups_of(log, grouping).assign(category=log.documents.category.take(heaviest).to_numpy())


def train_phrases(
    data: Sequence[Table],
    out: Path | str,
    *,
    ontology: Path | str | None = None,
    from_scratch: bool = False,
    model: Path | str | None = None,
    config: Config | Path | str | None = None,
) -> dict[str, Any]:
    """Adapt a model to logs, labelled groups and an ontology's decisions, save it, and report its scores."""
    config, out, sources = _config(config, model), Path(out), [_source(table) for table in data]
    if out.exists() and not (out.is_dir() and ((out / WEIGHTS).exists() or not any(out.iterdir()))):
        raise InputError(f"{out} holds something other than a model. Name a new or empty folder with --out.")
    folders = [source for source in sources if isinstance(source, Path) and source.is_dir()]
    files = [source for source in sources if not (isinstance(source, Path) and source.is_dir())]
    labelled = [*map(_is_labelled, files)]
    given = [read_groups(file, labelled=True) for file, has in zip(files, labelled, strict=True) if has]
    given += [pd.DataFrame(Ontology(folder).decided_groups()) for folder in [*folders, ontology] if folder]
    log = _log_groups([file for file, has in zip(files, labelled, strict=True) if not has], config)

    from giant.phrases.adapting import COLUMNS, fit_to_site
    from giant.phrases.model import PhraseModel

    start = None if from_scratch else PhraseModel.load(config.phrases.model)
    labels = pd.concat([pd.DataFrame(columns=COLUMNS), *given])
    trained, report = fit_to_site(log, labels, start, load_analyzer(config.analysis), config.phrases)
    trained.save(out)
    return {"model": str(out)} | report
