"""What a log says about a shorter phrase as a parent: is it whole, is it a kind, is it the same sense?

Each function takes `tails`, a row for each concept and shorter phrase: the fields of `Tail`, the concept's
`node`, the shorter phrase's `key`, and `parent`, the node that already has that key or -1.
"""

from collections import Counter

import numpy as np
import pandas as pd
from scipy import sparse

from giant.clicks.graph import matrix, values_at
from giant.clicks.log import ClickLog
from giant.taxonomy.heads import Reading, is_noun
from giant.taxonomy.subjects import subject_shares
from giant.taxonomy.usage import CHANCE_USES, Usage, has_digit, usage_of
from giant.text.keys import singular
from giant.text.linker import Linker
from giant.text.normalize import is_chinese

MAX_BOND = 0.25  # above it two words are one term, and no parent starts between them
MAX_DEPENDENCE = 0.85  # of a word's uses, those after one other word
UNIT_SHARE = 0.15  # a word that follows a number this often is counted by it: "3 light", "18 volt"
MIN_FREE_SHARE = 0.05  # of a new parent's uses, those with nothing before them
MAX_SAME_NEIGHBOUR = 0.7  # and those after one and the same word
MIN_TERM_SHARE = 0.25  # of the uses of a term's rarer word, those in the term
TITLE_WEIGHT = 0.1
MIN_HEAD_SHARE = 0.15  # of a word's uses in concepts, those as the head
SURE_HEAD_USES = 8  # so many concepts outvote the analyzer, which takes 攻略 for a verb
MIN_LIKENESS = 0.25  # of the log's typical likeness between a child and its family
MIN_CALLED_SHARE = 0.5  # of a child's titles, those whose subject is the parent
MIN_WITNESSES = 3
TELLING_LIKENESS = 0.12  # a log below this has titles that only echo the query, or are bare names


def clean_cuts(tails: pd.DataFrame, usage: Usage) -> np.ndarray:
    """False where the cut parts a term ("stainless | steel sink") or a size ("18 | volt drill")."""
    dropped, first = usage.stems_of(tails["dropped"].tolist()), usage.stems_of(tails["first"].tolist())
    counted = np.append(False, usage.is_number[:-1])[: len(usage.stems)] & ~usage.opens_clause
    is_unit = usage.tally(counted) > UNIT_SHARE * np.append(usage.counts, 0)
    before, after = (tails[column].astype(object) for column in ("dropped", "first"))
    is_bare = before.map(lambda word: word[-1:].isdigit() and not word[0].isalpha())  # not "60w"
    size = (is_bare & is_unit[first]) | (before.map(has_digit) & after.map(has_digit))
    parts_term = (size | (usage.bonds(dropped, first) > MAX_BOND)).to_numpy(bool)
    # A word that nearly always follows one other is half of a term: "air | conditioner".
    uses = np.append(usage.counts, 0)[first]
    is_half = (uses >= CHANCE_USES) & (values_at(usage.pairs, dropped, first) > MAX_DEPENDENCE * uses)
    return ~np.where(tails["length"] <= 1, is_half, parts_term)


def whole_phrases(texts: list[str], usage: Usage) -> np.ndarray:
    """Whether the log uses each phrase on its own, and not only as the end of a longer one."""
    found = Linker(texts).every(usage.tokens)
    name, start = found["name"].to_numpy(), found["start"].to_numpy()
    before = usage.stems[start - 1]
    free = usage.opens_clause[start] | (before == usage.stems_of(["的"])[0])
    # A shop's titles put a brand before everything, so their uses count for little against a phrase.
    weights = np.where(usage.in_title[start] & ~free, TITLE_WEIGHT, 1)
    stands_free = np.bincount(name, free, len(texts)) > MIN_FREE_SHARE * np.bincount(
        name, weights, len(texts)
    )
    uses = np.bincount(name, minlength=len(texts))
    neighbours = matrix(name[~free], before[~free], 1, (len(texts), len(usage.counts) + 1))
    commonest = neighbours.max(axis=1).toarray().ravel()
    # A shop's searchers may never type "string trimmer" bare, yet its two words seldom stand apart.
    is_pair = (found["end"].to_numpy() - start == 2) & ~np.array(list(map(is_chinese, texts)), bool)[name]
    rarest = np.minimum(usage.counts[usage.stems[start]], usage.counts[usage.stems[found["end"] - 1]])
    is_term = (uses >= CHANCE_USES) & (np.bincount(name, is_pair / rarest, len(texts)) >= MIN_TERM_SHARE)
    return (uses >= 2) & (stands_free | is_term) & (commonest <= MAX_SAME_NEIGHBOUR * uses)


def kind_words(readings: list[Reading]) -> set[str]:
    """The stems that concepts use as a noun and as their head: "fan", but not "white" or "wall"."""
    uses = Counter(singular(word) for reading in readings for word in reading.words)
    heads, nouns = Counter[str](), Counter[str]()
    for reading in readings:
        if reading.words:
            heads[singular(reading.head_word)] += 1
            nouns[singular(reading.head_word)] += is_noun(reading.tags[reading.head])
    return {
        head
        for head, count in heads.items()
        if count >= MIN_HEAD_SHARE * uses[head] and (3 * nouns[head] >= count or count >= SURE_HEAD_USES)
    }


def same_sense(tails: pd.DataFrame, log: ClickLog, clicked: sparse.csr_array) -> np.ndarray:
    """For one-word parents: whether a child's documents resemble the parent's and its other children's.

    A fire pit has nothing in common with a sump pit, while a ceiling fan has with an attic fan.
    """
    usage = usage_of(log)
    likeness = _likeness(tails, usage, clicked)
    typical = np.median(likeness)
    alike = (likeness >= MIN_LIKENESS * typical) | (typical < TELLING_LIKENESS)
    # A snack table is unlike other tables, yet its titles call it one, and the log has many kinds of table.
    heads = usage.stems_of(tails["text"].tolist())
    called = subject_shares(clicked[tails["node"].to_numpy()], heads, log) >= MIN_CALLED_SHARE
    witnesses = tails["branch"].where(alike | called).groupby(tails["key"]).transform("nunique").to_numpy()
    return alike | (called & (witnesses >= MIN_WITNESSES))


def _likeness(tails: pd.DataFrame, usage: Usage, clicked: sparse.csr_array) -> np.ndarray:
    """The cosine of each child with the rest of its family, less the children that share its modifier."""
    family, _ = pd.factorize(tails["key"])
    branch = tails.groupby(["key", "branch"], sort=False).ngroup().to_numpy()
    heads, parents = usage.stems_of(tails["text"].tolist()), tails["parent"].to_numpy()
    children = _profiles(clicked[tails["node"].to_numpy()], heads, usage)

    # Each modifier has one voice, however many children share it; a parent that was searched has three.
    branches = _unit_rows(_summing(branch) @ children)
    family_of = family[np.unique(branch, return_index=True)[1]]
    member = np.unique(family, return_index=True)[1]
    searched = sparse.diags_array(3.0 * (parents[member] >= 0))
    own = searched @ _profiles(clicked[parents[member]], heads[member], usage)
    families = (_summing(family_of) @ branches + own).sorted_indices()

    overlap = _dots(children, families, family) - _dots(children, branches, branch)
    rest = _squares(families)[family_of] - 2 * _dots(branches, families, family_of) + _squares(branches)
    return overlap / np.sqrt(np.maximum(rest[branch], 1e-3))


def _profiles(clicked: sparse.csr_array, heads: np.ndarray, usage: Usage) -> sparse.csr_array:
    """A unit TF-IDF vector of each row's titles, without its head, which all of a family share."""
    words = usage.title_words
    rarity = np.log((usage.titles + 1) / (1 + words.sum(axis=0)))
    found = (clicked @ words).tocoo()
    weights = np.sqrt(found.data) * rarity[found.col] * (found.col != heads[found.row])
    return _unit_rows(matrix(found.row, found.col, weights, found.shape))


def _summing(groups: np.ndarray) -> sparse.csr_array:
    return matrix(groups, np.arange(len(groups)), 1, (groups.max() + 1, len(groups)))


def _squares(rows: sparse.csr_array) -> np.ndarray:
    return rows.power(2).sum(axis=1)


def _unit_rows(rows: sparse.csr_array) -> sparse.csr_array:
    return (sparse.diags_array(1 / np.sqrt(_squares(rows) + 1e-9)) @ rows).tocsr()


def _dots(rows: sparse.csr_array, others: sparse.csr_array, partner: np.ndarray) -> np.ndarray:
    """Each row's product with its partner, in time that does not grow with the partner's length."""
    found = rows.tocoo()
    return np.bincount(
        found.row, found.data * values_at(others, partner[found.row], found.col), rows.shape[0]
    )
