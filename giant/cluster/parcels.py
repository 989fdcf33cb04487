"""What travels to and from a cluster. Dask logs a failed task's arguments and error, which may be private."""

import pickle
import traceback
from functools import cached_property
from pathlib import Path
from typing import Any

from giant.errors import GiantError, InputError


class Parcel:
    """An object as bytes that print as nothing. Each worker unpacks it once, and frees it with the parcel."""

    def __init__(self, content: Any) -> None:
        import cloudpickle

        self.packed = cloudpickle.dumps(content)

    def __getstate__(self) -> dict[str, bytes]:
        return {"packed": self.packed}

    def __sizeof__(self) -> int:
        return len(self.packed)

    @cached_property
    def content(self) -> Any:
        return pickle.loads(self.packed)


def hold(parcel: Parcel) -> Parcel:
    """A task, unlike scattered data, can be run again when the workers that held it are lost."""
    return parcel


def run(model: Parcel, task: Parcel) -> Parcel:
    """The result, or else the error as a result, so that the cluster never sees it."""
    try:
        work, partition = task.content
        return Parcel(work(model.content, partition))
    except GiantError as error:
        return Parcel((InputError if isinstance(error, InputError) else GiantError)(str(error)))
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        message = (
            f"A worker failed with {type(error).__name__} at {Path(place.filename).name}:{place.lineno}. "
            "The message is withheld, since it may quote private text. Run without --scheduler to see it."
        )
        return Parcel(GiantError(message))
