import subprocess
import sys

from giant.applying import tag


def test_tag_writes_a_line_for_each_document(giant, examples):
    shop = examples / "shop"
    lines = giant(
        "tag", shop / "articles.jsonl", "--ontology", shop / "taxonomy.csv", "--top", 2, "--json"
    ).lines
    assert [line["id"] for line in lines] == [f"a{n:02}" for n in range(1, 25)]
    first, second = lines[10]["tags"]
    assert (first["id"], first["label"]) == ("t10", "Hiking Boots")
    assert 1 >= first["score"] >= second["score"] > 0


def test_a_file_with_no_text_is_refused(giant, examples, tmp_path):
    (tmp_path / "prices.csv").write_text("id,price\n1,2\n")
    done = giant("tag", tmp_path / "prices.csv", "--ontology", examples / "shop/taxonomy.csv", code=2)
    assert "has no column text" in done.stderr


def test_label_names_the_words_and_says_which_it_left(giant, examples):
    done = giant(
        "label", examples / "shop/taxonomy.csv", "skillets", "saucepans", "dutch ovens", "zzz\x1b[31m"
    )
    assert "Cookware" in done.stdout
    assert "Not covered: zzz" in done.stdout
    assert "\x1b" not in done.stdout


def test_label_takes_a_pasted_list(giant, examples):
    assert "Cookware" in giant("label", examples / "shop/taxonomy.csv", "skillets, saucepans、woks").stdout


def test_tagging_never_loads_torch(examples):
    code = "import sys, giant.applying as a; a.tag(['tents'], sys.argv[1]); sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code, examples / "shop/taxonomy.csv"], check=True)


def test_workers_give_the_same_lines_in_order(examples):
    from distributed import LocalCluster

    documents = [{"id": str(n), "title": ("Tents", "Kettles", "Lanterns")[n % 3]} for n in range(700)]
    taxonomy = examples / "shop/taxonomy.csv"
    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        lines = tag(documents, taxonomy, scheduler=cluster.scheduler_address, top=1)
    assert lines == tag(documents, taxonomy, top=1)
    assert [line["tags"][0]["label"] for line in lines] == [each["title"] for each in documents]


def test_a_text_file_is_one_document_unless_it_has_a_header(examples, tmp_path):
    taxonomy = examples / "shop/taxonomy.csv"
    title, text = "Choosing hiking boots", "Abstract\nGood boots, thick socks, and a café at the end."
    (tmp_path / "post.txt").write_text(f"{title}\n\n{text}", encoding="cp1252")
    (tmp_path / "table.txt").write_text("title\ttext\nTents\tA dome tent\nWoks\tA steel wok\n")
    expected = tag([{"id": "post.txt", "title": title, "text": text}], taxonomy)
    assert tag(tmp_path / "post.txt", taxonomy) == expected
    assert expected[0]["tags"][0]["label"] == "Hiking Boots"
    assert [line["id"] for line in tag(tmp_path / "table.txt", taxonomy)] == ["1", "2"]
