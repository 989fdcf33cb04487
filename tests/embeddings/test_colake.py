import numpy as np
import pandas as pd
import pytest

from giant.embeddings.colake import checkpoint
from giant.embeddings.colake.network import Batch
from giant.embeddings.colake.sentences import Sentence, linked_sentences
from giant.embeddings.colake.training import Course, find_encoder, train_on
from giant.embeddings.colake.word_graph import ENTITY, RELATION, Knowledge
from giant.embeddings.embedding import embed
from giant.errors import InputError
from pipelines.score_colake import known_edges, split_by_pair

LABELS = {"0": "dome tent", "1": "tent", "2": "camping gear", "3": "gas stove", "4": "帐篷"}
EDGES = [("0", "isA", "1"), ("1", "isA", "2"), ("3", "isA", "2"), ("0", "near", "3"), ("4", "near", "1")]
BOTH = Sentence([1, 6, 4, 10, 11, 4, 2], [(0, 1, 3), (1, 5, 6)])  # dome tent is a tent


@pytest.fixture(scope="module")
def graph(graph_of):
    return graph_of(EDGES, LABELS)


@pytest.fixture(scope="module")
def model(graph, encoder):
    return train_on(graph, [BOTH], find_encoder(encoder, graph), Course(2))


def test_mentions_cover_their_word_pieces_in_both_languages(graph, encoder):
    tokenizer = find_encoder(encoder, graph).tokenizer
    documents = pd.DataFrame({"text": ["Nothing here. The GAS  stove, and a (dome tent)!", "炉，帐篷。"]})
    found = {
        graph.names[node]: [tokenizer.id_to_token(piece) for piece in sentence.pieces[start:end]]
        for sentence in linked_sentences(documents, graph, tokenizer, 10, 0)
        for node, start, end in sentence.mentions
    }
    assert found == {"gas stove": ["gas", "stove"], "dome tent": ["dome", "tent"], "帐篷": ["帐", "篷"]}
    with pytest.raises(InputError, match="no sentence mentions"):
        linked_sentences(pd.DataFrame({"text": ["nothing"]}), graph, tokenizer, 10, 0)


def test_the_triple_being_predicted_is_never_in_the_input(graph_of, graph, model):
    """Whatever joins the pair, in either direction, the prediction is the same; any other edge changes it."""

    def scores(edges):
        return model.relation_scores(graph_of(edges, LABELS), [BOTH], [(0, 1)])

    without = scores(EDGES[1:])
    assert np.array_equal(without, scores(EDGES))
    assert np.array_equal(without, scores([*EDGES, ("0", "near", "1"), ("1", "isA", "0")]))
    assert not np.array_equal(without, scores(EDGES[2:]))


def test_training_masks_the_one_edge_between_two_mentions_and_a_masked_anchors_words(graph_of):
    knowledge = Knowledge(graph_of([*EDGES, ("0", "near", "1"), ("1", "near", "0")], LABELS), 6)
    anchors_asked = 0
    for random in map(np.random.default_rng, range(30)):
        built = knowledge.around(BOTH, random)
        masked, asked = built.hidden(0.3, random)
        (between,) = [slot for slot, *ends in built.edges if {built.items[end] for end in ends} == {0, 1}]
        assert masked[between]
        assert asked[between]
        masked, asked = knowledge.around(Sentence(BOTH.pieces, BOTH.mentions[:1]), random).hidden(0.3, random)
        assert masked[1:3].all() or not asked[7]
        anchors_asked += asked[7]
    assert anchors_asked


def test_fewrel_keeps_held_out_pairs_from_the_graph():
    rows = [(f"a{n % 40}", "r", f"b{n % 40}")[:: 1 if n < 40 else -1] for n in range(80)]
    examples = split_by_pair(pd.DataFrame(rows, columns=["head", "relation", "tail"]))
    context = pd.DataFrame([*rows, ("a0", "r", "other")], columns=["head", "relation", "tail"])
    known = {frozenset(pair) for pair in known_edges(examples, context)[["head", "tail"]].to_numpy()}
    held = {frozenset(pair) for pair in examples.query("split != 'train'")[["head", "tail"]].to_numpy()}
    assert held
    assert not held & known
    assert frozenset({"a0", "other"}) in known


def test_attention_follows_the_edges(graph, model):
    """A neighbour is three steps from a word, so two layers carry nothing from one to the other."""
    batch = Batch.of([Knowledge(graph, 6).around(BOTH, np.random.default_rng(0))])

    def states(masked):
        return model.network(batch, masked, model.names(graph)).detach().numpy()

    plain = states(np.zeros(len(batch.kinds), bool))
    changed = (plain != states((batch.kinds == ENTITY) & ~batch.spoken)).any(1)
    assert not changed[:7].any()
    assert changed[7:9].all()
    assert (plain != states(batch.kinds == RELATION)).any(1)[:7].all()


def test_the_graph_teaches_what_the_sentence_cannot(graph_of, encoder):
    """All sentences are alike; the relation depends on the tail's parent."""
    pairs = [(2 + 2 * n, 3 + 2 * n) for n in range(60)]
    labels = {0: "tent", 1: "stove"} | {node: "gear" for pair in pairs for node in pair}
    edges = [(tail, "isA", n % 2) for n, (_, tail) in enumerate(pairs)]
    edges += [(head, ("dome", "gas")[n % 2], tail) for n, (head, tail) in enumerate(pairs[:40])]
    graph = graph_of(edges, labels)
    sentences = [Sentence([1, 9, 14, 9, 2], [(head, 1, 2), (tail, 3, 4)]) for head, tail in pairs]

    def accuracy(neighbours):
        course = Course(60, neighbours=neighbours, masked=0, rate=1e-2, pairing=0)
        model = train_on(graph, sentences[:40], find_encoder(encoder, graph), course)
        guesses = model.relation_scores(graph, sentences[40:], pairs[40:]).argmax(1)
        return np.mean([graph.relations[guess] == ("dome", "gas")[n % 2] for n, guess in enumerate(guesses)])

    assert (accuracy(6), accuracy(0)) == (1, 0.5)


def test_a_stopped_training_resumes_to_the_same_vectors(graph, encoder, tmp_path, monkeypatch, caplog):
    options = {"encoder": encoder, "steps": 6, "checkpoint": tmp_path / "run"}
    keep, kept = checkpoint.Checkpoint.keep, []

    def keep_then_stop(self, optimizer, done):
        keep(self, optimizer, done)
        kept.append(done)
        if done == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(checkpoint, "SECONDS", 0)
    monkeypatch.setattr(checkpoint.Checkpoint, "keep", keep_then_stop)
    with pytest.raises(KeyboardInterrupt):
        embed(graph, "colake", **options)
    with pytest.raises(InputError, match="unfinished training"):
        embed(graph, "colake", **options, seed=1)
    resumed = embed(graph, "colake", **options).vectors
    assert np.array_equal(resumed, embed(graph, "colake", checkpoint=options["checkpoint"]).vectors)
    assert kept == [1, 2, 3, 4, 5, 6]
    assert np.array_equal(resumed, embed(graph, "colake", encoder=encoder, steps=6).vectors)


def test_a_node_that_training_never_saw_gets_a_vector(graph_of, graph, encoder, tmp_path):
    trained = embed(graph, "colake", encoder=encoder, steps=2, checkpoint=tmp_path)
    assert trained.neighbours("stove gas", 1)[0]["label"] == "gas stove"
    grown = graph_of([*EDGES, ("5", "new", "2")], LABELS | {"5": "stove"})
    assert embed(grown, "colake", checkpoint=tmp_path).neighbours("5", 1)[0]["label"] == "gas stove"


def test_a_folder_of_something_else_is_left_alone(graph, encoder, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="holds something else"):
        embed(graph, "colake", encoder=encoder, checkpoint=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.pretrained
def test_a_pretrained_encoder_places_a_new_name_by_its_meaning(examples):
    found = embed(examples / "shop" / "taxonomy.csv", "colake", steps=3)
    assert found.neighbours("flashlight", 1)[0]["label"] in ("Lanterns", "Lighting", "Flashlights")
