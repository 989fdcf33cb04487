import os
import shutil
from contextlib import ExitStack

import pytest

from pipelines.bench_serve import serving
from tests.ontology.drafting import publish, shop
from tests.web.reviewer import Reviewer


@pytest.fixture
def store(tmp_path):
    folder = tmp_path / "ontology"
    publish(folder, shop(), unclicked=[("hammer drill bits", 40)], substitutions=[("couch", "sofa")])
    return folder


@pytest.fixture
def serve():
    """Start the real command, and give the link that it prints."""
    with ExitStack() as servers:
        yield lambda *arguments: servers.enter_context(serving(*arguments))


@pytest.fixture(scope="package")
def browser():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("No chromium on PATH. On Debian: apt-get install chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser):
    """Open a link as another person. A script error or a breach of the CSP fails the test."""
    reviewers = []

    def open_link(link):
        reviewers.append(Reviewer(browser.new_page(), link))
        return reviewers[-1]

    yield open_link
    for reviewer in reviewers:
        reviewer.page.close()
    assert [error for reviewer in reviewers for error in reviewer.errors] == []
