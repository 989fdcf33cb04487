"""The one training loop."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

import numpy as np
import torch

from giant.progress import log, track

Batch = TypeVar("Batch")


class Keeper(Protocol):
    """Lets a training go on where it was stopped."""

    def restore(self, optimizer: torch.optim.Optimizer) -> int:
        """Put back the network and the optimizer as they were last kept, and give the steps done by then."""

    def keep(self, optimizer: torch.optim.Optimizer, done: int) -> None:
        """Called after every step."""


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fit(
    network: torch.nn.Module,
    batches: Sequence[Batch],
    loss: Callable[[Batch], torch.Tensor],
    *,
    epochs: int,
    rate: float,
    decay: float = 0.01,
    name: str = "training",
    keeper: Keeper | None = None,
) -> None:
    """Minimise `loss` by AdamW over shuffled batches, with a short warm-up and a linear cool-down."""
    random = np.random.default_rng(torch.initial_seed())
    steps = np.concatenate([random.permutation(len(batches)) for _ in range(epochs)]).tolist()
    optimizer = torch.optim.AdamW(network.parameters(), rate, (0.9, 0.98), weight_decay=decay, fused=True)
    done = keeper.restore(optimizer) if keeper else 0
    warm_up = 1 + len(steps) // 20
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((done + step + 1) / warm_up, 1 - (done + step) / max(len(steps), 1))
    )
    network.train()
    for step, batch in enumerate(track(steps[done:], name), done):
        optimizer.zero_grad()
        value = loss(batches[batch])
        value.backward()
        optimizer.step()
        schedule.step()
        if keeper:
            keeper.keep(optimizer, step + 1)
        if step % len(batches) == 0:
            log.debug("%s: epoch %d, loss %.3f", name, step // len(batches), value.item())
    network.eval()
