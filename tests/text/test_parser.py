import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from giant.cache import ContentCache
from giant.learning.weights import BUNDLED, WEIGHTS
from giant.text.analysis import RELATIONS, TAGS
from giant.text.analyzers import CachedAnalyzer, load_analyzer
from giant.text.normalize import normalize
from giant.text.parser import BuiltInAnalyzer
from giant.text.parser_decoding import best_heads
from giant.text.parser_network import IMPOSSIBLE, REACH
from giant.text.words import tokenize
from pipelines.parser_treebanks import Lesson
from pipelines.train_parser import score, train

WORDS = "drill red of the films by 3/4 in. , saw is 的 汽车 省油 ( zzyzx".split()
texts = st.lists(
    st.one_of(st.text(), st.lists(st.sampled_from(WORDS), max_size=40).map(" ".join)), max_size=8
)


@pytest.fixture(scope="module")
def analyzer():
    return load_analyzer()


def rows(analyzer, texts):
    syntax = analyzer.parse(tokenize(texts))
    return np.stack([syntax.tags, syntax.heads, syntax.relations], 1).tolist()


def assert_forest(heads):
    for word in range(len(heads)):
        for _ in heads:
            word = heads[word] if word >= 0 else word
        assert word == -1


@pytest.mark.parametrize(
    ("text", "head"),
    [
        ("cordless hammer drill", "drill"),
        ("miter saw", "saw"),
        ("films by steven spielberg", "films"),
        ("best running shoes for women", "shoes"),
        ("acme 3/4 in. brass ball valve with drain (2-pack)", "valve"),
        ("糖尿病的并发症", "并发症"),
        ("省油的汽车", "汽车"),
    ],
)
def test_the_root_of_a_noun_phrase_is_its_head_noun(analyzer, text, head):
    words = zip(tokenize([text]).words_of(0), rows(analyzer, [text]), strict=True)
    assert [(word, TAGS[tag]) for word, (tag, above, _) in words if above < 0] == [(head, "NOUN")]


@pytest.mark.parametrize("text", ["she bought books", "台风登陆广东"])
def test_a_sentence_has_a_subject_and_an_object(analyzer, text):
    assert [(head, RELATIONS[name]) for _, head, name in rows(analyzer, [text])] == [
        (1, "subj"), (-1, "root"), (1, "obj"),
    ]  # fmt: skip


@given(texts)
def test_each_text_gets_a_tree_that_does_not_depend_on_the_others(analyzer, batch):
    batch = list(map(normalize, batch))
    alone = [rows(analyzer, [text]) for text in batch]
    assert rows(analyzer, batch) == [row for own in alone for row in own]
    for own in alone:
        assert_forest([head for _, head, _ in own])
        assert all((head < 0) == (RELATIONS[name] == "root") for _, head, name in own)
        assert len(own) > REACH or sum(head < 0 for _, head, _ in own) == min(len(own), 1)


def test_results_are_the_same_across_batches_and_after_a_very_long_text(analyzer):
    short, long = ["films by lee", "", "省油的汽车"], "the dog saw a red ball, " * 2000
    alone = rows(analyzer, [long])
    assert (
        rows(analyzer, [*short, long, *short * 1500])
        == rows(analyzer, short) + alone + rows(analyzer, short) * 1500
    )
    assert all(head < 0 or abs(head - word) <= REACH for word, (_, head, _) in enumerate(alone))


@given(st.lists(st.integers(1, 30), min_size=1, max_size=5), st.integers(0, 1000))
def test_any_scores_give_trees_inside_their_texts(lengths, seed):
    before = np.concatenate([np.arange(length) for length in lengths])
    places = before[:, None] + np.arange(-3, 4)
    inside = (places >= 0) & (places < np.repeat(lengths, lengths)[:, None])
    scores = np.where(inside, -np.random.default_rng(seed).integers(0, 4, inside.shape), IMPOSSIBLE)
    steps = best_heads(scores, before) - np.arange(len(before))
    assert inside[np.arange(len(before)), steps + 3].all()
    for heads in np.split(np.where(steps == 0, -1, before + steps), np.cumsum(lengths)[:-1]):
        assert_forest(heads)


def test_with_a_cache_only_new_texts_are_parsed_and_no_text_is_kept(analyzer, tmp_path):
    asked = []

    class Watched:
        def parse(self, tokens):
            asked.append([" ".join(tokens.words_of(text)) for text in range(len(tokens.lengths))])
            return analyzer.parse(tokens)

    first, second = (
        ["cordless drill", "", "省油的汽车"],
        ["red saw", "省油的汽车", "cordless, drill", "red saw", ""],
    )
    for batch in (first, second, first, []):
        assert rows(CachedAnalyzer(Watched, ContentCache(tmp_path, "test")), batch) == rows(analyzer, batch)
    assert asked == [["cordless drill", "", "省油 的 汽车"], ["red saw", "cordless drill"]]
    assert rows(load_analyzer(cache=tmp_path), second) == rows(analyzer, second)
    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert b"cordless" not in stored
    assert "汽车".encode() not in stored


def test_the_recipe_trains_a_model_that_loads_and_knows_its_lessons(tmp_path):
    lessons = [Lesson("red drill", [(5, 1, 3), (1, -1, 1)]), Lesson("买汽车", [(3, -1, 1), (1, 0, 8)])]
    train(lessons * 4, tmp_path, epochs=30)
    assert score(BuiltInAnalyzer(tmp_path), lessons) == {
        "texts": 2,
        "tags": 1,
        "heads": 1,
        "labelled": 1,
        "roots": 1,
    }


def test_loading_and_parsing_leave_the_threads_and_random_numbers_of_torch_alone():
    threads, state = torch.get_num_threads(), torch.get_rng_state()
    torch.set_num_threads(3)
    load_analyzer().parse(tokenize(["red drill"] * 5000))
    assert torch.get_num_threads() == 3
    assert torch.equal(torch.get_rng_state(), state)
    torch.set_num_threads(threads)


def test_the_bundled_weights_are_small():
    assert (BUNDLED / "parser" / WEIGHTS).stat().st_size < 3_000_000
