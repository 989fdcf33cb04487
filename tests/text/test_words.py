import pytest
from hypothesis import given
from hypothesis import strategies as st

from giant.text.normalize import normalize
from giant.text.words import join_words, split_words, tokenize, tokenize_titles

texts = st.lists(st.one_of(st.text(), st.text("ab1 .,-/&+'$\n电影的汽车")).map(normalize), max_size=6)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("black+decker 40w, 1-1/2 in. (2-pack)", "black+decker 40w 1-1/2 in 2 pack"),
        ("c++ & node.js at&t men's $15 50% .5", "c++ & node.js at&t men's $15 50% .5"),
        ("省油的汽车，iphone15手机", "省油 的 汽车 iphone15 手机"),
        ("...", ""),
    ],
)
def test_names_and_sizes_stay_whole_and_punctuation_goes(text, words):
    assert split_words(text) == words.split()


def test_words_are_joined_as_a_person_would():
    assert join_words(["iphone", "15", "手机", "壳"]) == "iphone 15手机壳"


@given(texts)
def test_a_batch_splits_as_each_text_alone(batch):
    tokens = tokenize(batch)
    assert [tokens.words_of(text) for text in range(len(tokens.lengths))] == list(map(split_words, batch))


@given(texts)
def test_gaps_and_words_spell_the_text_up_to_its_last_word(batch):
    tokens = tokenize(batch)
    spelt = [""] * len(batch)
    for text, gap, word in zip(tokens.texts, tokens.gaps, tokens.words, strict=True):
        spelt[text] += tokens.separators[gap] + tokens.vocabulary[word]
    for text, start in zip(batch, spelt, strict=True):
        assert text.startswith(start)
        assert not any(map(str.isalnum, text[len(start) :]))


def spelling(tokens):
    gaps = [" ".join(f"<{tokens.separators[gap]}>".split()) for gap in tokens.gaps]
    gaps = [
        gap.replace("< ", "<") if not place else gap
        for gap, place in zip(gaps, tokens.positions, strict=True)
    ]
    return tokens.offsets.tolist(), gaps, [tokens.vocabulary[word] for word in tokens.words]


@given(st.lists(st.text("aB1電 -,.&™", max_size=12), max_size=5), texts)
def test_titles_read_run_by_run_split_as_whole_texts_do(titles, queries):
    whole = tokenize([*map(normalize, titles), *queries])
    assert spelling(tokenize_titles(titles).followed_by(tokenize(queries))) == spelling(whole)
