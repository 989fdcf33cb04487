"""A model on disk: a folder of safetensors and JSON, never pickle."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from giant.errors import InputError
from giant.files import check_usable, replacing

BUNDLED = Path(__file__).parent.parent / "models"
WEIGHTS = "weights.safetensors"


def save_weights(folder: Path, arrays: Mapping[str, Any], about: Mapping[str, Any]) -> None:
    """Write arrays or CPU tensors at half precision, with `about` inside the same file."""
    plain = {name: np.asarray(array) for name, array in arrays.items()}
    halves = {name: a.astype(np.float16) if a.dtype == np.float32 else a for name, a in plain.items()}
    with replacing(folder / WEIGHTS) as scratch:
        scratch.write_bytes(safetensors.numpy.save(halves, {"about": json.dumps(about, ensure_ascii=False)}))


def load_weights(
    folder: Path, model: str, maker: str = "giant train", version: int | None = None
) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """Read the arrays and the description, whose "model" entry must be `model`.

    `version` is that of the features and the network: weights of another do not fit.
    """
    try:
        with safetensors.safe_open(folder / WEIGHTS, "numpy") as file:
            about = json.loads((file.metadata() or {}).get("about", "{}"))
            arrays = {name: file.get_tensor(name) for name in list(file.keys())}
    except (OSError, safetensors.SafetensorError) as error:
        raise InputError(f"{folder} holds no model ({error}). Name a folder made by `{maker}`.") from error
    if about.get("model") != model:
        raise InputError(f"{folder} holds no {model} model. Name a folder made by `{maker}`.")
    if version is not None and about.get("version") != version:
        raise InputError(f"{folder} was made by another release of GIANT. Run `{maker}` again.")
    return {name: a.astype(np.float32) if a.dtype == np.float16 else a for name, a in arrays.items()}, about


def check_free(out: Path, model: str) -> None:
    """Refuse to train into a folder that holds anything but an earlier model of this kind."""
    check_usable(out, WEIGHTS, f"a {model} model")
    try:
        if (out / WEIGHTS).exists():
            load_weights(out, model)
    except InputError:
        raise InputError(f"{out} holds another model, and was left as it is. Name a new folder.") from None
