"""Run every benchmark, each as a process of its own. See docs/benchmarks.md.

python -m pipelines.bench DATA [--only PART...]

`make bench` first makes the peers' environments.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

# Each part's module and arguments.
PARTS = {
    "commands": "bench_commands {data}",
    "build": "bench_races {data} build --peer .venv-peers/bin/python",
    "mine": "bench_races {data} mine --peer {spacy}",
    "reading": "bench_reading {data}",
    "reading-users": "bench_reading {data} --users",
    "scale": "bench_scale {data}",
    "store": "bench_store {scratch}/store",
    "serve": "bench_serve {scratch}",
    "stories": "bench_stories {data}",
    "tagging": "bench_tagging {data} --annif .venv-peers-tagging/bin/python",
    "topics": "bench_topics {data} --peer .venv-peers-topics/bin/python",
    "embeddings": "bench_embeddings {data} --peers .venv-peers-embeddings/bin/python",
}


def run_part(name: str, data: Path, spacy: str) -> bool:
    print(f"\n== {name} ({os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f})", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        module, *arguments = (
            word.format(data=data, spacy=spacy, scratch=scratch) for word in PARTS[name].split()
        )
        return not subprocess.run(
            [sys.executable, "-m", f"pipelines.{module}", *arguments], check=False
        ).returncode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--spacy",
        default=os.environ.get("SPACY_PYTHON", ".venv-peers/bin/python"),
        help="The Python that has spaCy and its models.",
    )
    options = parser.parse_args()
    if not (options.data / "logs").is_dir():
        parser.error(f"{options.data} has no folder logs. Name the folder of public data.")
    if failed := [name for name in options.only if not run_part(name, options.data, options.spacy)]:
        sys.exit(f"These parts failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
