import csv
import io

import pytest

from giant.errors import InputError
from giant.ontology.formats import export
from giant.ontology.reading import Conflict, Ontology
from giant.ontology.sheet import decide as decide_from
from tests.ontology.drafting import decide, ids_of, isa_of, node, publish, seed, shop, statuses_of


def edited_export(folder, edits, encoding="utf-8-sig", delimiter=","):
    """Export, fill in (decision, value) by label, and save as Excel does: 007 becomes 7."""
    path = folder.parent / "review.csv"
    export(folder, "csv", path)
    rows = list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))
    for row in rows:
        row["decision"], row["value"] = edits.get(row["label"], ("", ""))
        row["id"] = row["id"].lstrip("0")
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return path


def test_show_prints_a_bounded_tree_most_wanted_first(folder, giant):
    assert giant("show", folder, "--depth", 3, "--top", 1).stdout.splitlines()[3:] == [
        "Tools  77  [category]",
        "├─ Drills  50  [category]",
        "│  └─ hammer drill  50  (+1)",
        "└─ ... 1 more",
        "... 4 more",
    ]
    lines = giant("show", folder, "--depth", 2, "--json").lines
    assert [(line["label"], line["parent"]) for line in lines[:3]] == [
        ("Tools", None),
        ("Drills", "007"),
        ("saw", "007"),
    ]


def test_show_finds_a_node_by_text_and_keeps_its_text_harmless(tmp_path, giant):
    publish(tmp_path, [node("saw [bold]\x1b[2J", queries=["saw"], titles=["[red]A\x07 saw"])])
    shown = giant("show", tmp_path, "saw").stdout + giant("show", tmp_path).stdout
    assert "[red]A  saw" in shown
    assert "saw [bold] [2J" in shown
    assert "\x1b" not in shown
    assert "matches 'lathe'" in giant("show", tmp_path, "lathe", code=2).stderr
    assert "holds no ontology" in giant("show", tmp_path / "builds", code=2).stderr


def test_gaps_explain_diff_and_rollback(folder, giant):
    assert "Tools" in giant("show", folder, "--gaps").stdout.splitlines()[-1]
    assert "Tools > Drills > hammer drill" in giant("explain", folder, "hamer drill").stdout
    publish(folder, shop())
    assert giant("diff", folder, "--json").lines == []
    publish(folder, [*shop(), node("bed")])
    assert "1 added" in giant("diff", folder).stdout
    assert giant("rollback", folder, "--json").lines == [{"build": 2, "withdrawn": 3}]
    assert "bed" not in ids_of(folder)


def test_an_edited_export_goes_back_and_can_be_undone(folder, giant):
    before = statuses_of(folder)
    path = edited_export(folder, {"sofa": ("Ａccept ", ""), "settee → sofa": ("reject", "")})
    assert giant("decide", folder, path, "--who", "ann", "--json").lines[0]["decided"] == 2
    assert statuses_of(folder)["sofa"] == "accepted"
    assert "settee → sofa" in giant("show", folder, "--decisions").stdout
    giant("decide", folder, "--undo", "--who", "ann")
    assert statuses_of(folder) == before


@pytest.mark.parametrize(("encoding", "delimiter"), [("utf-8-sig", ";"), ("utf-16", "\t"), ("gbk", ",")])
def test_a_sheet_is_read_as_excel_saves_it_and_twice_does_no_harm(folder, encoding, delimiter):
    edits = {
        "Tools": ("rename", "'=Tools"),
        "无线耳机": ("重命名", "无线蓝牙耳机"),
        "sofa": ("move", "7"),
        "couch": ("merge", ids_of(folder)["sofa"]),
    }
    path = edited_export(folder, edits, encoding, delimiter)
    assert [decide_from(folder, path)["decided"] for _ in range(2)] == [4, 0]
    assert ("sofa", "=Tools") in isa_of(folder)
    assert "无线蓝牙耳机" in ids_of(folder)


def test_bad_rows_are_named_and_nothing_is_decided(folder, tmp_path):
    path = tmp_path / "decisions.csv"
    path.write_text("id,decision,value\n12,reject,\n99,accept,\n007,acept,\n007,,Hardware\n")
    with pytest.raises(InputError, match=r"(?s)row 3: no node.*row 4: 'acept'.*row 5: it has a value but no"):
        decide_from(folder, path)
    assert Ontology(folder).decisions()["total"] == 0


def test_a_target_may_be_named_by_a_label_that_only_it_has(tmp_path):
    folder = tmp_path / "ontology"
    publish(folder, [seed("a", "Tools"), seed("b", "Washers"), seed("c", "Washers"), node("saw")])
    decide_from(folder, edited_export(folder, {"saw": ("move", "tools")}))
    assert ("saw", "Tools") in isa_of(folder)
    for unclear in ("Washers", "Too"):
        with pytest.raises(InputError, match="no node has the id"):
            decide_from(folder, edited_export(folder, {"saw": ("move", unclear)}))


def test_a_number_that_fits_two_ids_is_not_guessed(tmp_path):
    publish(tmp_path / "ontology", [seed("07", "Tools"), seed("007", "Toys")])
    with pytest.raises(InputError, match="no node has the id '7'"):
        decide_from(
            Ontology(tmp_path / "ontology"), edited_export(tmp_path / "ontology", {"Toys": ("reject", "")})
        )


def test_a_sheet_does_not_overrule_someone_who_decided_after_its_export(folder):
    path = edited_export(folder, {"sofa": ("reject", "")})
    decide(folder, ("sofa", "accept"), who="ann")
    with pytest.raises(Conflict, match="'ann' accepted 'sofa' after this file was exported"):
        decide_from(folder, path, who="bob")
    decide_from(folder, edited_export(folder, {"sofa": ("reject", "")}), who="bob")
    assert statuses_of(folder)["sofa"] == "rejected"


def test_an_export_never_replaces_the_store(folder, giant):
    before = ids_of(folder)
    done = giant("export", folder, "-o", folder / "ontology.sqlite", code=2)
    assert "is a database" in done.stderr
    assert ids_of(folder) == before


def test_the_files_ending_chooses_the_format_unless_one_is_named(folder, giant, tmp_path):
    file = tmp_path / "review.csv"
    giant("export", folder, "-o", file)
    assert file.read_text("utf-8-sig").startswith("id,kind,label")
    giant("export", folder, "-o", file, "--format", "jsonl")
    assert file.read_text("utf-8").startswith('{"id"')
