import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from pipelines.bench_serve import measure


def status_of(link, path):
    with closing(HTTPConnection("127.0.0.1", urlsplit(link).port)) as connection:
        connection.request("GET", path)
        return connection.getresponse().status


def test_any_address_but_loopback_gets_a_token(store, serve):
    link = serve(store, "--host", "0.0.0.0")
    assert status_of(link, "/api/state") == 401
    assert status_of(link, f"/?{urlsplit(link).query}") == 303


def test_a_port_in_use_is_explained(store, giant):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in giant("serve", store, "--port", taken.getsockname()[1], code=2).stderr


def test_a_folder_without_an_ontology_is_explained(tmp_path, giant):
    assert "holds no ontology" in giant("serve", tmp_path, code=2).stderr


def test_serving_loads_no_heavy_library():
    code = "import sys, giant.cli, giant.web.server; print({'torch', 'pandas', 'duckdb'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_benchmark_times_every_view(tmp_path):
    rows = {row["measure"]: row["value"] for row in measure(tmp_path, nodes=5000, decisions=50, repeats=5)}
    assert all(rows[f"serve: {view}, p95"] > 0 for view in ("queue", "node", "undo", "query", "profile"))
    assert min(rows["query: misspelt, p95"], rows["serve: tag, in a tenth of the nodes, p95"]) > 0
