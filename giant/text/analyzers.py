"""Choosing the analyzer, and sparing it the texts that it has seen."""

from collections.abc import Callable
from functools import cached_property, partial
from hashlib import blake2b, sha256
from itertools import pairwise
from pathlib import Path

import numpy as np

from giant.cache import ContentCache
from giant.learning.weights import BUNDLED, WEIGHTS
from giant.text.analysis import Analyzer, Syntax
from giant.text.settings import AnalysisSettings
from giant.text.words import Tokens

_CODE = ("analy*.py", "parser*.py", "hanlp*.py", "trees.py")
_STORED = np.dtype([("tags", "u1"), ("heads", "<i4"), ("relations", "u1")])


def load_analyzer(settings: AnalysisSettings | None = None, cache: Path | None = None) -> Analyzer:
    """The built-in parser or HanLP. With a `cache` folder, only texts that are new to it are parsed."""
    load: Callable[[], Analyzer]
    if settings and settings.hanlp:
        from giant.text.hanlp_analyzer import HanLPAnalyzer, model_folder

        folder = model_folder(settings.hanlp)
        load, model = partial(HanLPAnalyzer, folder), [folder / "config.json", folder / "model.pt"]
    else:
        load, model = _built_in, [BUNDLED / "parser" / WEIGHTS]
    if cache is None:
        return load()
    # The code is part of the version, so that no upgrade can be answered from an older release's results.
    code = [file for pattern in _CODE for file in sorted(Path(__file__).parent.glob(pattern))]
    return CachedAnalyzer(load, ContentCache(cache, f"analysis {_digest([*model, *code])}"))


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


def _only(tokens: Tokens, texts: list[int]) -> Tokens:
    """Some of the texts, in order, with no other text's words in the vocabulary."""
    if len(texts) == len(tokens.lengths):
        return tokens
    kept = np.isin(tokens.texts, texts)
    used, words = np.unique(tokens.words[kept], return_inverse=True)
    offsets = np.concatenate([[0], np.cumsum(tokens.lengths[texts])])
    return Tokens(
        [tokens.vocabulary[word] for word in used], words, tokens.separators, tokens.gaps[kept], offsets
    )


class CachedAnalyzer:
    """Loads the model only when a text is new. A text's key is made of its words and gaps."""

    def __init__(self, load: Callable[[], Analyzer], cache: ContentCache) -> None:
        self._load, self._cache = load, cache

    @cached_property
    def _analyzer(self) -> Analyzer:
        return self._load()

    def parse(self, tokens: Tokens) -> Syntax:
        words, gaps = _fingerprints(tokens.vocabulary, b"word"), _fingerprints(tokens.separators, b"gap")
        keys = _by_text(words[tokens.words] ^ gaps[tokens.gaps], tokens.offsets)
        values = self._cache.fetch(keys, lambda texts: self._parse_new(_only(tokens, texts)))
        rows = np.frombuffer(b"".join(values), _STORED)
        return Syntax(*(rows[field].astype(np.int64) for field in ("tags", "heads", "relations")))

    def _parse_new(self, tokens: Tokens) -> list[bytes]:
        syntax = self._analyzer.parse(tokens)
        return _by_text(
            np.rec.fromarrays([syntax.tags, syntax.heads, syntax.relations], _STORED), tokens.offsets
        )
