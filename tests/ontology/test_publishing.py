import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from giant.errors import GiantError, InputError
from giant.ontology.folder import rollback
from giant.ontology.publishing import building
from giant.ontology.reading import Ontology
from tests.ontology.drafting import decide, ids_of, isa_of, node, publish, shop, statuses_of

# Imports once, then forks a real publishing process for each order. That process sends itself a signal
# when it reaches the named function or SQL statement, or runs under a limit on the size of its files.
SABOTEUR = """
import json, os, resource, signal, sqlite3, sys
from tests.ontology.drafting import node, publish, shop

def sabotage(folder, point, how):
    def strike(text):
        if text.strip().startswith(point):
            os.kill(os.getpid(), how)
    def connect(*arguments, connect=sqlite3.connect, **options):
        database = connect(*arguments, **options)
        database.set_trace_callback(strike)
        return database
    if isinstance(point, int):
        resource.setrlimit(resource.RLIMIT_FSIZE, (point, point))
    elif point.endswith("()"):
        sys.setprofile(lambda frame, event, _: event == "call" and strike(frame.f_code.co_name + "()"))
    else:
        sqlite3.connect = connect
    try:
        publish(folder, [*shop(), node("bed")])
    except BaseException as error:
        return getattr(error, "exit_code", 130 if isinstance(error, KeyboardInterrupt) else 99)
    return 0

signal.signal(signal.SIGINT, signal.default_int_handler)
for order in sys.stdin:
    if not (child := os.fork()):
        os._exit(sabotage(*json.loads(order)))
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


@pytest.fixture(scope="module")
def sabotaged():
    if sys.platform == "win32":
        pytest.skip("needs fork and signals")
    options = {"cwd": Path(__file__).parents[2], "stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", SABOTEUR], text=True, **options) as process:

        def run(folder, point, how=0):
            print(json.dumps([str(folder), point, how]), file=process.stdin, flush=True)
            return int(process.stdout.readline())

        yield run


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("point", "build"),
    [
        ("make_edition()", 1),
        ("INSERT INTO documents", 1),
        ("CREATE INDEX index_3", 1),
        ("sync_names()", 1),
        ("INSERT INTO builds", 1),
        ("DELETE FROM builds", 1),
        ("_remove_if_unpublished()", 2),
    ],
)
def test_a_killed_build_leaves_a_whole_ontology_and_no_lock(folder, sabotaged, point, build):
    decide(folder, ("sofa", "accept"))
    before = statuses_of(folder), isa_of(folder)
    assert sabotaged(folder, point, signal.SIGKILL) == -signal.SIGKILL
    assert Ontology(folder).head().build == build
    assert (statuses_of(folder), isa_of(folder)) == (
        before[0] | {"bed": "proposed"} if build == 2 else before[0],
        before[1],
    )
    assert publish(folder, shop())["build"] == build + 1
    assert sorted(path.name for path in (folder / "builds").iterdir()) == [
        f"00000{n}.sqlite" for n in range(1, build + 2)
    ]


@pytest.mark.parametrize("point", ["CREATE TABLE ids", "make_edition()", "DELETE FROM builds"])
def test_a_killed_first_build_can_be_run_again(tmp_path, sabotaged, point):
    assert sabotaged(tmp_path, point, signal.SIGKILL) == -signal.SIGKILL
    with pytest.raises(InputError, match="holds no ontology"):
        Ontology(tmp_path)
    assert publish(tmp_path, shop())["build"] == 1
    assert not list(tmp_path.rglob("*.tmp"))


@pytest.mark.parametrize(
    ("point", "how", "code"),
    [("_pack()", signal.SIGINT, 130), ("lineage()", signal.SIGINT, 130), (60_000, 0, 1)],
)
def test_ctrl_c_or_a_full_disk_changes_nothing(folder, tmp_path, sabotaged, point, how, code):
    before = files(folder)
    assert sabotaged(folder, point, how) == code
    assert files(folder) == before
    assert sabotaged(tmp_path / "new" / "ontology", point, how) == code
    assert not (tmp_path / "new").exists()


def test_a_failed_first_build_leaves_an_existing_folder_as_it_was(tmp_path):
    (tmp_path / ".gitkeep").touch()
    with pytest.raises(GiantError, match="cycle"):
        publish(tmp_path, [node("a", "b"), node("b", "a")])
    assert [path.name for path in tmp_path.iterdir()] == [".gitkeep"]


@pytest.mark.parametrize("name", ["notes.txt", "ontology.sqlite", "builds/000001.sqlite", ".env"])
def test_a_folder_that_holds_something_else_is_refused_untouched(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("Somebody else's work. " * 20)
    before = files(tmp_path)
    with pytest.raises(InputError, match=r"another folder|new or empty folder"):
        publish(tmp_path, shop())
    assert files(tmp_path) == before
    with pytest.raises(InputError, match="is a file"):
        publish(tmp_path / name, shop())
    with pytest.raises(InputError, match="is a file"):
        publish(tmp_path / name / "below", shop())


def test_a_store_from_a_newer_version_is_refused_untouched(folder):
    with closing(sqlite3.connect(folder / "ontology.sqlite")) as ledger:
        ledger.execute("PRAGMA user_version = 99")
    before = files(folder)
    for use in (Ontology, rollback, lambda folder: publish(folder, shop())):
        with pytest.raises(InputError, match="newer version"):
            use(folder)
    assert files(folder) == before


def test_a_running_build_keeps_out_builds_and_rollbacks_but_not_analysts(folder, giant):
    with building(folder):
        assert "Another build is running" in giant("rollback", folder, code=1).stderr
        with pytest.raises(GiantError, match="Another build is running"):
            publish(folder, shop())
        decide(folder, ("sofa", "accept"))
    publish(folder, shop())
    assert statuses_of(folder)["sofa"] == "accepted"


def test_a_build_that_loses_much_evidence_is_held_back_unless_forced(folder):
    before = files(folder)
    with pytest.raises(GiantError, match=r"6 of 8 nodes \(75%\).*--force") as refusal:
        publish(folder, shop()[:3] + shop()[-1:], force=False)
    assert refusal.value.exit_code == 1
    assert files(folder) == before
    assert publish(folder, shop()[:-2], force=False)["lost_evidence"] == 2
    assert publish(folder, [], force=True)["build"] == 3


def test_a_log_cut_in_half_is_held_back_though_its_queries_are_all_there(tmp_path):
    titles = [f"Title {n}" for n in range(200)]
    publish(tmp_path, [node("saw", titles=titles), node("bed", titles=titles)])
    with pytest.raises(GiantError, match="50% less evidence"):
        publish(tmp_path, [node("saw", titles=titles[:100]), node("bed", titles=titles[:100])], force=False)


def test_merged_nodes_have_not_lost_their_evidence(tmp_path):
    publish(tmp_path, [node(word) for word in "abcdef"])
    assert publish(tmp_path, [node("a", queries=list("abcdef"))], force=False)["lost_evidence"] == 0


def test_history_is_bounded_and_rollback_walks_it(folder):
    for clicks in (1, 2, 3, 4):
        publish(folder, [*shop(), node("bed", clicks=clicks)], settings={"keep_builds": 3})
    ontology, bed = Ontology(folder), ids_of(folder)["bed"]
    assert len(list((folder / "builds").iterdir())) == 3
    assert [(point["build"], point["clicks"]) for point in ontology.clicks(bed)] == [(3, 2), (4, 3), (5, 4)]
    assert [rollback(folder)["build"] for _ in range(2)] == [4, 3]
    assert ontology.node(bed)["clicks"] == 2
    with pytest.raises(InputError, match="none to go back to"):
        rollback(folder)
    assert publish(folder, shop()).items() >= {"build": 6, "previous": 3}.items()
    assert len(list((folder / "builds").iterdir())) == 2


def test_a_damaged_build_can_be_rolled_back_or_built_over(folder):
    ids = ids_of(folder)
    for repair in (rollback, lambda folder: publish(folder, shop(), force=True)):
        path = folder / "builds" / f"{publish(folder, shop())['build']:06d}.sqlite"
        path.write_bytes(path.read_bytes()[:9000])
        with pytest.raises(GiantError, match="giant rollback"):
            publish(folder, shop(), force=False)
        repair(folder)
        assert ids_of(folder) == ids


def test_a_build_keeps_its_record_and_works_without_its_cache_in_any_folder(folder, tmp_path):
    shutil.rmtree(folder / "cache")
    moved = folder.rename(tmp_path / "a?b #1 100% 本体")
    assert Ontology(moved).record()["log"]["rows_read"] == 100
    result = publish(moved, shop())
    assert json.loads(json.dumps(result)) == result
    assert result["nodes"] == {"category": 2, "concept": 8, "entity": 1}
    assert result["edges"] == {"correlate": 1, "isA": 6}


def test_an_empty_draft_is_an_empty_ontology(tmp_path):
    for _ in range(2):
        publish(tmp_path, [], force=False)
    ontology = Ontology(tmp_path)
    assert ontology.snapshot().nodes.empty
    assert ontology.search("a") == ontology.queue()["items"] == ontology.gaps()["items"] == []
    assert ontology.overview()["funnel"]["nodes"] == 0


def test_adult_phrases_are_marked(tmp_path):
    publish(tmp_path, [node("porn videos"), node("pipe nipple")])
    nodes = Ontology(tmp_path).snapshot().nodes
    assert nodes["label"][nodes["adult"]].tolist() == ["porn videos"]
