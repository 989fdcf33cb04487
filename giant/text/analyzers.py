"""Choosing the analyzer, and sparing it the texts that it has seen."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import blake2b, sha256
from itertools import pairwise
from pathlib import Path

import numpy as np

from giant.cache import ContentCache
from giant.cluster import LOCAL, Workers
from giant.learning.weights import BUNDLED, WEIGHTS
from giant.text.analysis import Analyzer, Syntax
from giant.text.settings import AnalysisSettings
from giant.text.words import Tokens

_CODE = ("analy*.py", "parser*.py", "hanlp*.py", "trees.py")
PARTITION_TOKENS = 200_000
_FETCHED = 250_000  # texts whose keys and results are Python objects at one time
_STORED = np.dtype([("tags", "u1"), ("heads", "<i4"), ("relations", "u1")])


def load_analyzer(
    settings: AnalysisSettings | None = None, cache: Path | None = None, workers: Workers = LOCAL
) -> Analyzer:
    """The built-in parser or HanLP. With a `cache` folder, only texts that are new to it are parsed."""
    load: Callable[[], Analyzer]
    if settings and settings.hanlp:
        from giant.text.hanlp_analyzer import HanLPAnalyzer, model_folder

        folder = model_folder(settings.hanlp)
        load, model = partial(HanLPAnalyzer, folder), [folder / "config.json", folder / "model.pt"]
    else:
        load, model = _built_in, [BUNDLED / "parser" / WEIGHTS]
    if cache is None:
        return SpreadAnalyzer(load(), workers)
    # The code is part of the version, so that no upgrade can be answered from an older release's results.
    code = [file for pattern in _CODE for file in sorted(Path(__file__).parent.glob(pattern))]
    known = ContentCache(cache, f"analysis {_digest([*model, *code])}")
    return CachedAnalyzer(lambda: SpreadAnalyzer(load(), workers), known)


def _built_in() -> Analyzer:
    from giant.text.parser import BuiltInAnalyzer

    return BuiltInAnalyzer(BUNDLED / "parser")


def _digest(files: list[Path]) -> str:
    return " ".join(sha256(file.read_bytes()).hexdigest() for file in files)


def _by_text(rows: np.ndarray, offsets: np.ndarray) -> list[bytes]:
    """The bytes of each text's rows."""
    whole = rows.tobytes()
    return [whole[start:end] for start, end in pairwise((offsets * rows.itemsize).tolist())]


def _fingerprints(strings: list[str], role: bytes) -> np.ndarray:
    digests = [blake2b(string.encode(), digest_size=8, person=role).digest() for string in strings]
    return np.frombuffer(b"".join(digests), "<u8")


def _parse_packed(analyzer: Analyzer, tokens: Tokens) -> np.ndarray:
    syntax = analyzer.parse(tokens)
    return np.rec.fromarrays([syntax.tags, syntax.heads, syntax.relations], _STORED)


def _unpacked(parts: Iterable[np.ndarray]) -> Syntax:
    rows = np.concatenate([np.zeros(0, _STORED), *parts])
    return Syntax(*(rows[field].astype(np.int64) for field in ("tags", "heads", "relations")))


@dataclass(frozen=True)
class SpreadAnalyzer:
    """Gives each worker some of the texts."""

    analyzer: Analyzer
    workers: Workers

    def parse(self, tokens: Tokens) -> Syntax:
        cuts = np.flatnonzero(np.diff(tokens.offsets[:-1] // PARTITION_TOKENS)) + 1
        partitions = map(tokens.only, np.split(np.arange(len(tokens.lengths)), cuts))
        return _unpacked(self.workers.map(_parse_packed, self.analyzer, partitions))


class CachedAnalyzer:
    """Loads the model only when a text is new. A text's key is made of its words and gaps."""

    def __init__(self, load: Callable[[], Analyzer], cache: ContentCache) -> None:
        self._load, self._cache = load, cache

    @cached_property
    def _analyzer(self) -> Analyzer:
        return self._load()

    def parse(self, tokens: Tokens) -> Syntax:
        words, gaps = _fingerprints(tokens.vocabulary, b"word"), _fingerprints(tokens.separators, b"gap")

        def fetch(first: int) -> np.ndarray:
            offsets = tokens.offsets[first : first + _FETCHED + 1]
            some = slice(offsets[0], offsets[-1])
            keys = _by_text(words[tokens.words[some]] ^ gaps[tokens.gaps[some]], offsets - offsets[0])
            values = self._cache.fetch(keys, lambda new: self._parse_new(tokens.only(first + np.array(new))))
            return np.frombuffer(b"".join(values), _STORED)

        return _unpacked(map(fetch, range(0, len(tokens.lengths), _FETCHED)))

    def _parse_new(self, tokens: Tokens) -> list[bytes]:
        return _by_text(_parse_packed(self._analyzer, tokens), tokens.offsets)
