import csv
import json
import logging
import re

import pytest
import rdflib
import skosify
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import OWL, RDF, RDFS, SKOS, Literal, URIRef

from giant.errors import InputError
from giant.ontology.formats import export, read_taxonomy

BASE = "https://example.org/ontology/"
TAXONOMIES = [
    ("skos", "x.ttl"), ("skos", "x.rdf"), ("skos", "x.jsonld"), ("owl", "x.owl"), ("owl", "x.nt"),
    ("paths", "x.txt"), ("csv", "x.csv"), ("jsonl", "x.jsonl"),
]  # fmt: skip
AWKWARD = [
    '5" nail, "big"', "a => b", "a > b", "two\nlines", "cr\r\nlf",
    "=1+1", "'@x", "#1", "c:\\new\\", "<b>&amp;", "a|b;c", "电钻",
]  # fmt: skip


def lines_of(path):
    return {line["id"]: line for line in map(json.loads, path.read_text(encoding="utf-8").splitlines())}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def shop(snapshot):
    seed = {"source": "seed", "kind": "category", "score": 0.0}
    rdf = {
        "iri": "http://shop.example/Tools",
        "language": "en",
        "texts": [["label", "Tool", "en"], ["label", "工具", "zh"]],
    }
    return snapshot(
        {
            "t": {"label": "Tools", "extra": json.dumps(rdf), **seed},
            "d": {"label": "drill", "score": 0.2, "clicks": 5},
            "h": {"label": "hammer drill", "status": "accepted", "score": 0.1, "clicks": 9},
            "e": {"label": "acme x1", "kind": "entity"},
            "no": {"label": "junk", "status": "rejected"},
            "old": {"label": "fax", "status": "retired"},
        },
        edges=[("d", "t"), ("h", "isA", "d", 0.7), ("e", "h"), ("e", "correlate", "d", 0.6)],
        aliases=[
            ("h", "hamer drill", "misspelling"),
            ("h", "impact; drill", "synonym"),
            ("t", "工具", "given"),
        ],
        queries=[("h", "hammer drills", 6), ("h", "hamer drill", 3)],
        substitutions=[
            {"term": "fridge", "replacement": "refrigerator", "evidence": '[{"query": "fridge"}]'}
        ],
    )


def test_jsonl_is_the_contract(shop, exported):
    lines = lines_of(exported(shop, "jsonl"))
    assert lines["h"] == {
        "id": "h", "kind": "concept", "label": "hammer drill", "aliases": ["hamer drill", "impact; drill"],
        "status": "accepted", "clicks": 9, "queries": ["hammer drills", "hamer drill"],
        "edges": [{"type": "isA", "to": "d", "score": 0.7}], "merged_ids": [],
    }  # fmt: skip
    assert (lines["no"]["status"], lines["old"]["status"]) == ("rejected", "retired")


def test_csv_is_ready_for_excel_and_decisions(shop, exported):
    path = exported(shop, "csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbfid,")
    first, *others, last = rows_of(path)
    assert (first["id"], first["parent_label"], first["decision"], first["value"]) == ("h", "drill", "", "")
    assert {"rejected", "retired"} < {row["status"] for row in others}
    assert (last["id"], last["kind"], last["label"]) == ("s0", "substitution", "fridge → refrigerator")


def test_no_csv_cell_is_a_formula(snapshot, exported):
    texts = ["=1+1", "+1", "-1", "@a", "\t=1", "\r=1"]
    ontology = snapshot({text: text for text in texts}, queries=[(text, text, 1) for text in texts])
    for row, text in zip(rows_of(exported(ontology, "csv")), texts, strict=True):
        assert row["id"] == row["label"] == row["queries"] == "'" + text


@pytest.mark.parametrize("format", ["skos", "owl", "paths", "neo4j"])
def test_only_jsonl_and_csv_hold_rejected_and_retired_nodes(shop, format, capsys, exported):
    export(shop, format)
    text = capsys.readouterr().out
    assert ("hammer drill" in text, "junk" in text, "fax" in text) == (True, False, False)
    with pytest.raises(InputError, match="jsonl or csv"):
        exported(shop, format, status=["retired"])


@pytest.mark.parametrize(("format", "name"), TAXONOMIES)
def test_reading_back_gives_the_same_nodes_and_edges(snapshot, exported, shape, format, name):
    labels = {"0": "root", "twin 1": "twin", "#twin/2": "twin", "-é%": "leaf", "http://x.org/a#b": "leaf"}
    labels |= {f"00{n}": label for n, label in enumerate(AWKWARD)}
    edges = {
        ("twin 1", "0"),
        ("#twin/2", "0"),
        ("-é%", "twin 1"),
        ("http://x.org/a#b", "#twin/2"),
        ("twin 1", "002"),
    }
    edges |= {(f"00{n}", f"00{n - 1}") for n in range(1, len(AWKWARD))}
    assert shape(read_taxonomy(exported(snapshot(labels, sorted(edges)), format, name))) == (labels, edges)


@settings(max_examples=25)
@given(st.data())
def test_any_labels_and_hierarchy_survive(snapshot, shape, tmp_path_factory, data):
    text = st.text(" \"'\\>=,|#-:;\nnu电", min_size=1, max_size=6).map(str.strip).filter(bool)
    labels = {f"n{n}": label for n, label in enumerate(data.draw(st.lists(text, min_size=2, max_size=6)))}
    pairs = [(child, parent) for child in labels for parent in labels if parent < child]
    edges = data.draw(st.sets(st.sampled_from(pairs)))
    format, name = data.draw(st.sampled_from(TAXONOMIES))
    export(snapshot(labels, sorted(edges)), format, path := tmp_path_factory.mktemp("any") / name)
    assert shape(read_taxonomy(path)) == (labels, edges)


@pytest.mark.parametrize("name", ["x.ttl", "x.rdf", "x.jsonld"])
def test_another_parser_reads_the_same_labels(snapshot, exported, name):
    graph = rdflib.Graph().parse(
        exported(snapshot(dict(enumerate_ids([*AWKWARD, "bell\x07s"]))), "skos", name)
    )
    assert set(map(str, graph.objects(None, SKOS.prefLabel))) == {*AWKWARD, "bell s"}


def enumerate_ids(labels):
    return ((f"n{n}", label) for n, label in enumerate(labels))


def test_skosify_finds_no_fault(shop, exported, caplog):
    path = exported(shop, "skos", "x.ttl")
    caplog.clear()
    with caplog.at_level(logging.WARNING):
        checked = skosify.skosify(str(path))
    assert caplog.messages == []
    assert len(set(checked.subjects(RDF.type, SKOS.Concept))) == 4


def test_a_seed_node_keeps_its_iri_and_languages(shop, exported):
    graph = rdflib.Graph().parse(exported(shop, "skos", "x.ttl", base_iri="https://my.example/terms"))
    tools = URIRef("http://shop.example/Tools")
    assert set(graph.objects(tools, SKOS.prefLabel)) == {Literal("Tools", "en"), Literal("工具", "zh")}
    assert (URIRef("https://my.example/terms/d"), SKOS.broader, tools) in graph
    assert list(graph.objects(None, SKOS.hiddenLabel)) == [Literal("hamer drill", "en")]


def test_additions_point_to_the_seed_and_say_nothing_of_it(shop, exported):
    graph = rdflib.Graph().parse(
        exported(shop, "owl", "x.owl", additions_only=True, status=["accepted"]), "xml"
    )
    assert set(graph.subjects(RDF.type, OWL.Class)) == {URIRef(f"{BASE}h")}
    assert list(graph.objects(None, RDFS.subClassOf)) == [URIRef("http://shop.example/Tools")]
    paths = exported(shop, "paths", additions_only=True, status=["accepted"])
    assert paths.read_text() == "h - Tools > hammer drill\n"


def test_a_filter_links_to_the_nearest_kept_ancestor(shop, exported):
    lines = lines_of(exported(shop, "jsonl", min_score=0.5, status=["proposed", "accepted"]))
    assert {id: line["edges"] for id, line in lines.items()} == {
        "t": [],
        "h": [{"type": "isA", "to": "t", "score": 0.7}],
        "e": [{"type": "isA", "to": "h", "score": 0.8}],
    }


def test_a_filter_makes_no_shortcut(snapshot, exported):
    nodes = {"top": "a", "kept": "b", "weak": {"label": "c", "score": 0.1}, "leaf": "d"}
    ontology = snapshot(nodes, [("kept", "top"), ("weak", "top"), ("leaf", "kept"), ("leaf", "weak")])
    assert [edge["to"] for edge in lines_of(exported(ontology, "jsonl", min_score=0.5))["leaf"]["edges"]] == [
        "kept"
    ]


def test_neo4j_import_files(shop, exported):
    folder = exported(shop, "neo4j")
    nodes = {row["id:ID"]: row for row in rows_of(folder / "nodes.csv")}
    assert set(nodes) == {"t", "d", "h", "e"}
    assert (nodes["e"][":LABEL"], nodes["h"]["aliases:string[]"]) == (
        "Node;Entity",
        "hamer drill;impact； drill",
    )
    assert {":START_ID": "h", ":END_ID": "d", ":TYPE": "IS_A", "score:float": "0.7"} in rows_of(
        folder / "relationships.csv"
    )


def test_text_in_a_cypher_script_stays_in_its_strings(snapshot, exported):
    labels = [*AWKWARD, "\\u0022]]; RETURN 1", "\\\x01"]
    script = exported(snapshot(dict(enumerate_ids(labels))), "neo4j", "x.cypher").read_text(encoding="utf-8")
    assert [row[1] for row in json.loads(re.search("UNWIND (.*) AS row", script)[1])] == labels
    assert "\\u0022" not in script


@pytest.mark.parametrize("format", ["jsonl", "csv", "skos", "owl", "paths", "neo4j", "solr"])
def test_an_empty_ontology_can_be_exported(snapshot, exported, format):
    assert exported(snapshot({}), format, min_score=0.5).exists()


@pytest.mark.parametrize(("format", "file"), [("jsonl", "export"), ("neo4j", "export/nodes.csv")])
def test_a_failed_export_leaves_the_old_one(shop, snapshot, exported, tmp_path, format, file):
    exported(shop, format)
    before = (tmp_path / file).read_bytes(), sorted(tmp_path.rglob("*"))
    broken = snapshot({"a": "a", "b": "b"}, [("a", "correlate", "b", "no number")])
    with pytest.raises(ValueError, match="no number"):
        exported(broken, format)
    assert ((tmp_path / file).read_bytes(), sorted(tmp_path.rglob("*"))) == before


def test_a_bad_base_iri_is_refused(shop, exported):
    with pytest.raises(InputError, match="base IRI 'my terms'"):
        exported(shop, "skos", base_iri="my terms")
