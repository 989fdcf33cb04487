import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import rdflib

from giant.errors import InputError

X = "http://example.org/t/"
PREFIXES = f"""@prefix : <{X}> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
THESAURUS = f"""{PREFIXES}
:scheme a skos:ConceptScheme ; skos:prefLabel "Food" .
:1 a skos:Concept ; skos:prefLabel "food"@en, "食物"@zh-Hans, "Essen"@de ; skos:narrower :2 .
:2 a skos:Concept ; skos:prefLabel "rice"@en ; skos:altLabel "paddy"@en, "Reis"@de ;
    skos:definition "A grain"@en .
:3 skos:broader :2 ; xl:prefLabel [ xl:literalForm "wild rice"@en ] ; owl:deprecated true .
"""
XML = """<?xml version="1.0" encoding="{encoding}"?>
<!DOCTYPE rdf:RDF [ <!ENTITY site 'http://example.org/'> <!ENTITY t "&site;t/"> {entities} ]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"
    xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
  <owl:Class rdf:about="&t;1"><rdfs:label xml:lang="zh">{label}</rdfs:label></owl:Class>{more}
</rdf:RDF>"""


def xml(encoding="UTF-8", entities="", label="食物", more=""):
    return XML.format(encoding=encoding, entities=entities, label=label, more=more)


@pytest.mark.parametrize("syntax", ["turtle", "xml", "pretty-xml", "json-ld", "nt"])
def test_skos_in_each_syntax_whatever_the_file_is_called(read, syntax):
    taxonomy = read("thesaurus", rdflib.Graph().parse(data=THESAURUS).serialize(format=syntax))
    assert taxonomy.nodes.drop(columns="extra").values.tolist() == [
        [f"{X}1", "food", "", [], False],
        [f"{X}2", "rice", "A grain", ["paddy"], False],
        [f"{X}3", "wild rice", "", [], True],
    ]
    assert taxonomy.parents.values.tolist() == [[f"{X}2", f"{X}1"], [f"{X}3", f"{X}2"]]


def test_the_language_is_a_preference(read):
    assert list(read("t.ttl", THESAURUS, language="zh").nodes["label"]) == ["食物", "rice", "wild rice"]


def test_owl_classes_but_not_expressions(read, shape):
    text = """:Pizza a owl:Class ; rdfs:subClassOf owl:Thing, [ a owl:Restriction ] ; rdfs:label "Tarte"@fr .
    :CheesyPizza a owl:Class ; owl:equivalentClass [ a owl:Class ; owl:intersectionOf ( [] :Pizza ) ] ."""
    assert shape(read("t.owl", PREFIXES + text)) == (
        {f"{X}Pizza": "Pizza", f"{X}CheesyPizza": "Cheesy Pizza"},
        {(f"{X}CheesyPizza", f"{X}Pizza")},
    )


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "GBK"])
def test_xml_with_internal_entities(read, shape, encoding):
    assert shape(read("t.owl", xml(encoding), saved_as=encoding))[0] == {f"{X}1": "食物"}


@pytest.fixture
def server():
    """A local address, and the requests that it got."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}/", requests
        http.shutdown()


def test_nothing_outside_the_file_is_read(read, server, tmp_path, caplog):
    address, requests = server
    (tmp_path / "other.txt").write_text("other")
    for outside in (address, (tmp_path / "other.txt").as_uri()):
        with pytest.raises(InputError, match="entity"):
            read("t.owl", xml(entities=f'<!ENTITY e SYSTEM "{outside}">', label="&e;"))
    with pytest.raises(InputError, match="remote @context"):
        read("t.jsonld", json.dumps({"@context": address, "@id": X}))
    owl = read(
        "t.ttl", f"{PREFIXES} : owl:imports <{address}> . :a a owl:Class ; rdfs:subClassOf :imported ."
    )
    obo = read("t.obo", f"import: {address}\n\n[Term]\nid: A:1\nname: a\nis_a: B:1\n")
    assert (len(owl.nodes), len(owl.parents), len(obo.nodes), len(obo.parents)) == (1, 0, 1, 0)
    assert caplog.text.count("outside the file") == 2
    assert requests == []


def test_obo(read):
    taxonomy = read(
        "terms",
        r"""format-version: 1.2
idspace: Y http://example.org/y/

[Term]
id: X:1
name: wow\! colour {source="a"} ! a comment
def: "Said \"so\"! Yes." [X:ref]
synonym: "color" EXACT []
synonym: "shade" []
own_tag: anything

[Term]
id: Y:2
name: red
is_a: X:1 {by="me"} ! colour
is_obsolete: true

[Typedef]
id: part_of
""",
    )
    assert taxonomy.nodes.drop(columns="extra").values.tolist() == [
        ["X:1", "wow! colour", 'Said "so"! Yes.', ["color"], False],
        ["Y:2", "red", "", [], True],
    ]
    assert taxonomy.parents.values.tolist() == [["Y:2", "X:1"]]
    iris = [json.loads(extra)["iri"] for extra in taxonomy.nodes["extra"]]
    assert iris == ["http://purl.obolibrary.org/obo/X_1", "http://example.org/y/2"]


GROWING = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (THESAURUS + ":1 skos:broader :3 .", "cycle"),
        (THESAURUS + ":1 skos:broader :typo .", f"parent '{X}typo' of '{X}1' is missing"),
        (THESAURUS + ":1 skos:narrower :typo .", f"'{X}typo'.*missing"),
        (THESAURUS + ':2 skos:prefLabel "corn"@en .', "conflicting labels 'corn' and 'rice'"),
        (THESAURUS[:-30], "not valid Turtle.*line 9"),
        (PREFIXES, "holds no taxonomy nodes"),
        (xml()[:-12], "not valid RDF/XML.*line 5"),
        (xml(entities='<!ENTITY e0 "long">' + GROWING, label="&e10;"), "not valid RDF/XML"),
        ('<?xml version="1.0"?><Ontology><Declaration></Declaration></Ontology>', "OWL/XML"),
        ('{"@graph": ' * 100_000, "nested too deeply"),
        ("[Term]\nid: A:1\nname: a\nis_a: A:2\n", "line 1: the parent 'A:2' of 'A:1' is missing"),
        ("[Term]\nid: A:1\nname: a\n[Term]\nid: A:1\nname: b\n", "line 4: the id 'A:1' is 'b' here"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_fault_is_reported_with_its_place(read, text, message):
    with pytest.raises(InputError, match=message):
        read("terms", text)
