"""What a catalogue's titles are about: "Marlo Toilet in Biscuit" is a toilet, and biscuit its finish."""

import numpy as np
from scipy import sparse

from giant.clicks.log import ClickLog, once_per_log
from giant.taxonomy.brands import is_catalogue
from giant.taxonomy.heads import OPENS_DESCRIPTION, PARTICLES
from giant.taxonomy.usage import usage_of

NAME_WORDS = 3  # a title's first words are its brand, which may hold a comma or an "of"
MIN_FINISH_USES = 3
MAX_FINISH_SUBJECTS = 0.2  # for each use as a finish
MIN_SUBJECT_SHARE = 0.1  # of the titles' uses of a word that names a thing


@once_per_log
def subject_tokens(log: ClickLog) -> np.ndarray:
    """For each token, whether it ends the first noun phrase of a catalogue's title."""
    usage = usage_of(log)
    tokens, is_subject = usage.tokens, np.zeros(len(usage.stems), bool)
    if not is_catalogue(log):
        return is_subject
    # Neither "drop-in sink" nor "36 in. vanity" opens a description.
    bound = usage.follows_hyphen | np.roll(usage.follows_hyphen, -1)
    bound |= np.roll(usage.is_number, 1) & usage.tokens_where(PARTICLES.__contains__)
    opens = usage.opens_clause | (usage.tokens_where(OPENS_DESCRIPTION.__contains__) & ~bound)
    opens = (opens & (tokens.positions >= NAME_WORDS)) | (tokens.positions == 0)
    last = np.flatnonzero(np.roll(opens, -1) & usage.in_title)
    is_subject[last[np.diff(tokens.texts[last], prepend=-1) > 0]] = True
    return is_subject


def finishes(log: ClickLog) -> set[str]:
    """The stems of colours and materials: they end what follows "in", and are seldom a subject."""
    usage, is_subject = usage_of(log), subject_tokens(log)
    places, tokens = np.arange(len(is_subject)), usage.tokens
    starts = np.flatnonzero(is_subject[:-1] & (usage.stems[1:] == usage.stems_of(["in"])[0]))
    ends = places[np.roll(usage.opens_clause | usage.is_stop, -1)]
    last = ends[np.minimum(np.searchsorted(ends, starts + 2), len(ends) - 1)]
    uses = usage.tally(last[tokens.texts[last] == tokens.texts[starts]])
    is_finish = (uses >= MIN_FINISH_USES) & (usage.tally(is_subject) <= MAX_FINISH_SUBJECTS * uses)
    return set(usage.vocabulary[is_finish[:-1]])


def things(log: ClickLog) -> set[str]:
    """The stems that titles are often about: "chair", but not the "dining" of "Dining Set"."""
    usage = usage_of(log)
    often = usage.tally(subject_tokens(log)) > MIN_SUBJECT_SHARE * usage.tally(usage.in_title)
    return set(usage.vocabulary[often[:-1]])


def subject_shares(clicked: sparse.csr_array, stems: np.ndarray, log: ClickLog) -> np.ndarray:
    """For each row of clicked titles, the share that are about that row's stem."""
    usage, is_subject = usage_of(log), subject_tokens(log)
    subjects = np.full(usage.titles, -2)
    subjects[usage.tokens.texts[is_subject]] = usage.stems[is_subject]
    cells = clicked.tocoo()
    agreeing = np.bincount(cells.row, subjects[cells.col] == stems[cells.row], len(stems))
    return agreeing / np.maximum(clicked.sum(axis=1), 1)
