"""Reading a user's taxonomy and exporting an ontology, with a file for each format."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from giant.ontology.formats.reading import read_taxonomy as read_taxonomy
    from giant.ontology.formats.writing import export as export

_HOMES = {"export": "writing", "read_taxonomy": "reading"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the config and `giant --help` do not load pandas."""
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
