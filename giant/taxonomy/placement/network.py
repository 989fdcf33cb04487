"""HEF's coherence model, pathfinder and stopper, and their fitting score."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from giant.learning.training import fit
from giant.taxonomy.placement.ego_trees import MEMBER_FEATURES, MEMBERS, TREE_FEATURES, EgoTrees
from giant.taxonomy.placement.lessons import DEEPER, HERE, UP, Lessons

Weights = Mapping[str, np.ndarray]

_LEVELS = 8
_BATCH = 32
_NEVER = -1e4
_HEADS_WEIGHT = 0.2  # of the pathfinder's and the stopper's own losses, beside that of the ranking


class Network(nn.Module):
    """fit(a) = path(a) × deeper(parent of a) × here(a) × up(best child of a), each to a learned power."""

    def __init__(self, weights: Weights | None = None, member_width: int = 24, width: int = 64) -> None:
        super().__init__()
        self.member = nn.Linear(MEMBER_FEATURES, member_width)
        self.role = nn.Parameter(torch.zeros(MEMBERS, member_width))
        self.level = nn.Embedding.from_pretrained(torch.zeros(_LEVELS, member_width), freeze=False)
        inputs = MEMBERS * member_width + MEMBER_FEATURES + TREE_FEATURES
        self.coherence = nn.Sequential(nn.Linear(inputs, width), nn.GELU(), nn.Dropout(0.1))
        self.pathfinder = nn.Linear(width, 1)
        self.stopper = nn.Linear(width, 3)
        self.powers = nn.Parameter(torch.tensor([1.0, 0.3, 1.0, 0.3]))
        # The log factor of a parent and of a child off the shortlist, and the log fit of all other nodes.
        self.unseen = nn.Parameter(torch.tensor([-1.0, 0.0, -5.0]))
        if weights:
            self.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        self.eval()

    def forward(self, trees: EgoTrees) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The log fit of each candidate and, last, of any other node; then the two heads' outputs."""
        _, members, levels, summary, parent, best_child = map(torch.from_numpy, trees)
        read = functional.gelu(self.member(members) + self.role + self.level(levels.clamp(max=_LEVELS - 1)))
        coherence = self.coherence(torch.cat([read.flatten(2), members[:, :, 0], summary], -1))
        path, stop = self.pathfinder(coherence)[..., 0], self.stopper(coherence).log_softmax(-1)
        deeper = torch.where(parent >= 0, stop[..., DEEPER].gather(1, parent.clamp(min=0)), self.unseen[0])
        up = torch.where(best_child >= 0, stop[..., UP].gather(1, best_child.clamp(min=0)), self.unseen[1])
        fits = torch.stack([functional.logsigmoid(path), deeper, stop[..., HERE], up], -1) @ self.powers
        fits = fits.masked_fill(levels[..., 0] == 0, _NEVER)
        return torch.cat([fits, self.unseen[2].expand(len(fits), 1)], 1), path, stop

    @torch.inference_mode()
    def fits(self, trees: EgoTrees) -> np.ndarray:
        return self(trees)[0].numpy()

    def loss(self, lessons: Lessons) -> torch.Tensor:
        fits, path, stop = self(lessons.trees)
        answers = torch.from_numpy(lessons.answers)
        right = torch.cat([answers == HERE, (answers != HERE).all(1, keepdim=True)], 1)
        ranking = (fits.logsumexp(1) - fits.masked_fill(~right, _NEVER).logsumexp(1)).mean()
        pathfinder = functional.binary_cross_entropy_with_logits(path, (answers != UP).float())
        stopper = functional.nll_loss(stop.flatten(0, 1), answers.flatten())
        return ranking + _HEADS_WEIGHT * (pathfinder + stopper)


def train(
    lessons: Sequence[Lessons], start: Weights | None, *, epochs: int, rate: float
) -> dict[str, np.ndarray]:
    random = np.random.default_rng(0)
    batches = [
        part.select(rows)
        for part in lessons
        for rows in np.array_split(random.permutation(len(part.answers)), -(-len(part.answers) // _BATCH))
    ]
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        network = Network(start)
        fit(network, batches, network.loss, epochs=epochs, rate=rate, name="Training the placer")
    return {name: tensor.numpy() for name, tensor in network.state_dict().items()}
