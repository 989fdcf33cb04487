"""Loading a log on a cluster: each worker aggregates whole files, and sends their tables back as Parquet."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from giant.clicks.database import Database, literal, scratch_database
from giant.clicks.loading import Loaded, Log, create_tables, load_one
from giant.clicks.settings import LogSettings
from giant.clicks.sources import scratch_file
from giant.cluster import Workers
from giant.errors import InputError
from giant.locations import Location

_TABLES = ("raw", "ubi")


def load_on(
    workers: Workers, db: Database, sources: Sequence[Log], settings: LogSettings
) -> Iterator[Loaded]:
    """As `load_one` for each source. A pipe or a table in memory is read here."""
    sent = {
        number: source.resolve() if isinstance(source, Path) else source
        for number, source in enumerate(sources)
        if not isinstance(source, pd.DataFrame) and (not isinstance(source, Path) or source.is_file())
    }
    results = workers.map(_aggregate, settings, sent.items())
    for number, source in enumerate(sources):
        if number not in sent:
            yield load_one(db, number, source, settings)
            continue
        loaded, tables = next(results)
        for table, parquet in tables.items():
            with scratch_file() as file:
                file.write_bytes(parquet)
                db.execute(f"INSERT INTO {table} FROM read_parquet({literal(file)})")
        yield replace(loaded, file=str(source))


def _aggregate(settings: LogSettings, file: tuple[int, Location]) -> tuple[Loaded, dict[str, bytes]]:
    number, location = file
    if isinstance(location, Path) and not location.exists():
        raise InputError(
            f"A worker cannot see {location}. Put the log on a disk that all machines mount at one path, "
            "or name it by a URL such as s3://."
        )
    with scratch_database(settings.memory_gb) as db, scratch_file() as copy:
        create_tables(db, settings)
        loaded, tables = load_one(db, number, location, settings), {}
        for table in _TABLES:
            db.execute(f"COPY {table} TO {literal(copy)} (FORMAT parquet, COMPRESSION zstd)")
            tables[table] = copy.read_bytes()
    return loaded, tables
