"""Continuing a pretrained encoder on word-knowledge graphs, by masked word, node and relation prediction."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from hashlib import blake2b
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from giant.embeddings.colake.checkpoint import Checkpoint, read_checkpoint, restore_network
from giant.embeddings.colake.losses import masked_loss, pair_loss
from giant.embeddings.colake.model import NEIGHBOURS, Colake
from giant.embeddings.colake.network import Batch
from giant.embeddings.colake.sentences import Sentence, linked_sentences, own_sentences
from giant.embeddings.colake.word_graph import Knowledge
from giant.embeddings.graph import Graph
from giant.embeddings.walks import Paths
from giant.errors import InputError
from giant.files import check_usable
from giant.learning.training import fit
from giant.learning.weights import WEIGHTS
from giant.ontology.folder import locked
from giant.progress import log
from giant.text.encoder import ModelFolder, encoders_for

STEPS, PASSES = 400, 10  # by default, training ends at whichever comes first
SENTENCES = 24  # in a step
BARE = 0.3  # the share of sentences read with no neighbours, so that the words must suffice for a new node
TRAINED_NODES = 5000  # the most mentioned; the others enter by their names alone
_REMEDY = "Give --encoder a folder that holds a BERT, RoBERTa or MPNet model, or use --model transe."


@dataclass(frozen=True)
class Course:
    steps: int
    seed: int = 0
    neighbours: int = NEIGHBOURS
    masked: float = 0.15
    tuning: float = 0.0  # the share of steps, at the end, that mask only the relations between anchors
    rate: float = 1e-4
    pairing: float = 3.0  # without this loss, the masked ones spoil the vectors


def find_encoder(name: str | None, graph: Graph) -> ModelFolder:
    return ModelFolder(name or encoders_for(graph.names)[0], _REMEDY)


def train_colake(
    graph: Graph,
    documents: Path | pd.DataFrame | None = None,
    *,
    encoder: str | None = None,
    steps: int | None = None,
    checkpoint: Path | None = None,
    seed: int = 0,
) -> Colake:
    """Train on the nodes' own names and on the sentences that mention them; or load a finished checkpoint."""
    with ExitStack() as stack:
        if checkpoint:
            check_usable(checkpoint, WEIGHTS, "a CoLAKE checkpoint")
            checkpoint.mkdir(parents=True, exist_ok=True)
            stack.enter_context(locked(checkpoint, "training"))
        if (saved := read_checkpoint(checkpoint)) and (about := saved[1])["done"] == about["steps"]:
            log.warning(
                "Using the finished model in %s as it is. To train again, name a new folder", checkpoint
            )
            found = find_encoder(encoder or about["encoder"], graph)
            model = Colake(found, about["ids"], about["relations"], about["neighbours"])
            restore_network(model.network, saved, checkpoint)
            return model
        del saved
        found, most = find_encoder(encoder, graph), (steps or STEPS) * SENTENCES
        sentences = (
            [] if documents is None else linked_sentences(documents, graph, found.tokenizer, most // 2, seed)
        )
        nodes = np.random.default_rng(seed).permutation(np.flatnonzero(graph.linked))[: most - len(sentences)]
        log.info("Training CoLAKE on %d sentences and %d nodes' names", len(sentences), len(nodes))
        sentences += own_sentences(graph, nodes, found.tokenizer)
        steps = steps or min(STEPS, 1 + PASSES * len(sentences) // SENTENCES)
        return train_on(graph, sentences, found, Course(steps, seed), checkpoint)


def train_on(
    graph: Graph,
    sentences: Sequence[Sentence],
    encoder: ModelFolder,
    course: Course,
    folder: Path | None = None,
) -> Colake:
    torch.manual_seed(course.seed)
    counts = Counter(node for sentence in sentences for node, _, _ in sentence.mentions)
    often = [node for node, count in counts.most_common(TRAINED_NODES) if count > 1]
    model = Colake(encoder, graph.nodes["id"].iloc[often].tolist(), graph.relations, course.neighbours)
    knowledge, names = Knowledge(graph, course.neighbours), model.names(graph)
    paths, nothing = Paths(graph.triples, len(graph)), Knowledge(graph, 0)
    random, needed = np.random.default_rng(course.seed), course.steps * SENTENCES
    order = np.concatenate([random.permutation(len(sentences)) for _ in range(1 + needed // len(sentences))])
    rows, steps = order[:needed].reshape(course.steps, -1), range(course.steps)

    def loss(step: int) -> torch.Tensor:
        random = np.random.default_rng([course.seed, step])  # so that a resumed run draws the same
        graphs = [
            (nothing if random.random() < BARE else knowledge).around(sentences[row], random)
            for row in rows[step]
        ]
        share = course.masked * (step < course.steps * (1 - course.tuning))
        masked, asked = np.hstack([each.hidden(share, random) for each in graphs])
        if course.pairing:
            partners = _partners(paths, [sentences[row] for row in rows[step]], random)
            graphs += [
                nothing.around(each, random) for each in own_sentences(graph, partners, encoder.tokenizer)
            ]
        batch = Batch.of(graphs)
        masked, asked = (np.pad(mask, (0, len(batch.kinds) - len(mask))) for mask in (masked, asked))
        states = model.network(batch, masked, names)
        total = masked_loss(model.network, batch, states, asked, names, random)
        if course.pairing:
            total = total + course.pairing * pair_loss(model.network.pool(batch, states))
        return total

    keeper = _keeper(folder, model, course, _digest(graph, sentences, course)) if folder else None
    with encoder.using_weights():
        fit(model.network, steps, loss, epochs=1, rate=course.rate, name="Training CoLAKE", keeper=keeper)
    return model


def _partners(paths: Paths, sentences: Sequence[Sentence], random: np.random.Generator) -> np.ndarray:
    """For each sentence, a node one or two steps from one that it mentions; or that one, with no edge."""
    nodes = np.array([each.mentions[random.integers(len(each.mentions))][0] for each in sentences])
    linked = paths.degrees[nodes] > 0
    walks = paths.walk(nodes[linked], 2, random)
    nodes[linked] = walks[np.arange(len(walks)), random.integers(1, 3, len(walks))]
    return nodes


def _digest(graph: Graph, sentences: Sequence[Sentence], course: Course) -> str:
    texts = [graph.names, graph.relations, [vars(sentence) for sentence in sentences], asdict(course)]
    return blake2b(json.dumps(texts).encode() + graph.triples.tobytes(), digest_size=16).hexdigest()


def _keeper(folder: Path, model: Colake, course: Course, digest: str) -> Checkpoint:
    about = {"encoder": model.encoder.name, "ids": model.ids, "relations": model.relations, "inputs": digest}
    if (saved := read_checkpoint(folder)) and any(saved[1][key] != value for key, value in about.items()):
        raise InputError(
            f"{folder} holds an unfinished training on another graph, other documents or other options. "
            "Repeat the command that began it, or name a new folder."
        )
    return Checkpoint(folder, model.network, about | asdict(course), saved)
