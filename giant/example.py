"""The example project: the nightly job's config, and the synthetic data that it runs on."""

import shutil
from pathlib import Path

from giant.errors import InputError

PROJECT = Path(__file__).parent / "project"  # in the repository, a link to pipelines/nightly
CONFIG, EXAMPLES = "giant.toml", "examples"


def init(folder: Path | str) -> Path:
    """Write the example project into a new or existing folder, and give its config's path."""
    folder = Path(folder)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the project.")
    for name in (CONFIG, EXAMPLES):
        if (folder / name).exists():
            raise InputError(f"{folder / name} exists already. Name another folder for the project.")
    shutil.copytree(PROJECT / EXAMPLES, folder / EXAMPLES, copy_function=shutil.copyfile)
    return shutil.copyfile(PROJECT / CONFIG, folder / CONFIG)
