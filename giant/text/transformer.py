"""The forward pass of a BERT, RoBERTa or MPNet encoder, since importing `transformers` takes seconds."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch.nn import functional

# MPNet's names for BERT's parts, and the prefixes that a model saved with a task head has.
_RENAMED = {
    "attention.attn.q.": "attention.self.query.",
    "attention.attn.k.": "attention.self.key.",
    "attention.attn.v.": "attention.self.value.",
    "attention.attn.o.": "attention.output.dense.",
    "attention.LayerNorm": "attention.output.LayerNorm",
    ".gamma": ".weight",
    ".beta": ".bias",
    "roberta.": "",
    "bert.": "",
    "mpnet.": "",
}
_RELATIVE_BIAS = "encoder.relative_attention_bias.weight"

Attention = Callable[[torch.Tensor, torch.Tensor, torch.Tensor], torch.Tensor]  # of queries, keys and values


def _bert_name(name: str) -> str:
    for old, new in _RENAMED.items():
        name = name.replace(old, new)
    return name


def _has_bfloat16() -> bool:
    """With the instructions it is several times as fast as float32; without them it is slower."""
    return getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()


class Transformer:
    def __init__(self, weights: Path, config: Mapping[str, Any], exact: bool = False) -> None:
        """With `exact` the weights are kept as float32, as training needs."""
        self.config = config
        self.precision = torch.bfloat16 if _has_bfloat16() else torch.float32
        self.weights = {_bert_name(name): tensor for name, tensor in load_file(weights).items()}
        for name, tensor in self.weights.items():
            if name.startswith("encoder."):
                self.weights[name] = (
                    tensor.float() if exact or "LayerNorm" in name else tensor.to(self.precision)
                )

    @torch.inference_mode()
    def __call__(self, texts: Sequence[Sequence[int]], first_token: bool) -> np.ndarray:
        """Each text's first or mean state. Texts lie end to end unpadded, best sorted by length."""
        lengths = [len(text) for text in texts]
        runs = [(len(list(run)), length) for length, run in groupby(lengths)]
        words = self.weights["embeddings.word_embeddings.weight"][np.concatenate(texts)]
        positions = torch.from_numpy(np.concatenate([np.arange(length) for length in lengths]))
        states = self.run(words, positions, partial(self._attend, runs))
        starts = np.cumsum(lengths) - lengths
        if first_token:
            return states.numpy()[starts]
        return np.add.reduceat(states.numpy(), starts) / np.array(lengths, np.float32)[:, None]

    def run(self, inputs: torch.Tensor, positions: torch.Tensor, attend: Attention) -> torch.Tensor:
        """The last state of each token, from a row for each. `attend` decides which tokens see which."""
        # All but BERT count positions from after the padding token.
        first = 0 if self.config["model_type"] == "bert" else self.config.get("pad_token_id", 1) + 1
        states = inputs.float() + self.weights["embeddings.position_embeddings.weight"][first + positions]
        if (types := self.weights.get("embeddings.token_type_embeddings.weight")) is not None:
            states = states + types[0]
        states = self._norm(states, "embeddings")
        for number in range(self.config["num_hidden_layers"]):
            layer, narrow = f"encoder.layer.{number}", states.to(self.precision)
            roles = (
                self._linear(narrow, f"{layer}.attention.self.{role}") for role in ("query", "key", "value")
            )
            states = self._add(states, attend(*roles), f"{layer}.attention.output")
            wide = functional.gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states = self._add(states, wide, f"{layer}.output")
        return states

    def _attend(self, runs: list[tuple[int, int]], *roles: torch.Tensor) -> torch.Tensor:
        heads, sizes = self.config["num_attention_heads"], [count * length for count, length in runs]
        results = []
        for (count, length), *parts in zip(runs, *(role.split(sizes) for role in roles), strict=True):
            query, key, value = (part.view(count, length, heads, -1).transpose(1, 2) for part in parts)
            bias = self.bias(torch.arange(length)[None])
            mixed = functional.scaled_dot_product_attention(query, key, value, bias)
            results.append(mixed.transpose(1, 2).reshape(count * length, -1))
        return torch.cat(results)

    def bias(self, positions: torch.Tensor) -> torch.Tensor | None:
        """MPNet's bias by distance: 16 buckets each way, exact up to 8 and logarithmic up to 128."""
        if _RELATIVE_BIAS not in self.weights:
            return None
        offsets = positions[:, None] - positions[..., None]
        distances = offsets.abs()
        far = 8 + (torch.log(distances.clamp(min=8) / 8) / math.log(128 / 8) * 8).long()
        buckets = torch.where(distances < 8, distances, far.clamp(max=15)) + 16 * (offsets > 0)
        return self.weights[_RELATIVE_BIAS][buckets].permute(0, 3, 1, 2).contiguous()

    def _linear(self, states: torch.Tensor, name: str) -> torch.Tensor:
        weight, bias = (self.weights[f"{name}.{part}"].to(self.precision) for part in ("weight", "bias"))
        return functional.linear(states.to(self.precision), weight, bias)

    def _add(self, states: torch.Tensor, update: torch.Tensor, name: str) -> torch.Tensor:
        return self._norm(states + self._linear(update, f"{name}.dense"), name)

    def _norm(self, states: torch.Tensor, name: str) -> torch.Tensor:
        weight, bias = (self.weights[f"{name}.LayerNorm.{part}"].float() for part in ("weight", "bias"))
        return functional.layer_norm(states, weight.shape, weight, bias, self.config["layer_norm_eps"])
