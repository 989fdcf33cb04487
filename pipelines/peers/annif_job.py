"""Annif's ensemble of TF-IDF, MLLM and Omikuji.

train FOLDER TAXONOMY DOCUMENTS    trains what FOLDER still lacks
tag FOLDER DOCUMENTS               prints {id, tags} for each document
"""

import csv
import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

BASE = "http://example.org/"
MLLM_DOCUMENTS = 1000  # it learns only which matches to trust, and Annif advises a small set
COMMON = "language = en\nvocab = subjects\nanalyzer = snowball(english)\nlimit = 100\n"
PROJECTS = {
    "tfidf": "backend = tfidf",
    "mllm": "backend = mllm",
    "omikuji": "backend = omikuji",
    "ensemble": "backend = ensemble\nsources = tfidf,mllm,omikuji",
}


def read(path: str) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def text_of(document: dict) -> str:
    return " ".join(f"{document['title']} {document['text']}".split())


def write_skos(taxonomy: str, file: Path) -> None:
    lines = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."]
    with gzip.open(taxonomy, "rt", encoding="utf-8") as table:
        for row in csv.DictReader(table):
            parent = f"; skos:broader <{BASE}{row['parent']}>" if row["parent"] else ""
            label = json.dumps(row["label"], ensure_ascii=False)
            lines.append(f"<{BASE}{row['id']}> a skos:Concept; skos:prefLabel {label}@en {parent} .")
    file.write_text("\n".join(lines), "utf-8")


def train(folder: Path, taxonomy: str, documents: str) -> None:
    from nltk.tokenize.punkt import PunktTrainer, save_punkt_params

    tagged = read(documents)
    sentences = folder / "nltk" / "tokenizers" / "punkt_tab" / "english"
    sentences.mkdir(parents=True, exist_ok=True)  # learnt here, so that nothing is downloaded
    save_punkt_params(PunktTrainer(" ".join(map(text_of, tagged[:500]))).get_params(), str(sentences))
    sections = [f"[{name}]\nname = {name}\n{COMMON}{own}\n" for name, own in PROJECTS.items()]
    (folder / "projects.cfg").write_text("\n".join(sections))
    write_skos(taxonomy, folder / "subjects.ttl")
    rows = [text_of(each) + "\t" + " ".join(f"<{BASE}{tag}>" for tag in each["tags"]) for each in tagged]
    (folder / "all.tsv").write_text("\n".join(rows), "utf-8")
    (folder / "some.tsv").write_text("\n".join(rows[:: max(1, len(rows) // MLLM_DOCUMENTS)]), "utf-8")
    steps = {
        "vocabulary": ["load-vocab", "subjects", "subjects.ttl"],
        "tfidf": ["train", "tfidf", "all.tsv"],
        "mllm": ["train", "mllm", "some.tsv"],
        "omikuji": ["train", "omikuji", "all.tsv"],
    }
    for name, step in steps.items():
        if not (folder / f"{name}.done").exists():
            subprocess.run([Path(sys.executable).with_name("annif"), *step], cwd=folder, check=True)
            (folder / f"{name}.done").touch()


def tag(folder: Path, documents: str) -> None:
    import annif
    import annif.registry

    given = read(documents)
    os.chdir(folder)
    with annif.create_flask_app().app_context():
        from annif.corpus import Document

        project = annif.registry.get_project("ensemble")
        for start in range(0, len(given), 32):  # the batches of `annif eval`
            batch = given[start : start + 32]
            results = project.suggest([Document(text=text_of(each)) for each in batch]).filter(limit=10)
            for document, result in zip(batch, results, strict=True):
                tags = [{"id": project.subjects[hit.subject_id].uri.removeprefix(BASE)} for hit in result]
                print(json.dumps({"id": document["id"], "tags": tags}))


job, home, *files = sys.argv[1:]
os.environ["NLTK_DATA"] = str(Path(home).resolve() / "nltk")
if job == "train":
    train(Path(home).resolve(), *files)
else:
    tag(Path(home).resolve(), *files)
