import csv
import json
import subprocess
import sys

import pytest

from giant.ontology.draft import Draft
from giant.ontology.publishing import building
from giant.ontology.settings import StoreSettings
from giant.taxonomy.drafts import add_edges, add_nodes


@pytest.fixture
def folder(tmp_path):
    draft, _ = add_nodes(Draft(), kind="concept", label=["drill", "=电钻", "junk"], source="mined", clicks=3)
    with building(tmp_path / "ontology") as store:
        store.publish(add_edges(draft, [1], "isA", [0]), {}, StoreSettings(), False)
    return tmp_path / "ontology"


def test_an_edited_csv_goes_back_and_filters_the_next_export(giant, folder, tmp_path):
    sheet = tmp_path / "review.csv"
    giant("export", folder, "--format", "csv", "-o", sheet)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with sheet.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        decisions = {"'=电钻": "accept", "junk": "reject"}
        writer.writerows(row | {"decision": decisions.get(row["label"], "")} for row in rows)
    giant("decide", folder, sheet)
    lines = map(json.loads, giant("export", folder, "--status", "accepted,rejected").stdout.splitlines())
    assert {line["label"]: (line["status"], line["edges"]) for line in lines} == {
        "=电钻": ("accepted", []),
        "junk": ("rejected", []),
    }


@pytest.mark.parametrize("option", [("--format", "xlsx"), ("--status", "new"), ("--min-score", "70")])
def test_a_bad_option_is_named(giant, folder, option):
    assert option[1] in giant("export", folder, *option, code=2).stderr


def test_an_export_does_not_load_torch(folder):
    command = [sys.executable, "-X", "importtime", "-m", "giant", "export", folder, "--format", "solr"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "pandas" in imports
    assert "torch" not in imports
