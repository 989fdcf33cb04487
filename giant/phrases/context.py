"""Everything that a group is read against."""

from dataclasses import dataclass
from typing import Any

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
        return cls.of_counts(patterns, remembered + count_titles(log) + count_queries(log, patterns))

    @classmethod
    def of_counts(cls, patterns: Patterns, counts: Counts) -> "Context":
        return cls(patterns, counts, load_lexicon(), Speller(load_lexicon(), counts))

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker has the lexicon already."""
        return Context.of_counts, (self.patterns, self.counts)
