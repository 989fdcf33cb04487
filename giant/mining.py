"""The jobs around the phrase model: mining groups, scoring it, and training it on a site's own data."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from giant.clicks.grouping import group_queries
from giant.clicks.reading import read_log
from giant.config import Config, ConfigSource, load_config
from giant.learning.weights import check_free
from giant.ontology.reading import Ontology
from giant.phrases.groups import groups_of, read_groups
from giant.phrases.scoring import score_phrases
from giant.tables import Table, listed
from giant.tables.peeking import has_columns
from giant.text.analyzers import load_analyzer


def _config(config: ConfigSource, model: Path | str | None) -> Config:
    config = load_config(config)
    return config.changed(phrases=config.phrases.changed(model=model))


def _mine(groups: pd.DataFrame, config: Config) -> pd.DataFrame:
    from giant.phrases.miner import mine_groups  # torch loads only once the input has proved sound

    return mine_groups(groups, load_analyzer(config.analysis), config.phrases)


def mine(groups: Table, *, model: Path | str | None = None, config: ConfigSource = None) -> pd.DataFrame:
    """For each group (id, queries, titles): id, kind, phrase, score, and the columns of a `WordGraph`."""
    table = read_groups(groups)
    return table[["id"]].join(_mine(table, _config(config, model)))


def evaluate_phrases(
    groups: Table, *, model: Path | str | None = None, config: ConfigSource = None
) -> dict[str, float | None]:
    """Mine labelled groups (queries, titles, kind, phrase), and score the result against their labels."""
    gold = read_groups(groups, labelled=True)
    return score_phrases(_mine(gold[["queries", "titles"]], _config(config, model)), gold)


def _log_groups(sources: Sequence[Path | pd.DataFrame], config: Config) -> pd.DataFrame:
    if not sources:
        return pd.DataFrame()
    log = read_log(sources, config.log, config.privacy, config.inputs.titles)
    grouping = group_queries(log, config.grouping)
    heaviest = grouping.documents.drop_duplicates("group").document
    return groups_of(log, grouping).assign(category=log.documents.category.take(heaviest).to_numpy())


def train_phrases(
    data: Table | Sequence[Table],
    out: Path | str,
    *,
    ontology: Path | str | None = None,
    from_scratch: bool = False,
    model: Path | str | None = None,
    config: ConfigSource = None,
) -> dict[str, Any]:
    """Adapt a model to logs, labelled groups and an ontology's decisions, save it, and report its scores."""
    config, out = _config(config, model), Path(out)
    check_free(out, "phrases")
    sources = [Path(source) if isinstance(source, str) else source for source in listed(data)]
    folders = [source for source in sources if isinstance(source, Path) and source.is_dir()]
    files = [source for source in sources if not (isinstance(source, Path) and source.is_dir())]
    labelled = [has_columns(file, ("kind", "phrase")) for file in files]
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
