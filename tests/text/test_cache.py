import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from giant import cache
from giant.cache import FILE, ContentCache


def computed(folder, keys, namespace="model 1"):
    """Fetch the keys, check their values, and give those that were not in the cache."""
    new = []

    def compute(places):
        new.extend(keys[place] for place in places)
        return [key.upper().encode() * 20 for key in new]

    assert ContentCache(folder, namespace).fetch(keys, compute) == [key.upper().encode() * 20 for key in keys]
    return new


def test_each_key_is_computed_once_for_each_model(tmp_path):
    folder = tmp_path / "new" / "cache"
    assert computed(folder, ["b", "", "a", "b"]) == ["b", "", "a"]
    assert computed(folder, ["c", "a", ""]) == ["c"]
    assert computed(folder, []) == []
    assert computed(folder, ["a"], "model 2") == ["a"]
    assert computed(folder, ["a"]) == []


def test_entries_go_only_when_long_unused(tmp_path, monkeypatch):
    start = time.time()
    computed(tmp_path, ["used", "unused"])
    for day in (40, 80):
        monkeypatch.setattr(time, "time", lambda day=day: start + day * 86400)
        assert computed(tmp_path, ["used", f"day {day}"]) == [f"day {day}"]
    assert computed(tmp_path, ["used", "unused"]) == ["unused"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:20000] + bytes(9000) + data[29000:],
        lambda data: data.replace(b"KEY 7", b"KEY 8"),
    ],
)
def test_a_damaged_cache_gives_right_values_and_heals(tmp_path, damage):
    keys = [f"key {number}" for number in range(500)]
    computed(tmp_path, keys)
    (tmp_path / FILE).write_bytes(damage((tmp_path / FILE).read_bytes()))
    assert computed(tmp_path, keys)
    assert computed(tmp_path, keys) == []


def test_a_cache_that_cannot_be_made_is_done_without(tmp_path, caplog):
    (tmp_path / "file").touch()
    assert computed(tmp_path / "file", ["a"]) == ["a"]
    assert caplog.text.count("Working without it") == 1


def test_a_locked_cache_is_done_without_and_kept(tmp_path, monkeypatch):
    computed(tmp_path, ["a"])
    monkeypatch.setattr(cache, "_WAIT_SECONDS", 0.01)
    with closing(sqlite3.connect(tmp_path / FILE)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert computed(tmp_path, ["a"]) == ["a"]
    assert computed(tmp_path, ["a"]) == []


def test_two_processes_fill_one_cache(tmp_path):
    code = """
import sys
from giant.cache import ContentCache
for round in range(30):
    keys = [f"{name} {round}" for name in (sys.argv[2], "both")]
    ContentCache(sys.argv[1], "model 1").fetch(keys, lambda new: [keys[n].upper().encode() * 20 for n in new])
"""
    writers = [subprocess.Popen([sys.executable, "-c", code, tmp_path, name]) for name in ("one", "two")]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert computed(tmp_path, [f"{name} {n}" for name in ("one", "two", "both") for n in range(30)]) == []
