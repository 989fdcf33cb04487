"""Through the real package, on tiny models that learn a few sentences by heart."""

import logging
import sys
from importlib.util import find_spec

import pytest
import torch

from giant.errors import InputError
from giant.text.analysis import RELATIONS, TAGS
from giant.text.analyzers import load_analyzer
from giant.text.settings import AnalysisSettings
from giant.text.words import tokenize

needs_hanlp = pytest.mark.skipif(not find_spec("hanlp"), reason="the hanlp extra is not installed")

# form, tag, head, relation
UNIVERSAL = [
    ["films NOUN 0 root", ", PUNCT 1 punct", "by ADP 4 case", "lee PROPN 1 nmod"],
    ["cordless ADJ 2 amod", "drill NOUN 0 root"],
    [f"other X{n} {n} dep" for n in range(15)],  # HanLP needs many kinds of tag, lemma and feature
]
STANFORD = [
    ["在 P 3 prep", "北京 NR 1 pobj", "买 VV 0 root", "汽车 NN 3 dobj"],
    ["汽车 NN 2 nn", "电影 NN 0 root"],
]


def write_treebank(path, sentences):
    def line(number, form, tag, head, relation):
        return f"{number}\t{form}\t{form}{number}\t{tag}\t{tag}\tN={number}\t{head}\t{relation}\t_\t_\n"

    path.write_text(
        "".join("".join(line(n, *row.split()) for n, row in enumerate(rows, 1)) + "\n" for rows in sentences),
        encoding="utf-8",
    )
    return str(path)


def tiny_encoder(folder):
    from hanlp.layers.embeddings.contextual_word_embedding import ContextualWordEmbedding
    from transformers import BertConfig, BertModel

    pieces = "[PAD] [UNK] [CLS] [SEP] [MASK] , films by lee cordless drill 在 北 京 买 汽 车 电 影".split()
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertModel(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(pieces), encoding="utf-8")
    return ContextualWordEmbedding("token", str(folder), average_subwords=True, max_sequence_length=512)


def train(kind, folder, **options):
    """HanLP's `fit`, with an optimizer from torch: its own needs an old release of transformers."""

    def build_optimizer(**_):
        optimizer = torch.optim.Adam(component.model.parameters(), 0.01)
        schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: 1)
        return (optimizer, schedule, {}) if "tasks" in options else (optimizer, schedule)

    component = kind()
    component.build_optimizer = build_optimizer
    quiet = logging.getLogger("tiny")
    component.fit(save_dir=str(folder), epochs=40, patience=40, seed=1, devices=-1, logger=quiet, **options)
    return AnalysisSettings(hanlp=str(folder))


def multi_task(folder, **tasks):
    from hanlp.components.mtl.multi_task_learning import MultiTaskLearning

    return train(MultiTaskLearning, folder, encoder=tiny_encoder(folder / "bert"), tasks=tasks)


def task(kind, file, **options):
    from hanlp.common.dataset import SortingSamplerBuilder

    return kind(file, file, file, SortingSamplerBuilder(batch_size=8), **options)


SMALL = {"n_mlp_arc": 16, "n_mlp_rel": 16, "mlp_dropout": 0.0}


@pytest.fixture(scope="module")
def universal(tmp_path_factory):
    from hanlp.components.parsers.ud.ud_parser import UniversalDependenciesParser

    folder = tmp_path_factory.mktemp("universal")
    file = write_treebank(folder / "train.conllu", UNIVERSAL)
    options = {"transformer": tiny_encoder(folder / "bert"), "mix_embedding": 0, **SMALL}
    return train(UniversalDependenciesParser, folder, trn_data=file, dev_data=file, **options)


def described(analyzer, *texts):
    syntax = analyzer.parse(tokenize(texts))
    arcs = zip(syntax.tags, syntax.heads, syntax.relations, strict=True)
    return [f"{TAGS[tag]} {head} {RELATIONS[relation]}" for tag, head, relation in arcs]


FILMS = ["NOUN -1 root", "ADP 2 case", "PROPN 0 nmod"]
DRILL = ["ADJ 1 amod", "NOUN -1 root"]


@needs_hanlp
def test_a_universal_parser_is_given_our_words_and_cached_apart(universal, tmp_path, capsys):
    texts = ("films, by lee", "", "cordless drill")
    load_analyzer(cache=tmp_path).parse(tokenize(["lee by films"]))
    capsys.readouterr()
    for _ in range(2):
        analyzer = load_analyzer(universal, tmp_path)
        assert described(analyzer, *texts) == FILMS + DRILL
    assert described(analyzer, "lee by films") == described(load_analyzer(universal), "lee by films")
    assert described(analyzer, "lee by films") != described(load_analyzer(), "lee by films")
    assert capsys.readouterr().out == ""


@needs_hanlp
def test_a_text_longer_than_the_encoder_takes_is_parsed_in_parts(universal):
    syntax = load_analyzer(universal).parse(tokenize(["cordless drill, " * 400 + "电" * 900]))
    assert len(syntax.heads) > 800
    assert syntax.heads.max() in range(700, len(syntax.heads))


@needs_hanlp
def test_a_multi_task_model_with_universal_dependencies(tmp_path):
    from hanlp.components.mtl.tasks.ud import UniversalDependenciesParsing

    file = write_treebank(tmp_path / "train.conllu", UNIVERSAL)
    settings = multi_task(tmp_path, ud=task(UniversalDependenciesParsing, file, **SMALL))
    assert described(load_analyzer(settings), "films, by lee", "cordless drill") == FILMS + DRILL


@needs_hanlp
def test_a_chinese_multi_task_model_with_treebank_tags_and_stanford_dependencies(tmp_path):
    from hanlp.components.mtl.tasks.dep import BiaffineDependencyParsing
    from hanlp.components.mtl.tasks.pos import TransformerTagging
    from hanlp.components.mtl.tasks.tok.tag_tok import TaggingTokenization

    rows = [[row.split() for row in sentence] for sentence in STANFORD]
    tags, words = tmp_path / "tags.tsv", tmp_path / "words.txt"
    tags.write_text(
        "".join("".join(f"{r[0]}\t{r[1]}\n" for r in own) + "\n" for own in rows), encoding="utf-8"
    )
    words.write_text("".join(" ".join(r[0] for r in own) + "\n" for own in rows), encoding="utf-8")
    arcs = write_treebank(tmp_path / "train.conllx", STANFORD)
    tasks = {
        "tok/fine": task(TaggingTokenization, str(words)),
        "pos/ctb": task(TransformerTagging, str(tags), dependencies="tok/fine"),
        "dep": task(BiaffineDependencyParsing, arcs, dependencies="tok/fine", **SMALL),
    }
    analyzer = load_analyzer(multi_task(tmp_path, **tasks))
    assert described(analyzer, "在北京买汽车") == ["ADP 1 case", "PROPN 2 nmod", "VERB -1 root", "NOUN 2 obj"]
    only_tags = multi_task(tmp_path / "tagger", pos=task(TransformerTagging, str(tags)))
    with pytest.raises(InputError, match="both tags and dependencies"):
        load_analyzer(only_tags)


@needs_hanlp
def test_what_is_no_model_is_refused_with_its_cause(tmp_path):
    with pytest.raises(InputError, match="neither a folder nor the name"):
        load_analyzer(AnalysisSettings(hanlp=str(tmp_path / "absent")))
    with pytest.raises(InputError, match=r"no config\.json"):
        load_analyzer(AnalysisSettings(hanlp=str(tmp_path)))
    (tmp_path / "config.json").write_text("{")
    (tmp_path / "model.pt").touch()
    with pytest.raises(InputError, match="JSONDecodeError"):
        load_analyzer(AnalysisSettings(hanlp=str(tmp_path)))


def test_without_the_extra_the_error_gives_the_command(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "hanlp", None)
    with pytest.raises(InputError, match=r'pip install "\.\[hanlp\]"'):
        load_analyzer(AnalysisSettings(hanlp=str(tmp_path)))
