import numpy as np
import pandas as pd
import pytest

from giant import build_ontology
from giant.errors import InputError
from giant.taxonomy.drafts import add_nodes
from giant.taxonomy.entities import relate_entities
from giant.taxonomy.entity_list import read_entities
from giant.taxonomy.membership import PRIOR, fit_weights


def listed(*rows):
    return read_entities(pd.DataFrame(rows, columns=["id", "name", "aliases", "type"]))


def test_rows_of_one_entity_are_joined(tmp_path):
    path = tmp_path / "entities.csv"
    path.write_text("Entity,Type,Synonyms\n贫血,疾病,血虚|贫血症\n头晕,症状,\n贫血,症状,\n", encoding="utf-8")
    entities = read_entities(path)
    assert entities["name"].tolist() == ["贫血", "头晕"]
    assert entities.loc[0, ["types", "aliases"]].tolist() == [["疾病", "症状"], ["血虚", "贫血症"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n1,Oslo\n1,Bergen\n", "line 3: the id '1' has another name on line 2"),
        ("id,name\n1,Oslo\n2,\n", "line 3: the name is empty"),
        ("id,name\n", "lists no entities"),
    ],
)
def test_a_faulty_list_is_refused_with_its_place(tmp_path, text, message):
    (tmp_path / "entities.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_entities(tmp_path / "entities.csv")


def test_a_listed_entity_that_is_mined_is_one_node_and_one_never_mentioned_is_none(start, edges):
    clicked = {"big apple": ["Weekend Guide"], "new york": ["Subway Map"], "ferry": ["Oslo Ferry Times"]}
    log, draft = start(clicked, entities=["big apple"])
    cities = listed(
        ("c1", "New York", "Big Apple", "city"), ("c2", "Oslo", "", "city"), ("c3", "Lima", "", "city")
    )
    draft = relate_entities(draft, log, cities)
    entities = draft.nodes[draft.nodes["kind"] == "entity"]
    found = entities[["given_id", "label", "clicks"]].to_numpy().tolist()
    assert found == [["c1", "New York", 2], ["c2", "Oslo", 0]]
    assert edges(draft) == {("New York", "city"), ("Oslo", "city")}


def test_an_id_of_the_taxonomy_cannot_name_something_else(start):
    log, draft = start({"oslo": ["Oslo"]})
    draft, _ = add_nodes(draft, kind="category", label=["Travel"], source="seed", given_id="1")
    with pytest.raises(InputError, match="'Travel' in the taxonomy"):
        relate_entities(draft, log, listed(("1", "Oslo", "", "")))


def test_a_product_is_one_of_its_concept_and_a_brand_is_not(start, edges):
    clicked = {
        "tents": [
            "Alder Skylark 2 Ultralight Two Person Backpacking Tent",
            "Alder Roomy Family Dome Tent for Six",
        ],
        "alder": ["Alder Compact Folding Camp Stove with Piezo Lighter"],
    }
    log, draft = start(clicked, entities=["alder"], next_searches=[("tents", "alder")])
    assert edges(relate_entities(draft, log)) == set()
    related = relate_entities(
        draft, log, listed(("", "Alder", "", "brand"), ("", "Skylark 2", "", "product"))
    )
    assert edges(related) == {("Alder", "brand"), ("Skylark 2", "product"), ("Skylark 2", "tents")}


def test_a_brand_of_two_plain_words_is_no_product(start, edges):
    titles = [f"Blue Heron {size} Burner Propane Gas Grill with Side Shelf" for size in range(6)]
    others = [f"Alder {size} in. Folding Steel Camp Chair in Blue" for size in range(8)]
    log, draft = start(
        {"gas grill": titles, "blue heron": titles[:1], "chair": others}, entities=["blue heron"]
    )
    assert edges(relate_entities(draft, log)) == set()


def test_a_long_list_gives_all_its_names(start, edges):
    films = [f"Voyage {number} (film)" for number in range(30)]
    log, draft = start({"sea films": films})
    assert len(edges(relate_entities(draft, log))) == 30


def test_a_disease_is_not_one_of_its_own_symptoms(start, edges):
    log, draft = start({"贫血的症状": ["贫血会头晕吗", "白血病的症状和贫血一样吗"]})
    entities = listed(*[("", name, "", "症状") for name in ("贫血", "头晕", "白血病")])
    found = edges(relate_entities(draft, log, entities))
    assert {entity for entity, concept in found if concept == "贫血的症状"} == {"头晕"}


def test_an_entity_searched_next_is_a_member(start, edges):
    clicked = {"space operas": ["Ranking the great space operas of the century"], "dune": ["Dune review"]}
    log, draft = start(clicked, entities=["dune"], next_searches=[("space operas", "dune")])
    assert edges(relate_entities(draft, log)) == {("dune", "space operas")}


def test_bare_names_clicked_for_a_list_are_its_entities(start, edges):
    films = ["Night Ferry (1951 film)", "The Salt Road", "Harbour Lights (film)", "Quiet Fjord"]
    others = ["List of Norwegian films", "Ola Brekke", "Salt Road (soundtrack)", "History of cinema"]
    log, draft = start({"films by ola brekke": films + others})
    assert edges(relate_entities(draft, log)) == {(film, "films by ola brekke") for film in films}


def test_a_catalogues_few_short_titles_are_no_entities(start):
    long = [f"Marlo {size} in. Heavy Duty Steel Claw Hammer with Grip" for size in range(30)]
    log, draft = start({"brushes": ["Quick Bench Brush", "Quick Gong Brush", "Tidy Brush"], "hammer": long})
    assert "entity" not in set(relate_entities(draft, log).nodes["kind"])


def test_entities_of_the_same_searches_correlate(start, edges):
    clicked = {
        "fjord trips": ["From Oslo to Bergen by train and boat in a week"],
        "rail fares": ["What a ticket from Bergen to Oslo costs", "A cheap seat to Lima is hard to find"],
    }
    log, draft = start(clicked)
    related = relate_entities(
        draft, log, listed(*[("", name, "", "") for name in ("Oslo", "Bergen", "Lima")])
    )
    assert edges(related, "correlate") == {("Oslo", "Bergen"), ("Bergen", "Oslo")}


def test_a_log_with_enough_plain_cases_overrules_the_prior():
    place = list(PRIOR).index("wordy")
    features = np.zeros((4000, len(PRIOR)))
    features[:, 0], features[::2, place] = 1, 1
    is_member = features[:, place] > 0
    assert fit_weights(features[:4], is_member[:4])[place] < 0 < fit_weights(features, is_member)[place]


def test_a_clash_of_ids_is_refused_before_the_log_is_read(tmp_path):
    texts = {"log": "no,log\n", "seed": "id,label,parent\n1,Travel,\n", "list": "id,name\n1,Oslo\n"}
    for name, text in texts.items():
        (tmp_path / f"{name}.csv").write_text(text)
    files = {"taxonomy": tmp_path / "seed.csv", "entities": tmp_path / "list.csv"}
    with pytest.raises(InputError, match="'Travel' in the taxonomy"):
        build_ontology(tmp_path / "log.csv", tmp_path / "ontology", **files)
