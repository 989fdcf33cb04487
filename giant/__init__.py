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
    from giant.checking import check as check
    from giant.config import Config as Config
    from giant.embeddings.embedding import embed as embed
    from giant.errors import InputError as InputError
    from giant.events.forest import Forest as Forest
    from giant.example import init as init
    from giant.matching import match as match
    from giant.matching import train_matcher as train_matcher
    from giant.mining import evaluate_phrases as evaluate_phrases
    from giant.mining import mine as mine
    from giant.mining import train_phrases as train_phrases
    from giant.ontology.folder import rollback as rollback
    from giant.ontology.formats.writing import export as export
    from giant.ontology.reading import Ontology as Ontology
    from giant.ontology.sheet import decide as decide
    from giant.placing import place_terms as place_terms
    from giant.profiling import profile as profile
    from giant.stories import add_articles as add_articles
    from giant.tagging.queries.reader import QueryReader as QueryReader
    from giant.tagging.queries.reader import understand as understand
    from giant.tagging.tagger import Tagger as Tagger
    from giant.topics.finding import find_topics as find_topics
    from giant.topics.model import TopicModel as TopicModel
    from giant.web.server import serve as serve

__version__ = "0.1.0"

_HOMES = {
    "Config": "config",
    "Forest": "events.forest",
    "InputError": "errors",
    "Ontology": "ontology.reading",
    "QueryReader": "tagging.queries.reader",
    "Tagger": "tagging.tagger",
    "TopicModel": "topics.model",
    "add_articles": "stories",
    "build_ontology": "build",
    "check": "checking",
    "decide": "ontology.sheet",
    "embed": "embeddings.embedding",
    "evaluate_phrases": "mining",
    "evaluate_tagger": "applying",
    "export": "ontology.formats.writing",
    "find_topics": "topics.finding",
    "init": "example",
    "label": "applying",
    "match": "matching",
    "mine": "mining",
    "place_terms": "placing",
    "profile": "profiling",
    "rollback": "ontology.folder",
    "serve": "web.server",
    "stream_tags": "applying",
    "tag": "applying",
    "train_matcher": "matching",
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
