"""A name from the ontology for each topic."""

import numpy as np

from giant.tagging.labelling import Labeller
from giant.text.normalize import normalize
from giant.topics.coherence import TOP_WORDS
from giant.topics.knowledge import Knowledge
from giant.topics.model import Json

BORNE_OUT = 0.05  # of a topic's mentions must stand under the concept that names it
MOST = 0.6  # of a concept's mentions, with which a narrower one takes its place
SPARSEST = 0.3  # of the corpus's mentions a word; a topic with fewer is about something else


def name_topics(topics: list[Json], knowledge: Knowledge, mentions: np.ndarray) -> None:
    """By a concept that covers a topic's chief entities and words. A repeated name gets its words too."""
    vocabulary, visits, totals = knowledge.names.vocabulary, knowledge.covers @ mentions, mentions.sum(0)
    places = {id: place for place, id in enumerate(vocabulary.ids[knowledge.concepts])}
    bags = [_bag(topic) for topic in topics]
    taken = {topic["concepts"][0]["label"] for topic in topics if "concept" in topic}
    for k, (topic, labels) in enumerate(zip(topics, Labeller(vocabulary).label(bags), strict=True)):
        # A long label may hold several of the words by accident, so the mentions have the last word.
        offered = [places[each["id"]] for each in (*labels, *topic["concepts"]) if each["id"] in places]
        fitting = [concept for concept in offered if visits[concept, k] >= max(2, BORNE_OUT * totals[k])]
        if "concept" in topic:
            topic["name"] = topic["concepts"][0]["label"]
        elif fitting and totals[k] >= SPARSEST * topic["share"] * totals.sum():
            name = vocabulary.labels[knowledge.concepts[_narrowed(fitting[0], knowledge, visits[:, k])]]
            topic["name"] = f"{name} ({topic['name']})" if name in taken else name
            taken.add(name)


def _bag(topic: Json) -> list[str]:
    """An entity's own words would count for it a second time."""
    labels = [entity["label"] for entity in topic["entities"]]
    written = normalize(" ".join(labels))
    return [*labels, *(word for word in topic["words"][:TOP_WORDS] if word not in written)]


def _narrowed(concept: int, knowledge: Knowledge, visits: np.ndarray) -> int:
    """Epilepsy rather than Neurology, if the topic mentions little else of neurology."""
    needed = MOST * visits[concept]
    while len(children := knowledge.hierarchy.children(np.array([concept]))[1]):
        if visits[children].max() < needed:
            break
        concept = children[visits[children].argmax()]
    return concept
