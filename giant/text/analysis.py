"""What an analyzer gives: a part of speech and a dependency arc for each word."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from giant.text.words import Tokens

TAGS = ("X", "NOUN", "PROPN", "VERB", "AUX", "ADJ", "ADV", "NUM", "PRON", "DET", "ADP", "CONJ", "PART")
RELATIONS = ("other", "root", "compound", "amod", "nummod", "nmod", "case", "subj", "obj", "clause", "conj")


@dataclass(frozen=True)
class Syntax:
    """One entry for each token."""

    tags: np.ndarray  # places in TAGS
    heads: np.ndarray  # the head's position in the same text, or -1 for a root
    relations: np.ndarray  # places in RELATIONS


class Analyzer(Protocol):
    def parse(self, tokens: Tokens) -> Syntax:
        """Tag and parse Chinese and English texts. A text's result does not depend on the others."""
