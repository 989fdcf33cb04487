"""A training's state on disk: one file, replaced whole, with the optimizer's moments until the end."""

import time
from pathlib import Path
from typing import Any

import numpy as np
import torch

from giant.errors import InputError
from giant.learning.weights import WEIGHTS, load_weights, save_weights
from giant.progress import log

MODEL = "colake"
SECONDS = 30  # between two saves
COMMAND = "giant embed --model colake --checkpoint"

Saved = tuple[dict[str, torch.Tensor], dict[str, Any]]


def read_checkpoint(folder: Path | None) -> Saved | None:
    if folder is None or not (folder / WEIGHTS).exists():
        return None
    arrays, about = load_weights(folder, MODEL, COMMAND)
    return {name: torch.tensor(array.view(np.float32)) for name, array in arrays.items()}, about


def restore_network(network: torch.nn.Module, saved: Saved, folder: Path | None) -> None:
    try:
        network.load_state_dict({name: saved[0][name] for name in network.state_dict()})
    except (KeyError, RuntimeError):
        raise InputError(
            f"{folder} does not fit the encoder {saved[1]['encoder']}. Name a new folder."
        ) from None


class Checkpoint:
    def __init__(self, folder: Path, network: torch.nn.Module, about: dict[str, Any], saved: Saved | None):
        self.folder, self.network, self.about, self.saved = folder, network, about, saved
        self._last = time.monotonic()

    def restore(self, optimizer: torch.optim.Optimizer) -> int:
        if self.saved is None:
            return 0
        restore_network(self.network, self.saved, self.folder)
        state: dict[int, dict[str, torch.Tensor]] = {}
        for name, tensor in self.saved[0].items():
            if name.startswith("optimizer."):
                _, number, part = name.split(".")
                state.setdefault(int(number), {})[part] = tensor
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
        log.info("Resuming at step %d of %d", self.saved[1]["done"], self.about["steps"])
        return int(self.saved[1]["done"])

    def keep(self, optimizer: torch.optim.Optimizer, done: int) -> None:
        finished = done == self.about["steps"]
        if not finished and time.monotonic() - self._last < SECONDS:
            return
        tensors = dict(self.network.state_dict())
        for number, parts in () if finished else optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer.{number}.{part}": tensor for part, tensor in parts.items()}
        # As their bits, since floats are saved at half precision, where small moments would vanish.
        arrays = {name: tensor.cpu().numpy().view(np.int32) for name, tensor in tensors.items()}
        save_weights(self.folder, arrays, self.about | {"model": MODEL, "done": done})
        self._last = time.monotonic()
