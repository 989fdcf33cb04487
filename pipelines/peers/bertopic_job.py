"""BERTopic with its defaults, on a file of queries, one a line. Runs in the peers' environment."""

import sys
from pathlib import Path

from bertopic import BERTopic

topics, _ = BERTopic().fit_transform(Path(sys.argv[1]).read_text("utf-8").splitlines())
print(len(set(topics)), "topics")
