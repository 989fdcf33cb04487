"""The hourly job: articles in, events and stories out."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from giant.clicks.privacy import BlockList
from giant.config import Config, ConfigSource, load_config
from giant.errors import InputError
from giant.events.articles import read_articles
from giant.events.forest import Forest
from giant.ontology.view import Json
from giant.progress import log
from giant.tables import Table
from giant.text.analyzers import load_analyzer
from giant.text.normalize import normalize

ARTICLES_KEPT = 30  # of each event, as a build's evidence
_FAULTS = ("repeated", "empty", "missing_time", "absurd_time")


def add_articles(
    articles: Table | Sequence[Table], out: Path | str, *, config: ConfigSource = None
) -> pd.DataFrame:
    """Add articles to the forest in `out`. Gives each one's id, event and story, and whether it is `new`."""
    config = load_config(config)
    table, report = read_articles(articles, config.events)
    if faults := [f"{name.replace('_', ' ')}: {report[name]:,}" for name in _FAULTS if report[name]]:
        log.warning("Of %s articles, %s.", f"{report['rows']:,}", "; ".join(faults))

    from giant.events.growing import grow_forest  # torch loads only once the input has proved sound

    return grow_forest(Path(out), table, load_analyzer(config.analysis), config.events, config.phrases)


def read_news(sources: Sequence[Path], config: Config) -> list[Json]:
    """For a build: every event of a forest or of files of articles, hottest first, less what is blocked."""
    if any(source.is_dir() for source in sources):
        if len(sources) > 1:
            raise InputError(
                "--news takes files of articles, or one forest. Add the files with giant stories."
            )
        events = Forest(sources[0]).hot(None, ARTICLES_KEPT)
    else:
        with TemporaryDirectory() as folder:
            add_articles(sources, folder, config=config)
            events = Forest(folder).hot(None, ARTICLES_KEPT)
    blocks = BlockList(config.privacy.block).blocks
    for event in events:
        event["articles"] = [each for each in event["articles"] if not blocks(normalize(each["title"]))]
        if blocks(event["story_label"]):
            event["story_label"] = event["phrase"]
    return [event for event in events if event["phrase"] and not blocks(event["phrase"])]
