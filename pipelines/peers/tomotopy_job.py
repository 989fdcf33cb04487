"""tomotopy's LDA on a file with a document's words on each line: WORDS OUT.npz TOPICS SWEEPS SEED WORKERS"""

import sys
import time
from pathlib import Path

import numpy as np
import tomotopy

topics, sweeps, seed, workers = map(int, sys.argv[3:])
model = tomotopy.LDAModel(k=topics, seed=seed)
for line in Path(sys.argv[1]).read_text("utf-8").splitlines():
    model.add_doc(line.split())
started = time.perf_counter()
model.train(sweeps, workers=workers)
np.savez(
    sys.argv[2],
    seconds=time.perf_counter() - started,
    words=list(model.used_vocabs),
    emission=np.transpose([model.get_topic_word_dist(topic) for topic in range(topics)]),
    mixtures=[document.get_topic_dist() for document in model.docs],
)
