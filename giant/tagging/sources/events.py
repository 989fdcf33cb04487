"""Events and topics that involve a document's key entities, and whose phrase runs through its opening."""

import numpy as np
from rapidfuzz.distance import LCSseq
from scipy import sparse

from giant.tagging.batch import Batch
from giant.tagging.matrices import Entries, at, best, of_best
from giant.tagging.names import Names
from giant.tagging.sources import Clues, Measures
from giant.tagging.sources.matching import KEYWORDS, standing
from giant.tagging.stems import stem
from giant.text.normalize import is_chinese

PROPOSED = 10
OPENING = 40  # words of a body, for its first sentence


def _units(words: list[str]) -> list[str]:
    """Stems and Chinese characters."""
    return [unit for word in words for unit in (word if is_chinese(word) else [stem(word)]) if unit]


class Events:
    def __init__(self, names: Names) -> None:
        vocabulary, self.tokens, self.told = names.vocabulary, names.tokens, names.told
        only = sparse.diags(self.told * 1.0)
        self.involved = (only @ (vocabulary.involve + vocabulary.involve.T).sign()).tocsr()
        self.holders = (only @ names.profiles).T.tocsr()

    def _subsequences(self, batch: Batch, document: np.ndarray, node: np.ndarray) -> np.ndarray:
        """The longest common subsequence of each phrase and opening, as a share of the phrase."""
        words = batch.tokens.words_of
        openings = {
            row: _units(words(2 * row) + words(2 * row + 1)[:OPENING]) for row in {*document.tolist()}
        }
        phrases = {row: _units(self.tokens.words_of(row)) for row in {*node.tolist()}}
        pairs = zip(document.tolist(), node.tolist(), strict=True)
        return np.array(
            [LCSseq.similarity(phrases[n], openings[d]) / (len(phrases[n]) or 1) for d, n in pairs]
        )

    def __call__(self, batch: Batch) -> Clues:
        shared = batch.keys @ self.involved.T
        alike = best(best(batch.vectors, KEYWORDS) @ self.holders, PROPOSED)

        def measure(document: np.ndarray, node: np.ndarray) -> Measures:
            told, common = self.told[node], np.zeros(len(node))
            common[told] = self._subsequences(batch, document[told], node[told])
            entities = Entries.of(self.involved, node)
            found = entities.weighted(entities.look_up(batch.keys, document) > 0)
            return standing("alike", document, at(alike, document, node)) | {
                "on": told,
                "subsequence": common,
                "subsequence_of_best": of_best(document, common),
                "entities": np.log1p(at(shared, document, node)),
                "entity_share": found / np.maximum(np.diff(self.involved.indptr)[node], 1),
            }

        return Clues(alike + best(shared, PROPOSED // 2), measure)
