"""Everything that a group is read against."""

from dataclasses import dataclass

from giant.phrases.corpus import Corpus
from giant.phrases.counts import Counts, count_queries, count_titles
from giant.phrases.lexicon import Lexicon, load_lexicon
from giant.phrases.patterns import Patterns
from giant.phrases.spelling import Speller


@dataclass(frozen=True)
class Context:
    patterns: Patterns
    counts: Counts
    lexicon: Lexicon
    speller: Speller

    @classmethod
    def of(cls, log: Corpus, patterns: Patterns, remembered: Counts) -> "Context":
        """The log's counts, on top of those that a model remembers from its training."""
        counts = remembered + count_titles(log) + count_queries(log, patterns)
        return cls(patterns, counts, load_lexicon(), Speller(load_lexicon(), counts))
