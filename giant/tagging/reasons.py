"""Why each tag was given, in words: the strongest evidence that the ranker had."""

from collections.abc import Iterator

import numpy as np

from giant.tagging.batch import Batch
from giant.tagging.candidates import Candidates
from giant.tagging.matrices import Entries, at
from giant.tagging.sources.examples import CLOSEST

REASONS = 2
NAMED = 3  # entities in one reason
QUOTED = 60  # characters of a title


def explain(batch: Batch, tags: Candidates) -> list[str]:
    vocabulary = batch.names.vocabulary
    keys = Entries.of(batch.keys, tags.document)
    nodes, labels = tags.node[keys.owners], vocabulary.labels
    members: list[list[str]] = [[] for _ in tags.node]
    related = np.flatnonzero(
        at(vocabulary.isa, keys.columns, nodes) + at(vocabulary.involve, nodes, keys.columns)
    )
    for place in related[np.argsort(-keys.values[related], kind="stable")].tolist():
        members[keys.owners[place]].append(labels[keys.columns[place]])
    columns = {name: tags.measures[name].tolist() for name in _READ if name in tags.measures}
    titles, found = vocabulary.titles["text"].to_numpy(object), []
    for row, kind in enumerate(vocabulary.kinds[tags.node]):
        measures = dict.fromkeys(_READ, 0.0) | {name: values[row] for name, values in columns.items()}
        title = titles[int(place) - 1] if (place := measures["clicks._title"]) else ""
        reasons = sorted(_reasons(measures, kind in ("event", "topic"), members[row], title), reverse=True)
        found.append(
            "; ".join(text for n, (worth, text) in enumerate(reasons[:REASONS]) if not n or worth >= 1)
        )
    return found


_READ = """
    mentions.count mentions.title mentions.inside mentions.part words.cover words.soft_least words.title_all
    clicks._title clicks.closest clicks.closest_of_best clicks.votes_below events.subsequence similar.closest
    linear.tag linear.words matching.own matching.children parents.grandchildren parents.parents
    parents.siblings inference.chance_of_best mdl.members centrality.of_best meaning.family
""".split()


def _reasons(
    seen: dict[str, float], told: bool, members: list[str], title: str
) -> Iterator[tuple[float, str]]:
    """Each reason that holds, with its worth. One worth less than 1 is given only for lack of a better."""
    count = round(np.expm1(seen["mentions.count"]) - seen["mentions.title"]) if seen["mentions.count"] else 0
    times = "once" if count == 1 else f"{count} times"
    named = "part of its label is named" if seen["mentions.part"] else "named"
    if seen["mentions.title"]:
        yield 5, f"{named} in the title" + (f" and {times} more" if count else "")
    elif count:
        yield 4, f"{named} {times}"
    elif seen["mentions.inside"]:
        yield 2.5, "named within a longer name"
    elif seen["words.cover"] > 0.999:
        yield 2.5, f"its words are in the {'title' if seen['words.title_all'] else 'text'}"
    elif seen["words.soft_least"] > 0.2:
        yield 1.5, "the text has its words or their synonyms"
    else:
        yield 2 * seen["words.cover"] - 0.2, "the text has some of its words"
    if members:
        more = f" and {len(members) - NAMED} more" if members[NAMED:] else ""
        yield 1 + len(members), f"{'involves' if told else 'covers'} {', '.join(members[:NAMED])}{more}"
    if title:
        quoted = title if len(title) <= QUOTED else title[: QUOTED - 1] + "…"
        worth = 3 * seen["clicks.closest_of_best"] * min(1, 4 * seen["clicks.closest"])
        yield worth, f'like {"its article" if told else "its document"} "{quoted}"'
    if similar := round(seen["similar.closest"] * CLOSEST):
        yield 0.8 + similar / 3, f"{similar} of the {CLOSEST} most similar examples have it"
    yield 5 * seen["linear.tag"], "worded like the examples that have it"
    yield min(0.9, 2 * seen["linear.words"]), "worded like the examples that have related tags"
    yield 4 * (seen["events.subsequence"] - 0.4), "its phrase runs through the opening"
    yield (
        min(2, 2 * seen["clicks.votes_below"]),
        f"like the {'articles of its events' if told else 'documents below it'}",
    )
    yield min(0.95, 3 * seen["matching.own"]), "shares words with its names, definition or documents"
    yield min(0.9, 3 * seen["matching.children"]), "shares words with the nodes below it"
    yield min(0.9, seen["mdl.members"]), "the shortest description of the key entities"
    yield min(0.9, seen["parents.grandchildren"]), "stands two levels above a key entity"
    yield 0.6 * seen["inference.chance_of_best"], "its words stand around the key entities"
    yield 0.5 * seen["centrality.of_best"], "central among the key entities"
    yield min(0.6, seen["parents.parents"] + seen["parents.siblings"]), "close kin of a key entity"
    yield max(0.01, 0.6 * seen["meaning.family"]), "close to the text in meaning"
