"""What a large build does in partitions and on disk, done to a small one."""

import pandas as pd
import pyarrow as pa

from giant import Ontology, build, build_ontology, export
from giant.clicks import graph
from giant.cluster import local
from giant.phrases import miner
from giant.tables.spilling import spilled
from giant.taxonomy import parents, rewordings
from giant.text import analyzers, words
from pipelines.synthetic_log import HUBS, write_log


def test_small_partitions_and_spilling_change_nothing(tmp_path, monkeypatch):
    def built(name):
        build_ontology(tmp_path / "log.csv", tmp_path / name)
        snapshot = Ontology(tmp_path / name).snapshot()
        export(snapshot, "jsonl", tmp_path / f"{name}.jsonl")
        return (tmp_path / f"{name}.jsonl").read_text("utf-8"), snapshot.substitutions.to_csv()

    write_log(tmp_path / "log.csv", 10_000)
    whole = built("whole")
    assert whole[1].count("\n") > 3
    for module, name, value in [
        (build, "SPILLED_SHARE", 0),
        (local, "usable_cores", lambda: 2),
        (local, "_ROWS", 400),
        (miner, "PARTITION", miner.BATCH),
        (analyzers, "PARTITION_TOKENS", 2000),
        (analyzers, "_FETCHED", 700),
        (words, "_CHUNK", 100),
        (graph, "_PRODUCT_CELLS", 1000),
        (parents, "_PARTITION", 200),
        (rewordings, "_CASES", 200),
    ]:
        monkeypatch.setattr(module, name, value)
    assert built("parts") == whole


def test_a_spilled_table_takes_no_memory_of_arrows():
    before = pa.total_allocated_bytes()
    table = pd.DataFrame({"text": pd.array(["drill"] * 100_000, "string[pyarrow]"), "clicks": 1})
    table = spilled(table, 1000)
    assert pa.total_allocated_bytes() - before < 1000
    assert table.iloc[-1].tolist() == ["drill", 1]


def test_the_seeded_log_has_a_tail_hubs_and_a_growing_vocabulary(tmp_path):
    small, again, large = (pd.read_csv(write_log(tmp_path / "log", rows)) for rows in (5000, 5000, 50_000))
    assert small.equals(again)
    counts = large["query"].value_counts()
    assert counts.iloc[0] > 1000 * counts.median()
    assert large.groupby("title")["query"].nunique().idxmax() in HUBS
    names = [{title.split()[0] for title in log.title} for log in (small, large)]
    assert len(names[1]) > 3 * len(names[0])
