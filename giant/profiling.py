"""From reading and search histories to interests and recommendations."""

from datetime import datetime
from pathlib import Path

import pandas as pd

from giant.config import ConfigSource, load_config
from giant.ontology.reading import Ontology
from giant.tagging.current import CurrentTagger
from giant.tagging.interests.histories import Table
from giant.tagging.interests.profiler import HALF_LIFE, TOP, Profiler
from giant.tagging.queries.reader import QueryReader


def load_profiler(
    ontology: Ontology | Path | str, model: Path | str | None, config: ConfigSource
) -> Profiler:
    config, queries = load_config(config), QueryReader(ontology)
    return Profiler(
        queries, CurrentTagger(queries.ontology, config.tagging.changed(model=model)), config.events
    )


def profile(
    history: Table,
    ontology: Ontology | Path | str,
    documents: Table | None = None,
    *,
    at: datetime | str | None = None,
    half_life: float = HALF_LIFE,
    top: int = TOP,
    model: Path | str | None = None,
    config: ConfigSource = None,
) -> pd.DataFrame:
    """A row for each user: `interests`, and `recommendations` among `documents` or else the build's own.

    A table is a file, a DataFrame or a list of dicts. `half_life` is in days; `model` is a trained tagger.
    """
    lines = load_profiler(ontology, model, config)(history, documents, at, half_life, top)
    return pd.DataFrame(lines, columns=["user", "interests", "recommendations", "unknown"])
