import itertools

import pytest

from giant.clicks.reading import read_log
from giant.clicks.settings import LogSettings, PrivacySettings


@pytest.fixture
def save(tmp_path):
    numbers = itertools.count(1)

    def write(content):
        path = tmp_path / f"it's [{next(numbers)}].log"  # neither SQL nor a pattern
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(save):
    """Read a log from its files' contents."""

    def run(*contents, titles=None, min_users=3, block=(), **settings):
        sources = [save(content) if isinstance(content, str | bytes) else content for content in contents]
        privacy = PrivacySettings(min_users=min_users, block=block)
        return read_log(sources, LogSettings(**settings), privacy, titles and save(titles))

    return run


@pytest.fixture(scope="session")
def pairs():
    """A log's clicks by query text and a column of the document."""

    def of(log, column="title"):
        rows = log.clicks.itertuples(index=False)
        return {(log.queries["text"][q], log.documents[column][d]): clicks for q, d, clicks in rows}

    return of
