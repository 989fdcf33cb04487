import pytest

from giant.errors import InputError
from giant.tagging.labelling import Labeller

KINDS = {
    "fruit": "apple pear banana",
    "pet": "dog cat hamster",
    "tech_company": "apple google microsoft",
    "thing": "apple pear dog cat google " + " ".join(f"item{n}" for n in range(300)),
    "porn_site": "google microsoft",
}


@pytest.fixture(scope="module")
def counts(tmp_path_factory):
    file = tmp_path_factory.mktemp("counts") / "isa.tsv"
    rows = [
        f"{term}\t{kind}\t{50 if kind != 'thing' else 20}"
        for kind, terms in KINDS.items()
        for term in terms.split()
    ]
    file.write_text("\n".join([*rows, "fruit\tapple\t1"]) + "\n")  # text yields cycles
    return file


def test_description_length_shares_words_out_and_ignores_noise(counts):
    [found] = Labeller(counts).label([["apples", "pear", "banana", "dog", "cat", "hamster", "item7", "zzz"]])
    assert {each["label"]: each["words"] for each in found} == {
        "fruit": ["apples", "pear", "banana"],
        "pet": ["dog", "cat", "hamster"],
    }


@pytest.mark.parametrize("method", ["mdl", "centrality"])
def test_the_other_words_choose_a_sense(counts, method):
    bags = [["apple", "pear", "banana"], ["apple", "google", "microsoft"], ["zzz"], []]
    found = Labeller(counts).label(bags, method)
    assert [bag[0]["label"] if bag else None for bag in found] == ["fruit", "tech company", None, None]
    assert all("porn" not in each["label"] for bag in found for each in bag)


@pytest.mark.parametrize("method", ["mdl", "centrality"])
def test_a_taxonomy_gives_the_lowest_common_node(examples, method):
    [found] = Labeller(examples / "shop/taxonomy.csv").label([["tents", "sleeping bags", "stoves"]], method)
    assert found[0]["label"] == "Camping"


def test_a_table_with_a_header_reads_the_same_and_a_bad_count_is_named(counts, tmp_path):
    file = tmp_path / "isa.csv"
    file.write_text("term,parent,count\n" + counts.read_text().replace("\t", ","))
    assert Labeller(file).label([["dog", "cat"]]) == Labeller(counts).label([["dog", "cat"]])
    file.write_text("term,parent,count\ndog,pet,3\ncat,pet,many\n")
    with pytest.raises(InputError, match="row 3"):
        Labeller(file)
