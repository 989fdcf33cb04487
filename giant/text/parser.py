"""The built-in tagger and parser, for Chinese and English."""

from functools import partial
from pathlib import Path

import numpy as np
import torch

from giant.learning.embedding import restore
from giant.learning.weights import load_weights
from giant.learning.workers import in_parallel
from giant.text.analysis import RELATIONS, Syntax
from giant.text.parser_decoding import best_heads
from giant.text.parser_features import gap_features, rows_of, word_features
from giant.text.parser_network import IMPOSSIBLE, Batch, ParserNetwork
from giant.text.words import Tokens

MODEL = "parser"
LONGEST = 256  # a longer text is parsed in parts of this many words
BATCH_TOKENS = 4096  # the layers' inputs stay in the processor's cache
_ROOT = RELATIONS.index("root")


class Batches:
    """The tokens as the network's input, in stretches of whole texts."""

    def __init__(self, tokens: Tokens, known: np.ndarray, size: int = BATCH_TOKENS) -> None:
        self.tokens = tokens
        self.words = rows_of(word_features(tokens.vocabulary), known)
        self.gaps = rows_of(gap_features(tokens.separators), known)
        starts = np.append(np.flatnonzero(tokens.positions % LONGEST == 0), len(tokens.words))
        cuts = np.unique(
            starts[np.searchsorted(starts, np.arange(0, starts[-1] + size, size).clip(max=starts[-1]))]
        )
        self.stretches = list(map(slice, cuts[:-1], cuts[1:]))

    def batch(self, stretch: slice) -> Batch:
        positions = self.tokens.positions[stretch]
        before = positions % LONGEST
        remaining = self.tokens.lengths[self.tokens.texts[stretch]] - 1 - positions
        after = np.minimum(remaining, LONGEST - 1 - before)
        features = np.hstack([self.words[self.tokens.words[stretch]], self.gaps[self.tokens.gaps[stretch]]])
        return Batch(*map(torch.from_numpy, (features, before, after)))


class BuiltInAnalyzer:
    def __init__(self, folder: Path) -> None:
        arrays, _ = load_weights(folder, MODEL)
        self.known = arrays.pop("known")
        with torch.random.fork_rng([]):  # loading must not move the random numbers of a caller's training
            self.network = ParserNetwork(len(self.known)).eval()
        restore(self.network, arrays)

    def parse(self, tokens: Tokens) -> Syntax:
        tags, heads, relations = np.zeros((3, len(tokens.words)), np.int64)

        def fill(batches: Batches, stretch: slice) -> None:
            tags[stretch], steps, relations[stretch] = self._predict(batches.batch(stretch))
            heads[stretch] = np.where(steps == 0, -1, tokens.positions[stretch] + steps)

        if len(tokens.words):
            batches = Batches(tokens, self.known)
            in_parallel(partial(fill, batches), batches.stretches, "analysing")
        return Syntax(tags, heads, relations)

    @torch.inference_mode()
    def _predict(self, batch: Batch) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each token's tag, the step to its head (0 for a root) and its relation."""
        vectors = self.network(batch)
        scores = self.network.arc_scores(vectors, batch).log_softmax(1)
        heads = best_heads(scores.numpy(), batch.before.numpy())
        steps = heads - np.arange(len(heads))
        relations = self.network.relation_scores(vectors, torch.from_numpy(heads)).numpy()
        relations[:, _ROOT] = IMPOSSIBLE
        tags = self.network.tag(vectors).numpy().argmax(1)
        return tags, steps, np.where(steps == 0, _ROOT, relations.argmax(1))
