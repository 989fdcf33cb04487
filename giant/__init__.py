"""GIANT turns a search click log into an ontology of what people care about."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from giant.build import build_ontology as build_ontology
    from giant.events.forest import Forest as Forest
    from giant.events.pairs import match as match
    from giant.events.training import train_matcher as train_matcher
    from giant.mining import evaluate_phrases as evaluate_phrases
    from giant.mining import mine as mine
    from giant.mining import train_phrases as train_phrases
    from giant.ontology.formats import export as export
    from giant.ontology.reading import Ontology as Ontology
    from giant.stories import add_articles as add_articles
    from giant.taxonomy.placement.terms import place_terms as place_terms

__version__ = "0.1.0"

_HOMES = {
    "Forest": "events.forest",
    "Ontology": "ontology.reading",
    "add_articles": "stories",
    "build_ontology": "build",
    "evaluate_phrases": "mining",
    "export": "ontology.formats",
    "match": "events.pairs",
    "mine": "mining",
    "train_matcher": "events.training",
    "place_terms": "taxonomy.placement.terms",
    "train_phrases": "mining",
}


def __dir__() -> list[str]:
    return list(_HOMES)


def __getattr__(name: str) -> Any:
    """Import on first use, so that `giant --help` loads nothing heavy."""
    if name not in _HOMES:
        raise AttributeError(f"module 'giant' has no attribute {name!r}")
    return getattr(import_module(f"giant.{_HOMES[name]}"), name)
