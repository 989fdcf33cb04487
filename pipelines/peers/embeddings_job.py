"""PyKEEN's TransE for a given time: TRIPLES FOLDER SECONDS. Runs in the peer's environment.

Every 20 seconds it saves its vectors as FOLDER/<seconds of work so far>.npz, to be scored afterwards.
"""

import sys
import time
from pathlib import Path

BATCH, NEGATIVES, RATE, MARGIN = 4096, 4, 0.01, 6.5  # the best of seven settings tried on dev


def main(triples: str, folder: str, seconds: str) -> None:
    start = time.perf_counter()
    import numpy as np
    import torch
    from pykeen.losses import MarginRankingLoss
    from pykeen.models import TransE
    from pykeen.training import SLCWATrainingLoop
    from pykeen.training.callbacks import TrainingCallback
    from pykeen.triples import TriplesFactory

    factory = TriplesFactory.from_labeled_triples(np.loadtxt(triples, str, delimiter="\t"))
    loss = MarginRankingLoss(MARGIN)
    model = TransE(triples_factory=factory, embedding_dim=64, scoring_fct_norm=1, loss=loss, random_seed=0)
    optimizer = torch.optim.Adam(model.get_grad_params(), RATE, fused=True)

    class Clock(TrainingCallback):
        saved = 0.0

        def post_epoch(self, epoch: int, epoch_loss: float, **_: object) -> None:
            spent = time.perf_counter() - start
            left = 1 - spent / float(seconds)
            optimizer.param_groups[0]["lr"] = RATE * left  # cools as ours does
            if spent - self.saved >= 20 or left <= 0:
                self.saved = spent
                np.savez(
                    Path(folder, f"{spent:.1f}.npz"),
                    node_keys=list(factory.entity_to_id),
                    nodes=model.entity_representations[0]().detach().numpy(),
                    relation_keys=list(factory.relation_to_id),
                    relations=model.relation_representations[0]().detach().numpy(),
                )
            if left <= 0:
                sys.exit()

    sampler = {"num_negs_per_pos": NEGATIVES}
    loop = SLCWATrainingLoop(
        model=model,
        triples_factory=factory,
        optimizer=optimizer,
        negative_sampler_kwargs=sampler,
        automatic_memory_optimization=False,
    )
    loop.train(factory, num_epochs=100_000, batch_size=BATCH, callbacks=Clock(), use_tqdm=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
