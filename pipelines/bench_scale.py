"""Build a seeded log of ten million rows and one a tenth as large, and time each stage.

python -m pipelines.bench_scale DATA [--rows N] [--keep FOLDER]
"""

import argparse
import tempfile
from pathlib import Path

from giant import Ontology
from giant.cli.output import print_table
from pipelines.synthetic_log import real_logs, write_log
from pipelines.timing import GIANT, run_once


def measure(data: Path, rows: int, folder: Path) -> dict[str, float]:
    log, out = write_log(folder / f"{rows}.csv", rows, like=real_logs(data)), folder / str(rows)
    seconds, memory = run_once([*GIANT, "build", log, "--out", out])
    record = Ontology(out).record()
    stages = {f"{stage}, s": spent for stage, spent in record["seconds"].items()}
    stages["storing and start-up, s"] = seconds - sum(stages.values())
    return {
        "queries": record["log"]["queries"],
        "groups": record["groups"],
        **stages,
        "in all, s": seconds,
        "peak memory, MB": memory,
        "disk, MB": sum(file.stat().st_size for file in out.rglob("*")) / (1 << 20),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--keep", type=Path, help="An empty folder in which to leave the logs and builds.")
    options = parser.parse_args()
    sizes = (options.rows // 10, options.rows)
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (measure(options.data, rows, options.keep or Path(scratch)) for rows in sizes)
    print_table(
        ["giant build", *(f"{rows:,} rows" for rows in sizes), "Growth"],
        (
            [name, f"{small[name]:,.0f}", f"{large[name]:,.0f}", f"{large[name] / small[name]:.1f}x"]
            for name in small
        ),
    )


if __name__ == "__main__":
    main()
