"""The jobs around the article matcher: judging pairs, and training it on a site's own labels."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from giant.config import ConfigSource, load_config
from giant.events.pairs import LEVELS, read_pairs
from giant.events.terms import read_terms
from giant.learning.weights import check_free
from giant.tables import Table, listed


def match(pairs: Table, *, model: Path | str | None = None, config: ConfigSource = None) -> pd.DataFrame:
    """For each pair (id, a, b): its id, and the probabilities `same_event` and `same_story`."""
    settings = load_config(config).events.changed(model=model)
    table, articles, rows = read_pairs(pairs, settings)
    from giant.events.matcher import Matcher  # torch loads only once the input has proved sound

    chances = Matcher.load(settings.model).predict(read_terms(articles, None), rows)
    return table[["id"]].reset_index(drop=True).join(pd.DataFrame(chances.round(4), columns=LEVELS))


def train_matcher(
    data: Table | Sequence[Table],
    out: Path | str,
    *,
    from_scratch: bool = False,
    siamese: bool = False,
    model: Path | str | None = None,
    config: ConfigSource = None,
) -> dict[str, Any]:
    """Adapt the matcher, or train a new one, save it, and report its accuracy on held-out pairs."""
    settings = load_config(config).events.changed(model=model)
    check_free(Path(out), "matcher")
    from giant.events.training import learn_matcher

    matcher, report = learn_matcher(listed(data), settings, from_scratch, siamese)
    matcher.save(Path(out))
    return {"model": str(out)} | report
