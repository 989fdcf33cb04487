import gzip
import json

import pandas as pd
import pytest

from giant.errors import InputError
from giant.ontology.formats import read_taxonomy

LABELS = {"01": "Tools", "02": "Drills", "03": "Kits", "04": "Sets"}
EDGES = {("02", "01"), ("04", "02"), ("04", "03")}


@pytest.mark.parametrize(
    "text",
    [
        "id,label,parent\n01,Tools,\n02,Drills,01\n03,Kits,\n04,Sets,02\n04,Sets,03\n",
        "Tree\n\nParent ID;Category ID;Name\n0;01;Tools\n01;02;Drills\nNULL;03;Kits\n02|03;04;Sets\n",
        'id,name,parents\n04,Sets,"02, 03"\n01,Tools\n02,Drills,Tools\n03,Kits\n',
        "类目ID\t类目名称\t父类目ID\n01\tTools\t\n02\tDrills\t01\n03\tKits\t\n04\tSets\t02;03\n",
        "id,L1,L2,L3\n01,Tools\n02,Tools,Drills\n04,Tools,Drills,Sets\n03,Kits\n04,Kits,Sets\n",
        "id,Tier 1,Tier 2,Tier 3\n01,Tools,,\n02,,Drills,\n04,,,Sets\n03,Kits,,\n04,,Sets,\n",
        "一级类目ID,一级类目,二级类目ID,二级类目,三级类目ID,三级类目\n"
        "01,Tools,02,Drills,04,Sets\n03,Kits,04,Sets,,\n",
        "id,Category,Sub-category,Sub-sub-category\n01,Tools\n02,,Drills\n04,,,Sets\n03,Kits\n04,,Sets\n",
        "01 – Tools\n02\xa0-\xa0Tools > Drills\n03 : Kits\n04 - Kits > Sets\n04 - Tools > Drills > Sets\n",
        "id,category\n01,Tools\n02,Tools > Drills\n03,Kits\n04,Tools > Drills > Sets\n04,Kits > Sets\n",
        "# v1\r\n04 - Kits > Sets\r\n"
        "01 - Tools\r\n02 - Tools > Drills\r\n03 - Kits\r\n04 - Tools > Drills > Sets",
    ],
)  # fmt: skip
@pytest.mark.parametrize("name", ["tree.csv", "tree.txt"])
def test_every_layout_gives_the_same_taxonomy(read, shape, name, text):
    assert shape(read(name, text)) == (LABELS, EDGES)


def test_paths_without_ids_imply_their_ancestors(read, shape):
    labels, edges = shape(read("tree.txt", "家电 > 电视 >50寸\n家电 > 冰箱, 冷柜\n", saved_as="gbk"))
    assert labels == {"家电": "家电", "家电 > 电视 >50寸": "电视 >50寸", "家电 > 冰箱, 冷柜": "冰箱, 冷柜"}
    assert {parent for _, parent in edges} == {"家电"}


def test_a_dash_in_a_root_is_no_id(read):
    taxonomy = read("tree.txt", "Home - Garden\nHome - Garden > Tools\nHome - Garden > Seeds\n")
    assert list(taxonomy.nodes["label"]) == ["Home - Garden", "Tools", "Seeds"]


def test_a_frame_with_float_parents_and_lists(shape):
    frame = pd.DataFrame({"id": [1, 2], "label": ["NA", "b"], "parent": [None, 1], "aliases": [["x"], []]})
    taxonomy = read_taxonomy(frame)
    assert shape(taxonomy) == ({"1": "NA", "2": "b"}, {("2", "1")})
    assert list(taxonomy.nodes["aliases"]) == [["x"], []]


def test_gzip(tmp_path, shape):
    (tmp_path / "tree.csv.gz").write_bytes(gzip.compress(b"name,parent\nfood,\nrice,food\n"))
    assert shape(read_taxonomy(tmp_path / "tree.csv.gz"))[1] == {("rice", "food")}


def test_languages_and_deprecation(read):
    text = "id,parent,Name (en-GB),Name (zh-Hans),Definition (zh-Hans),RetiredDate\n"
    text += "1,,film,电影,影片,\n2,1,reel,,,2020\n"
    assert list(read("t.csv", text).nodes["label"]) == ["film", "reel"]
    nodes = read("t.csv", text, language="zh").nodes
    assert nodes[["label", "definition", "deprecated"]].values.tolist() == [
        ["电影", "影片", False],
        ["reel", "", True],
    ]
    assert ["label", "film", "en-gb"] in json.loads(nodes["extra"][0])["texts"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "id,label,parent\n1,a,3\n2,b,1\n3,c,2\n",
            r"row \d: the parents form a cycle: '\d' under '\d' under",
        ),
        ("id,label,parent\n1,a,1\n", "row 2: the parents form a cycle"),
        ("id,label,parent\n1,a,\n\n1,b,\n", "row 4: the id '1' is 'b' here, but 'a' at row 2"),
        ("id,label,parent\n1,a,\n2,b,9\n", "row 3: the parent '9' of '2' is missing"),
        ("id,label,parent\n1,,\n", "row 2: the node '1' has no label"),
        ("id,label,parent\n1,a,\n2,b, c,1\n", "line 3: 4 cells"),
        ("id,label,under\n1,a,\n", "no column parent"),
        ("id,text,parent\n1,a,\n", "no column label"),
        ("id,label,parent\n", "holds no taxonomy nodes"),
        ("level 1,level 2,level 3\na,,c\n", "row 2: the parent of 'c' is missing"),
        ("level 1,level 3\na,c\n", "lacks a column between level 1 and level 3"),
        ("a > b\na >  > c\n", "line 2: the path has an empty step"),
        ("id,label,parent\n0,a,\n" + "".join(f"{n + 1},a,{n}\n" for n in range(300)), "more than 200 levels"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_reported_with_its_place(read, text, message):
    with pytest.raises(InputError, match=message) as caught:
        read("tree.csv", text)
    assert "tree.csv" in str(caught.value)
