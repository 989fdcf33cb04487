"""A trained CoLAKE. It reads nodes by name and edges, so it serves any graph, also one that it never saw."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import torch

from giant.embeddings.colake.network import Batch, Names, Network
from giant.embeddings.colake.sentences import Sentence, own_sentences
from giant.embeddings.colake.word_graph import ENTITY, RELATION, UNKNOWN, Knowledge
from giant.embeddings.graph import Graph
from giant.learning.workers import in_parallel
from giant.text.encoder import ModelFolder
from giant.text.normalize import normalize

NEIGHBOURS = 6  # of each node mentioned
_NAME_PIECES = 16
_GRAPHS = 64  # in a batch


class Colake:
    def __init__(self, encoder: ModelFolder, ids: list[str], relations: list[str], neighbours: int) -> None:
        """`ids` are the nodes that get a trained row beside their name."""
        self.encoder, self.ids, self.relations, self.neighbours = encoder, ids, relations, neighbours
        with encoder.using_weights():
            self.network = Network(encoder, len(ids), 2 * len(relations))

    def names(self, graph: Graph) -> dict[int, Names]:
        def pieces(texts: list[str]) -> list[list[int]]:
            encodings = self.encoder.tokenizer.encode_batch(texts, add_special_tokens=False)
            return [encoding.ids[:_NAME_PIECES] for encoding in encodings]

        nodes = 1 + pd.Index(self.ids, object).get_indexer(graph.nodes["id"])
        forward = 1 + pd.Index(self.relations, object).get_indexer(pd.Index(graph.relations, object))
        backward = (forward + len(self.relations)) * (forward > 0)
        spelled = [normalize(name.replace("isA", "is a").replace("_", " ")) for name in graph.relations]
        return {
            ENTITY: Names(pieces(graph.names), nodes),
            RELATION: Names(pieces(spelled) * 2, np.append(forward, backward)),
        }

    def vectors(self, graph: Graph) -> np.ndarray:
        """A unit vector for each node: the mean state of its name and anchor, read beside its edges."""
        knowledge, names = Knowledge(graph, self.neighbours), self.names(graph)
        sentences = own_sentences(graph, np.arange(len(graph)), self.encoder.tokenizer)

        @torch.inference_mode()
        def encode(nodes: np.ndarray) -> np.ndarray:
            graphs = [knowledge.around(sentences[node], np.random.default_rng(node)) for node in nodes]
            batch = Batch.of(graphs)
            states = self.network(batch, np.zeros(len(batch.kinds), bool), names)
            return self.network.pool(batch, states).cpu().numpy()

        order = np.argsort([len(sentence.pieces) for sentence in sentences], kind="stable")
        with self.encoder.using_weights():
            parts = in_parallel(
                encode, np.array_split(order, 1 + len(order) // (_GRAPHS + 1)), "Encoding nodes"
            )
        return np.vstack(parts)[order.argsort()]

    def relation_scores(
        self, graph: Graph, sentences: Sequence[Sentence], pairs: Sequence[Sequence[int]]
    ) -> np.ndarray:
        """The log odds of each of the graph's relations, from a head to a tail that a sentence mentions."""
        knowledge, names = Knowledge(graph, self.neighbours), self.names(graph)
        choices = np.arange(2 * len(graph.relations))

        @torch.inference_mode()
        def score(rows: np.ndarray) -> np.ndarray:
            random = np.random.default_rng(rows[0])
            batch = Batch.of([knowledge.around(sentences[row], random, pairs[row]) for row in rows])
            masked = batch.items == UNKNOWN
            slots, states = batch.edges[masked[batch.edges[:, 0]]], self.network(batch, masked, names)
            scores = self.network.scores(RELATION, batch, states, slots, choices, names)
            scores += self.network.habits(batch, masked, slots, len(choices))
            return scores[:, : len(graph.relations)].cpu().numpy()

        rows = np.array_split(np.arange(len(sentences)), 1 + len(sentences) // (_GRAPHS + 1))
        return np.vstack(in_parallel(score, rows, "Predicting relations"))
