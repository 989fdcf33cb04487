"""Keeping test groups out of the logs that bundled models learn from."""

import json
from pathlib import Path

import pandas as pd

from giant.errors import InputError
from giant.text.keys import phrase_key


def _test_keys(data_folder: Path) -> set[str]:
    files = sorted((data_folder / "phrases").glob("*_test.jsonl"))
    if not files:  # a mistyped folder must not pass for one with nothing to hold out
        raise InputError(f"{data_folder} has no phrases/*_test.jsonl. Name the data folder.")
    groups = [json.loads(line) for file in files for line in file.read_bytes().splitlines() if line.strip()]
    return {phrase_key(text) for group in groups for text in (*group["queries"], *group["titles"])} - {""}


def without_test_groups(log: pd.DataFrame, data_folder: Path) -> pd.DataFrame:
    """The rows whose `query` and `title` repeat no text of a test group. Either column may be absent."""
    held_out = _test_keys(Path(data_folder))
    texts = log[log.columns.intersection(["query", "title"])].fillna("")
    if texts.columns.empty:
        raise ValueError("The log has neither a query nor a title column.")
    repeated = [text for text in pd.unique(texts.to_numpy().ravel()) if phrase_key(text) in held_out]
    return log[~texts.isin(repeated).any(axis=1)].reset_index(drop=True)


def training_log(data_folder: Path, name: str) -> pd.DataFrame:
    """logs/NAME.csv or logs/NAME.csv.gz, every column as text, without the test groups."""
    path = next((Path(data_folder) / "logs").glob(f"{name}.csv*"), None)
    if path is None:
        raise InputError(f"{data_folder} has no logs/{name}.csv or .csv.gz. Name the data folder.")
    return without_test_groups(pd.read_csv(path, dtype=str, keep_default_na=False), data_folder)
