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
        catalogue=["air", "air conditioner", "work", "bench", "workbench"],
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
        "catalogue": ["sofa"],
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


@pytest.mark.parametrize(
    ("term", "replacement"),
    [("ibeam", "beam"), ("krass sink", "brass sink"), ("fen", "fern"), ("tji", "tpi"), ("pasc", "pass")],
)
def test_a_rash_respelling_awaits_an_analyst(rules, term, replacement):
    assert not rules(substitutions=[swap(term, replacement)])
    assert rules(substitutions=[swap(term, replacement, status="accepted")])


def test_a_number_is_never_respelled(rules):
    assert not rules({"b": "40w bulb"}, aliases=[("b", "60w bulb", "misspelling")], catalogue=["40w bulb"])


def test_a_respelling_into_a_phrase_that_no_title_has_is_left_out(rules):
    assert rules(
        {"p": "dog pop", "b": "dog beds"},
        aliases=[("p", "dog poop", "misspelling"), ("b", "dog bedds", "misspelling")],
        catalogue=["dog", "pop", "bed", "dog bed"],
    ) == ["dog bedds => dog bedds, dog beds"]


def test_adult_and_rejected_nodes_make_no_rules(rules):
    nodes = {"a": {"label": "lewd", "adult": True}, "r": {"label": "junk", "status": "rejected"}}
    aliases = [("a", "lewdd", "misspelling"), ("r", "junck", "misspelling")]
    assert not rules(nodes, aliases=aliases, substitutions=[swap("rude", "lewd")], catalogue=["lewd", "junk"])


def test_a_rejected_substitution_does_not_return_as_an_alias(rules):
    rejected = [swap("trex", "tex", status="rejected")]
    ontology = {"aliases": [("t", "trex board", "misspelling")], "catalogue": ["tex board"]}
    assert rules({"t": "tex board"}, **ontology)
    assert not rules({"t": "tex board"}, **ontology, substitutions=rejected)


def test_the_parsers_signs_are_escaped(rules):
    assert rules(substitutions=[swap("a,b => c\\", "two\nlines")]) == [
        r"a\,b \=\> c\\ => a\,b \=\> c\\, two lines"
    ]
