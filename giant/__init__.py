"""GIANT turns a search click log into an ontology of what people care about."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from giant.applying import evaluate_tagger as evaluate_tagger
    from giant.applying import label as label
    from giant.applying import stream_tags as stream_tags
    from giant.applying import tag as tag
    from giant.applying import train_tagger as train_tagger
    from giant.build import build_ontology as build_ontology
    from giant.embeddings.embedding import embed as embed
    from giant.events.forest import Forest as Forest
    from giant.events.pairs import match as match
    from giant.events.training import train_matcher as train_matcher
    from giant.example import init as init
    from giant.mining import evaluate_phrases as evaluate_phrases
    from giant.mining import mine as mine
    from giant.mining import train_phrases as train_phrases
    from giant.ontology.formats import export as export
    from giant.ontology.reading import Ontology as Ontology
    from giant.stories import add_articles as add_articles
    from giant.tagging.interests.profiler import profile as profile
    from giant.tagging.queries.reader import QueryReader as QueryReader
    from giant.tagging.queries.reader import understand as understand
    from giant.tagging.tagger import Tagger as Tagger
    from giant.taxonomy.placement.terms import place_terms as place_terms
    from giant.topics.finding import find_topics as find_topics
    from giant.topics.model import TopicModel as TopicModel

__version__ = "0.1.0"

_HOMES = {
    "Forest": "events.forest",
    "Ontology": "ontology.reading",
    "QueryReader": "tagging.queries.reader",
    "Tagger": "tagging.tagger",
    "TopicModel": "topics.model",
    "add_articles": "stories",
    "build_ontology": "build",
    "embed": "embeddings.embedding",
    "evaluate_phrases": "mining",
    "evaluate_tagger": "applying",
    "export": "ontology.formats",
    "find_topics": "topics.finding",
    "init": "example",
    "label": "applying",
    "match": "events.pairs",
    "mine": "mining",
    "place_terms": "taxonomy.placement.terms",
    "profile": "tagging.interests.profiler",
    "stream_tags": "applying",
    "tag": "applying",
    "train_matcher": "events.training",
    "train_phrases": "mining",
    "train_tagger": "applying",
    "understand": "tagging.queries.reader",
}


def __dir__() -> list[str]:
    return list(_HOMES)


def __getattr__(name: str) -> Any:
    """Import on first use, so that `giant --help` loads nothing heavy."""
    if name not in _HOMES:
        raise AttributeError(f"module 'giant' has no attribute {name!r}")
    return getattr(import_module(f"giant.{_HOMES[name]}"), name)
