"""What a build would make of a log, told before any model runs."""

from collections.abc import Sequence
from typing import Any

from giant.clicks.checking import describe_log
from giant.clicks.reading import survey_log
from giant.config import ConfigSource, load_config
from giant.errors import InputError
from giant.provenance import expanded
from giant.tables import Table


def check(
    logs: Table | Sequence[Table] = (), *, titles: Table | None = None, config: ConfigSource = None
) -> dict[str, Any]:
    """Columns found, rows kept and dropped, connectivity, and the `problem` for which a build would stop."""
    config = load_config(config).given(None, logs=logs, titles=titles)
    if not config.inputs.logs:
        raise InputError("Name a log, or a config that names one. For example: giant check clicks.csv")
    log = survey_log(expanded(config.inputs.logs), config.log, config.privacy, config.inputs.titles)
    return describe_log(log)
