"""What speaks for and against an entity being one of a concept."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from giant.clicks.graph import matrix, product_at, values_at
from giant.clicks.log import ClickLog
from giant.ontology.draft import Draft
from giant.taxonomy.brands import MIN_OPENING_SHARE, goes_beyond_brand, is_catalogue
from giant.taxonomy.heads import Reading, read_phrases
from giant.taxonomy.member_pairs import QUALIFIER
from giant.taxonomy.usage import Usage, usage_of
from giant.text.keys import singular
from giant.text.normalize import is_chinese, normalize
from giant.text.stopwords import STOP_WORDS
from giant.text.words import split_words

_BRAND_TYPES = frozenset("brand maker manufacturer 品牌 厂商".split())
_VAGUE_TYPES = frozenset("entity item model other product thing 产品 商品 型号 实体 其他".split())
COMMON_WORD_USES = 3
MIN_SEARCHED_NEXT = 2


class _Phrase(NamedTuple):
    head: str  # its stem
    plural: bool
    parts: frozenset[str]  # the stems of its other content words; in Chinese, their characters


def weigh(
    pairs: pd.DataFrame, draft: Draft, log: ClickLog, mentions: pd.DataFrame, types: dict[int, list[str]]
) -> pd.DataFrame:
    """For each pair: the classifier's features; `label`, 1 or -1 for a plain case; and `barred`."""
    usage = usage_of(log)
    concept_codes, concepts = pd.factorize(pairs["concept"])
    phrases = [_phrase(r) for r in read_phrases(draft.nodes["label"].iloc[concepts].tolist(), usage)]
    concept = [phrases[code] for code in concept_codes]
    entity_codes, _ = pd.factorize(pairs["key"])
    distinct = _names(pairs.drop_duplicates("key"), types, usage)
    names = distinct.iloc[entity_codes].reset_index(drop=True)
    heads = [phrase.head for phrase in concept]

    typed = np.array([any(_agrees(k, h) for k in ks) for ks, h in zip(names["kinds"], heads, strict=True)])
    named = np.array([name.head == head for name, head in zip(names["phrase"], heads, strict=True)])
    echo = np.array([_echo(n, c) for n, c in zip(names["phrase"], concept, strict=True)])
    uses = _uses(pairs, usage.stems_of(heads), mentions, usage)
    is_title = (pairs["document"] >= 0).to_numpy()
    is_latin = ~np.array(list(map(is_chinese, heads)))
    variant = (draft.nodes["role"] == "variant").to_numpy()[pairs["concept"]]

    # "Drills" is not one of "cordless drills", a disease of its symptoms, or a brand of its products.
    own_subject = (echo == 1) | ((echo >= 0.5) & ~(is_title & is_latin))
    brand = names["is_brand"] | (~names["has_type"] & _brands(pairs, mentions, set(heads), log))
    brand &= ~typed & ~is_title
    barred = (own_subject | uses["is_subject"] | brand | (variant & ~is_title & ~typed)).to_numpy(bool)
    member = (
        (typed | named | (pairs["searched_next"] >= MIN_SEARCHED_NEXT).to_numpy())
        & ~barred
        & ~names["is_topic"]
    )
    stranger = barred | names["is_topic"] | names["kinds"].map(bool)
    label = np.where(member, 1, np.where(stranger, -1, 0))

    company = pd.Series(label).groupby(concept_codes)
    features = {
        "bias": 1.0,
        "is_title": is_title,
        "session_only": ~is_title & (pairs["titles"] == 0),
        "listed": pairs["entity"].isin(types),
        "plural": is_title & np.array([phrase.plural for phrase in concept]),
        "head_share": uses["head_share"] * ~is_title,
        "coverage": uses["coverage"] * ~is_title,
        "kinship": _kinship(names["phrase"], concept_codes) * is_title,
        "company": (company.transform("sum") - label) / (company.transform("size") + 2) * is_title,
        "echo": echo,
        "wordy": names["is_wordy"] & ~named,
        "spread": np.log(pd.Series(heads).groupby(entity_codes).transform("nunique")),
    }
    return pd.DataFrame({**features, "label": label, "barred": barred})


def _phrase(reading: Reading) -> _Phrase:
    head = reading.head_word
    words = [w for place, w in enumerate(reading.words) if w not in STOP_WORDS and place != reading.head]
    parts = frozenset(part for word in words for part in _parts(word))
    return _Phrase(singular(head), singular(head) != head or head == "people" or is_chinese(head), parts)


def _parts(word: str) -> list[str]:
    return list(word) if is_chinese(word) else [singular(word)]


def _echo(name: _Phrase, concept: _Phrase) -> float:
    """How much of a name only repeats the concept."""
    own = name.parts if name.head == concept.head else name.parts.union(_parts(name.head))
    return len(own & concept.parts) / len(own) if own else 1.0


def _agrees(kind: str, head: str) -> bool:
    """Whether a given type and a concept's head name one kind: film and films, 药品 and 中成药."""
    if is_chinese(kind) and is_chinese(head):
        return head in kind or kind in head or kind[0] in (head[0], head[-1])
    return head in map(singular, split_words(kind))


def _names(entities: pd.DataFrame, types: dict[int, list[str]], usage: Usage) -> pd.DataFrame:
    """What each entity's name and given types say by themselves."""
    common = set(usage.vocabulary[usage.counts >= COMMON_WORD_USES]) - STOP_WORDS
    bare = [QUALIFIER.sub("", name) or name for name in entities["name"]]
    readings = read_phrases(bare, usage)
    rows = []
    for entity, written, name, reading in zip(
        entities["entity"], entities["name"], bare, readings, strict=True
    ):
        given = [normalize(kind) for kind in types.get(entity, [])]
        kinds = [kind for kind in given if singular(kind) not in _VAGUE_TYPES]
        kinds += [normalize(kind) for kind in QUALIFIER.findall(written) if not given and kind.islower()]
        rows.append(
            {
                "phrase": _phrase(reading),
                "kinds": kinds,
                "is_brand": any(singular(kind) in _BRAND_TYPES for kind in given),
                "has_type": bool(given),
                # "History of Rome" and "Rivers in Peru" are about things; "Battle of Hastings" is one.
                "is_topic": reading.head < len(reading.words) - 1 and _is_field(reading.head_word),
                "is_wordy": not name.islower() and any(singular(word) in common for word in name.split()),
            }
        )
    return pd.DataFrame(rows)


def _brands(pairs: pd.DataFrame, mentions: pd.DataFrame, heads: set[str], log: ClickLog) -> np.ndarray:
    """Where titles start with brands, so is a name that starts them, unless it is a brand's product line."""
    usage = usage_of(log)
    if not is_catalogue(log):
        return np.zeros(len(pairs), bool)
    start, last = mentions["start"].to_numpy(int), mentions["end"].to_numpy(int) - 1
    first, second = usage.stems[start], usage.stems[np.minimum(start + 1, last)]
    # "master lock" is a brand and a kind, and so no line.
    is_line = goes_beyond_brand(first, first, second, log) & (last > start)
    is_line &= ~usage.vocabulary.isin(heads)[usage.stems[last]]
    opens = pd.Series((usage.tokens.positions[start] == 0) & ~is_line)[usage.in_title[start]]
    share = opens.groupby(mentions["entity"]).mean()
    return pairs["entity"].isin(share.index[share >= MIN_OPENING_SHARE]).to_numpy()


def _is_field(word: str) -> bool:
    return singular(word) != word or word in ("history", "list")


def _uses(pairs: pd.DataFrame, heads: np.ndarray, mentions: pd.DataFrame, usage: Usage) -> pd.DataFrame:
    """How the texts that mention an entity use the concept's head."""
    size, stems = max(pairs["entity"].max(), mentions["entity"].to_numpy().max(initial=0)) + 2, usage.stems
    entity, head = pairs["entity"].to_numpy() % size, heads % (len(usage.counts) + 1)
    titled = mentions[mentions["text"] < usage.titles]
    titles = matrix(titled["entity"], titled["text"], 1, (size, usage.titles)).sign()
    total = titles.sum(axis=1)[entity] + 0.5  # one title is not yet a rule

    # In 贫血的症状 and "Tom Cruise movies" the entity is what the concept is about. "Skylark Tent" is a tent.
    after = mentions["end"].to_numpy(int)
    after = np.minimum(after + (np.append(stems, -2)[after] == usage.stems_of(["的"])[0]), len(stems) - 1)
    general = usage.tokens_where(lambda word: is_chinese(word) or singular(word) != word)
    about = general[after] & ~usage.opens_clause[after]
    subjects = matrix(mentions["entity"][about], stems[after[about]], 1, (size, len(usage.counts) + 1))
    return pd.DataFrame(
        {
            "head_share": product_at(titles, usage.title_words, entity, head) / total,
            "coverage": pairs["titles"] / total,
            "is_subject": values_at(subjects, entity, head) > 0,
        }
    )


def _kinship(names: pd.Series, concepts: np.ndarray) -> np.ndarray:
    """Whether a name shares a word with many of the concept's other names, as "FC" does among clubs."""
    words = pd.DataFrame({"concept": concepts, "word": [[*name.parts, name.head] for name in names]})
    words = words.explode("word")
    others = words.groupby(["concept", "word"])["word"].transform("size") - 1
    return np.minimum(1, 4 * others.groupby(level=0).max().to_numpy() / (np.bincount(concepts)[concepts] + 5))
