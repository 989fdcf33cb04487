"""A phrase model, and its folder on disk."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from torch import nn

from giant.learning.embedding import restore
from giant.learning.weights import BUNDLED, load_weights, save_weights
from giant.phrases.counts import Counts
from giant.phrases.patterns import Patterns
from giant.phrases.ranker import Ranker
from giant.phrases.rgcn import RGCN

VERSION = 1  # of the features and networks; weights of another version do not fit


@dataclass(frozen=True)
class PhraseModel:
    network: RGCN
    ranker: Ranker
    patterns: Patterns
    remembered: Counts  # words and pairs of the titles that it was trained on

    def _modules(self) -> nn.ModuleDict:
        return nn.ModuleDict({"network": self.network, "ranker": self.ranker})

    def save(self, folder: Path) -> None:
        arrays = {name: tensor.cpu().numpy() for name, tensor in self._modules().state_dict().items()}
        arrays |= {
            "keys": self.remembered.keys,
            "values": self.remembered.values.clip(max=65535).astype(np.uint16),
        }
        about = {
            "model": "phrases",
            "version": VERSION,
            "patterns": self.patterns.patterns,
            "title_words": dict(sorted(self.remembered.title_words.items())),
        }
        save_weights(folder, arrays, about)

    @classmethod
    def load(cls, folder: Path | None = None) -> "PhraseModel":
        """The model in the folder, or the bundled one."""
        arrays, about = load_weights(folder or BUNDLED / "phrases", "phrases", "giant train phrases", VERSION)
        counts = Counts(
            Counter(about["title_words"]), arrays.pop("keys"), arrays.pop("values").astype(np.int32)
        )
        model = cls(RGCN(), Ranker(), Patterns(about["patterns"]), counts)
        restore(model._modules().eval(), arrays)
        return model
