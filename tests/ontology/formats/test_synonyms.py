import pytest


@pytest.fixture
def rules(snapshot, exported):
    def lines(nodes=None, options=None, **tables):
        path = exported(snapshot(nodes or {}, **tables), "solr", **options or {})
        return [line for line in path.read_text(encoding="utf-8").splitlines() if line[0] != "#"]

    return lines


def swap(term, replacement, **columns):
    return {"term": term, "replacement": replacement, **columns}


def test_a_rule_runs_one_way_and_keeps_the_term(rules):
    assert rules(
        {"a": "Air Conditioner", "w": "workbench"},
        aliases=[("a", "air conditoner", "misspelling"), ("w", "work bench", "variant")],
        substitutions=[swap("fridge", "refrigerator"), swap("fridge", "icebox"), swap("西红柿", "番茄")],
        catalogue=["air", "work", "bench", "refrigerator"],
    ) == [
        "air conditoner => air conditoner, air conditioner",
        "fridge => fridge, icebox, refrigerator",
        "work bench => work bench, workbench",
        "西红柿 => 西红柿, 番茄",
    ]


def test_only_sure_and_accepted_rules_unless_proposed_is_named(rules):
    ontology = {
        "nodes": {"p": "sofa", "a": {"label": "tap", "status": "accepted"}},
        "aliases": [("p", "settee", "synonym"), ("a", "faucet", "synonym")],
        "substitutions": [
            swap("sure", "x"),
            swap("unsure", "x", safe=False),
            swap("approved", "x", safe=False, status="accepted"),
            swap("refused", "x", status="rejected"),
        ],
    }

    def terms(**options):
        return [line.split()[0] for line in rules(**ontology, options=options)]

    assert terms() == ["approved", "faucet", "sure"]
    assert terms(status=["accepted"]) == ["approved", "faucet"]
    assert terms(status=["accepted", "proposed"]) == ["approved", "faucet", "settee", "sure", "unsure"]


@pytest.mark.parametrize(
    ("term", "replacement"),
    [
        ("wine", "wine cooler"), ("hammer drill", "drills"), ("红酒", "红酒柜"),  # an added head
        ("sofa", "furniture"), ("furniture", "sofa"),  # an ancestor
        ("wire rack", "wine rack"), ("couches", "sofa"), ("dry wall", "drywall"),  # the catalogue's own
        ("c++", "cpp"), ("!!!", "sofa"), ("lamp table", "table lamp"), ("pron", "porn"),
    ],
)  # fmt: skip
def test_what_could_damage_search_is_never_written(rules, term, replacement, caplog):
    assert not rules(
        {"f": "Furniture", "s": "seating", "c": "sofa"},
        edges=[("c", "s"), ("s", "f")],
        substitutions=[swap(term, replacement, status="accepted")],
        catalogue=["wire", "couch", "dry wall"],
    )
    assert "1 accepted substitutions are left out" in caplog.text


def test_a_number_is_never_respelled(rules):
    assert not rules({"b": "40w bulb"}, aliases=[("b", "60w bulb", "misspelling")])


def test_adult_and_rejected_nodes_make_no_rules(rules):
    nodes = {"a": {"label": "lewd", "adult": True}, "r": {"label": "junk", "status": "rejected"}}
    aliases = [("a", "lewdd", "misspelling"), ("r", "junck", "misspelling")]
    assert not rules(nodes, aliases=aliases, substitutions=[swap("rude", "lewd")])


def test_a_rejected_substitution_does_not_return_as_an_alias(rules):
    rejected = [swap("trex", "tex", status="rejected")]
    assert not rules({"t": "tex board"}, aliases=[("t", "trex board", "misspelling")], substitutions=rejected)


def test_the_parsers_signs_are_escaped(rules):
    assert rules(substitutions=[swap("a,b => c\\", "two\nlines")]) == [
        r"a\,b \=\> c\\ => a\,b \=\> c\\, two lines"
    ]
