import json
import pickle
from math import log

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from giant.embeddings.vector_file import write_vectors
from giant.errors import InputError
from giant.tagging.vocabulary import load_vocabulary
from giant.topics.agreement import TopicAgreement
from giant.topics.checks import MODELS
from giant.topics.coherence import npmi
from giant.topics.finding import find_topics
from giant.topics.model import TopicModel


@pytest.mark.parametrize("kind", MODELS)
def test_each_model_names_saves_and_applies_chinese_topics(kind, clinic, tmp_path):
    posts, taxonomy = clinic
    found = find_topics(posts, tmp_path, ontology=taxonomy, model=kind, topics=3, sweeps=100)
    assert {topic["name"] for topic in found.topics} == {"妇科", "骨科", "眼科"}
    for topic in found.topics:
        assert all(each["id"].startswith(topic["name"]) for each in topic["documents"])
        assert {e["id"] for e in topic["entities"]} == set(
            taxonomy["id"][taxonomy["parent"] == topic["name"]]
        )
        assert topic["concepts"][0]["label"] == topic["name"]
        assert topic["word_shares"] == sorted(topic["word_shares"], reverse=True)
    assert found.mixtures.sum(1) == pytest.approx(1, abs=1e-4)

    model, new = TopicModel.load(tmp_path), ["膝盖扭伤，會不會骨折", "hello", "视力模糊，是近视吗"]
    lines = list(model.apply(new))
    assert [line["name"] for line in lines] == ["骨科", None, "眼科"]
    assert next(found.model.apply(new[2:]))["mixture"] == lines[2]["mixture"]
    assert (lines[1]["known_words"], lines[1]["mixture"], lines[2]["known_words"]) == (0, None, 3)


def test_a_seed_repeats_a_run(examples):
    def run(seed):
        taxonomy = examples / "shop" / "taxonomy.csv"
        return find_topics(
            examples / "reviews.jsonl", ontology=taxonomy, model="kge-corr", sweeps=20, seed=seed
        )

    first = run(1)
    assert first.topics == run(1).topics != run(2).topics


def test_the_command_writes_topics_mixtures_and_a_report(giant, examples, tmp_path):
    reviews, taxonomy = examples / "reviews.jsonl", examples / "shop" / "taxonomy.csv"
    topics = giant(
        "topics", reviews, "--ontology", taxonomy, "--out", tmp_path, "--ignore", "Poles,rain", "--json"
    ).lines
    assert [topic["topic"] for topic in topics] == list(range(6))
    assert {"Tents", "Skillets", "Coffee Makers"} <= {topic["name"] for topic in topics}
    assert all(topic["coherence"] > 0.2 and not {"poles", "rain"} & {*topic["words"]} for topic in topics)
    saved = [json.loads(line) for line in (tmp_path / "mixtures.jsonl").read_text("utf-8").splitlines()]
    applied = giant("topics", reviews, "--apply", tmp_path, "--json").lines
    assert [(line["id"], line["topic"]) for line in applied] == [
        (line["id"], line["topic"]) for line in saved
    ]
    assert "Coffee Makers" in (tmp_path / "report.html").read_text("utf-8")


def test_the_report_shows_markup_as_text(clinic, tmp_path):
    posts, taxonomy = clinic
    posts = posts.assign(id="<u>" + posts["id"], title="<script>" + posts["title"])
    taxonomy = taxonomy.assign(
        label=taxonomy["label"].where(taxonomy["parent"] != "", "<u>" + taxonomy["label"])
    )
    find_topics(posts, tmp_path, ontology=taxonomy, topics=3, sweeps=50)
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "&lt;script&gt;" in report
    assert "&lt;u&gt;骨科</a>" in report
    assert not any(part in report for part in ("<script", "<u>", "src=", "url(", "http:", "https:"))


def test_the_walk_gives_an_ambiguous_name_the_sense_of_its_topic(clinic):
    posts, taxonomy = clinic
    twins = pd.DataFrame({"id": ["bone", "eye"], "label": "硬化症", "parent": ["骨科", "眼科"]})
    posts = posts.assign(
        text=posts["text"].where(posts["id"].str.startswith("妇科"), posts["text"] + "，硬化症")
    )
    found = find_topics(posts, ontology=pd.concat([taxonomy, twins]), model="taxonomy-walk", topics=3)
    for topic in found.topics:  # half of the mentions would be elsewhere, had the name one sense
        assert topic["concepts"][0]["score"] > 0.9


def test_kge_lda_takes_vectors_from_a_file(clinic, tmp_path):
    posts, taxonomy = clinic
    file, ids = tmp_path / "vectors.txt", taxonomy["id"].tolist()
    write_vectors(file, ids, np.eye(3).repeat(4, axis=0))
    found = find_topics(posts, ontology=taxonomy, model="kge-link", topics=3, vectors=file, sweeps=100)
    entities = found.model.emission[len(found.model.words) :]
    assert len(np.unique(entities, axis=0)) == 3  # entities with one vector are emitted alike
    write_vectors(file, ids[:4], np.eye(4))
    with pytest.raises(InputError, match="no vector for 6 of the 9"):
        find_topics(posts, ontology=taxonomy, model="kge-link", vectors=file)


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        ([], {}, "too few documents: 0"),
        (["tent pole"] * 50, {}, "too few documents: 1 "),
        ([f"tent pole {n}" for n in range(12)], {"topics": 7}, "ask for 6 topics or fewer"),
        ([f"the and of {n}" for n in range(30)], {}, "vocabulary is empty"),
        ([f"tent pole {n}" for n in range(30)], {}, "only 2 words"),
        ([f"{'tent pole rain fly wet dry' * (n < 3)} {n}" for n in range(30)], {}, "3 share a word"),
        (["a"], {"model": "concept"}, "needs an ontology"),
        (["a"], {"model": "lsa"}, "no topic model 'lsa'"),
        (["a"], {"topics": 5000}, "2 to 1,000"),
    ],
)
def test_what_would_be_meaningless_is_refused(documents, options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        find_topics(documents, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_no_linked_entity_is_refused(clinic, examples):
    with pytest.raises(InputError, match="no linked entity"):
        find_topics(clinic[0], ontology=examples / "shop" / "taxonomy.csv")


def test_a_folder_of_something_else_is_left_alone(clinic, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(InputError, match="holds something else"):
        find_topics(clinic[0], tmp_path)
    assert (tmp_path / "report.html").read_text() == "mine"
    with pytest.raises(InputError, match="giant topics"):
        TopicModel.load(tmp_path)


def test_npmi_by_hand():
    counts = sparse.csc_matrix(np.array([[2, 1, 0, 1], [1, 3, 0, 1], [0, 0, 1, 1], [0, 0, 1, 0]]))
    assert npmi(counts, np.array([0, 1])) == pytest.approx(1)
    assert npmi(counts, np.array([0, 2])) == -1
    assert npmi(counts, np.array([0, 3])) == pytest.approx(log(4 / 3) / log(2))


@pytest.mark.parametrize("knowing", [True, False])
def test_an_orthopaedic_node_disagrees_with_a_gynaecology_post(clinic, knowing):
    posts, taxonomy = clinic
    model = find_topics(posts, ontology=taxonomy if knowing else None, topics=3, sweeps=100).model
    unseen = pd.DataFrame({"id": ["骨刺", "其他"], "label": ["骨刺", "其他"], "parent": ["骨折", ""]})
    vocabulary = load_vocabulary(pd.concat([taxonomy, unseen]))
    agreement = pickle.loads(pickle.dumps(TopicAgreement(model, vocabulary)))  # as workers get it
    documents = pd.DataFrame(
        {"title": ["痛经", "hello"], "text": ["月经不调，小腹疼，白带多，去年骨折过", ""]}
    )
    nodes = vocabulary.find(["痛经", "骨折", "骨刺", "其他", "骨折"])
    fitting, foreign, never_seen, unknown, wordless = agreement(documents, np.array([0, 0, 0, 0, 1]), nodes)
    assert fitting > 0.55
    assert foreign < 0.3  # though the post names it
    assert never_seen < 0.48
    assert unknown == pytest.approx(0.5) == wordless


def test_tagging_with_topics_doubts_an_entity_that_is_off_topic(giant, clinic, tmp_path):
    posts, taxonomy = clinic
    find_topics(posts, tmp_path / "topics", ontology=taxonomy, topics=3, sweeps=100)
    taxonomy.to_csv(tmp_path / "taxonomy.csv", index=False)
    post = tmp_path / "post.csv"
    post.write_text(
        "title,text\n痛经,月经不调，小腹疼，白带多，排卵期也疼，去年骨折过，还有关节炎\n", "utf-8"
    )
    command = ["tag", post, "--ontology", tmp_path / "taxonomy.csv", "--min-score", 0, "--json"]
    before, after = (
        {tag["id"]: tag["score"] for tag in giant(*command, *more).lines[0]["tags"]}
        for more in ([], ["--topics", tmp_path / "topics"])
    )
    assert after["骨科"] / after["妇科"] < before["骨科"] / before["妇科"]
