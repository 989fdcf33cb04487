import gzip

import pytest

from giant.text.analysis import RELATIONS, TAGS
from giant.text.trees import Tree, our_tag, project
from pipelines.parser_treebanks import noun_phrases, read_treebank


def described(arcs):
    return [f"{TAGS[tag]} {head} {RELATIONS[relation]}" for tag, head, relation in arcs]


def projected(rows, spans=None):
    tags, heads, relations = zip(*(row.split() for row in rows), strict=True)
    tree = Tree(list(tags), list(map(int, heads)), list(relations))
    return described(project(tree, spans or [[token] for token in range(len(rows))]))


@pytest.mark.parametrize(
    "pair",
    "SCONJ CONJ, SYM X, NR PROPN, VA ADJ, DEG PART, nrf PROPN, Ng NOUN, vi VERB, ude1 PART".split(", "),
)
def test_tags_of_each_set_map_onto_ours(pair):
    theirs, ours = pair.split()
    assert TAGS[our_tag(theirs)] == ours


def test_a_preposition_and_a_localizer_hang_from_their_noun():  # 在 桌子 上 放
    rows = ["P 3 prep", "NN 2 lobj", "LC 0 plmod", "VV -1 root"]
    assert projected(rows) == ["ADP 1 case", "NOUN 3 nmod", "ADP 1 case", "VERB -1 root"]


def test_a_copula_hangs_from_its_predicate_and_a_conjunction_from_what_follows():  # it is red and big
    rows = ["PRON 1 nsubj", "AUX -1 ROOT", "ADJ 1 acomp", "CCONJ 2 cc", "ADJ 2 conj"]
    assert projected(rows) == ["PRON 2 subj", "AUX 2 other", "ADJ -1 root", "CONJ 4 other", "ADJ 2 conj"]


def test_arcs_pass_through_punctuation_and_a_cycle_is_opened():
    rows = ["NOUN 1 compound", "PUNCT 2 punct", "NOUN 0 dep"]
    assert projected(rows, [[0], [2]]) == ["NOUN 1 compound", "NOUN -1 root"]


def test_a_token_that_we_split_ends_in_its_head():
    rows = ["ADJ 1 amod", "NOUN -1 root"]
    assert projected(rows, [[0], [1], [1]]) == ["ADJ 2 amod", "NOUN 2 compound", "NOUN -1 root"]


def test_a_treebank_is_read_in_our_words(tmp_path):
    rows = [
        "1-2 Don't _ _ _", "1 Do AUX 3 aux", "2 n't PART 3 advmod", "3 buy VERB 0 root", "4 the DET 6 det",
        "5 red ADJ 6 amod", "6 drill NOUN 3 obj", "7 . PUNCT 3 punct",
    ]  # fmt: skip
    lines = ["{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_".format(*row.split()) for row in rows]
    (tmp_path / "bank.gz").write_bytes(gzip.compress("\n".join(["# sent_id = 1", *lines, "\n"]).encode()))
    (lesson,) = read_treebank(tmp_path / "bank.gz")
    assert lesson.text == "don't buy the red drill ."
    assert [head for _, head, _ in lesson.arcs] == [1, -1, 4, 4, 1]
    (phrase,) = noun_phrases(lesson)
    assert (phrase.text, described(phrase.arcs)) == ("red drill", ["ADJ 1 amod", "NOUN -1 root"])
