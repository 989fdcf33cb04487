"""A name from the ontology for each topic that has one to find. The others go by their words."""

import numpy as np

from giant.learning.sparse import indicator
from giant.tagging.labelling import Labeller
from giant.tagging.names import read
from giant.text.normalize import normalize
from giant.topics.coherence import TOP_WORDS
from giant.topics.corpus import find_words
from giant.topics.knowledge import Knowledge
from giant.topics.model import Json

# Shares of a topic's mentions that stand under a concept:
BORNE_OUT = 0.05  # with less it is no name,
SURE = 0.12  # and with less the topic's words follow it.
MOST = 0.6  # of a concept's mentions, with which a narrower one takes its place
LIFT = 2.5  # how much more of a topic's mentions a name holds than of the other topics'


def name_topics(topics: list[Json], knowledge: Knowledge, mentions: np.ndarray, words: list[str]) -> None:
    """The labeller offers concepts that cover a topic's entities and words; its mentions choose."""
    vocabulary, visits, totals = knowledge.names.vocabulary, knowledge.covers @ mentions, mentions.sum(0)
    shares = visits / np.maximum(totals, 1)
    elsewhere = (visits.sum(1, keepdims=True) - visits) / np.maximum(totals.sum() - totals, 1)
    fits = (visits >= 2) & (shares >= BORNE_OUT) & (shares >= LIFT * elsewhere)
    fits &= _spoken_of(topics, knowledge, mentions, words)
    places = {id: place for place, id in enumerate(vocabulary.ids[knowledge.concepts])}
    offers = Labeller(vocabulary).label([_bag(topic) for topic in topics])
    taken = {places[topic["concept"]] for topic in topics if "concept" in topic}
    for k, (topic, labels) in enumerate(zip(topics, offers, strict=True)):
        offered = [places.get(each["id"]) for each in (*labels, *topic["concepts"], *topic["entities"])]
        if "concept" in topic:
            concept, repeated = places[topic["concept"]], False
        elif fitting := [each for each in offered if each is not None and fits[each, k]]:
            best = max(fitting, key=lambda each: min(shares[each, k], SURE))  # the first sure one
            concept = _narrowed(best, knowledge, visits[:, k])
            repeated = concept in taken
        else:
            continue
        label = vocabulary.labels[knowledge.concepts[concept]]
        topic["name"] = f"{label} ({topic['name']})" if repeated or shares[concept, k] < SURE else label
        taken.add(concept)


def _spoken_of(
    topics: list[Json], knowledge: Knowledge, mentions: np.ndarray, words: list[str]
) -> np.ndarray:
    """Concepts x topics: whether a chief word is in the name of an entity of the topic, under the concept."""
    name, word = find_words(read(list(knowledge.spellings)), words)
    entity = np.array(list(knowledge.spellings.values()), int)[name]
    named, places = indicator(entity, word, (len(mentions), len(words))), {w: n for n, w in enumerate(words)}
    chief = [named[:, [places[w] for w in topic["words"][:TOP_WORDS]]].getnnz(axis=1) for topic in topics]
    return knowledge.covers @ (np.transpose(chief) * (mentions >= 1)) > 0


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
        concept = int(children[visits[children].argmax()])
    return concept
