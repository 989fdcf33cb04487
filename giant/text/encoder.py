"""Texts as vectors: by a pretrained sentence encoder, or by their spelling alone."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from hashlib import blake2b
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from giant.cache import ContentCache
from giant.errors import GiantError, InputError
from giant.learning.arrays import unit
from giant.progress import log
from giant.text.keys import singular
from giant.text.normalize import is_chinese
from giant.text.words import split_words

if TYPE_CHECKING:
    from tokenizers import Tokenizer

    from giant.text.transformer import Transformer

AUTO, LEXICAL = "auto", "lexical"
# A quick encoder for all texts, then a larger one for names, which are short.
ENGLISH = ("sentence-transformers/all-MiniLM-L6-v2", "sentence-transformers/all-mpnet-base-v2")
CHINESE = ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "google-bert/bert-base-chinese")
MAX_TOKENS = 64
_CHINESE_SHARE = 0.1
_BATCH_TOKENS = 1024
_NEEDED = ("config.json", "tokenizer.json", "model.safetensors")
_POOLING, _MODULES = "1_Pooling/config.json", "modules.json"
_ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "mpnet")
_REMEDY = (
    "Under [placement] in the config, set encoder to a folder that holds a sentence-transformers model, "
    f'or set encoder = "{LEXICAL}" to use lexical features alone.'
)


class Encoder(Protocol):
    identity: str  # changes when the vectors would

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each normalised text."""


def encoders_for(labels: Sequence[str]) -> Sequence[str]:
    return CHINESE if sum(map(is_chinese, labels)) > _CHINESE_SHARE * len(labels) else ENGLISH


def load_encoders(names: str | Sequence[str], labels: Sequence[str], cache: Path) -> list[Encoder]:
    """The named encoders, or for "auto" those for the language of the labels."""
    if names == AUTO:
        names = encoders_for(labels)
    return [
        LexicalEncoder() if name == LEXICAL else SentenceEncoder(name, cache)
        for name in ([names] if isinstance(names, str) else names)
    ]


def letter_grams(text: str) -> Iterable[str]:
    """Each word, and its runs of one or two Chinese characters or of four letters."""
    for word in map(singular, split_words(text)):
        yield f" {word} "
        marked, sizes = (word, (1, 2)) if is_chinese(word) else (f"<{word}>", (4,))
        yield from (marked[start : start + size] for size in sizes for start in range(len(marked) - size + 1))


class LexicalEncoder:
    """Needs no model: texts are close when they share words or parts of words."""

    identity = LEXICAL
    width = 512

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        vectors = np.zeros((len(texts), self.width), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for code in map(zlib.crc32, map(str.encode, letter_grams(text))):
                vector[code % self.width] += 1 if code >> 31 else -1
        return unit(vectors)


class ModelFolder:
    """A pretrained encoder's files, by folder or hub name. `remedy` ends each complaint about them."""

    def __init__(self, name: str, remedy: str = _REMEDY) -> None:
        self.folder, self._remedy = _find(name, remedy), remedy
        self.name = str(self.folder.resolve()) if Path(name).expanduser().is_dir() else name
        self.config = self.read("config.json", {})
        if missing := [name for name in _NEEDED if not (self.folder / name).is_file()]:
            raise self.unusable(f"it lacks {', '.join(missing)}")
        if self.config.get("model_type") not in _ARCHITECTURES or self.config.get("hidden_act") != "gelu":
            raise self.unusable(f"it is none of {', '.join(_ARCHITECTURES)} with gelu activations")

    @cached_property
    def tokenizer(self) -> "Tokenizer":
        from tokenizers import Tokenizer

        try:
            tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        except Exception as error:  # the library raises nothing narrower
            raise self.unusable(f"tokenizer.json cannot be read ({error})") from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
        return tokenizer

    def read(self, name: str, default: Any) -> Any:
        path = self.folder / name
        try:
            return json.loads(path.read_bytes()) if path.exists() else default
        except ValueError as error:
            raise self.unusable(f"{name} is not JSON ({error})") from error

    @contextmanager
    def using_weights(self) -> Iterator[None]:
        from safetensors import SafetensorError

        try:
            yield
        except (SafetensorError, KeyError) as error:
            raise self.unusable(f"model.safetensors is damaged or lacks a part ({error})") from error

    def unusable(self, cause: str) -> InputError:
        return InputError(f"The encoder in {self.folder} cannot be used: {cause}. {self._remedy}")


class SentenceEncoder(ModelFolder):
    """A model in a sentence-transformers folder. It is loaded only for texts that the cache lacks."""

    def __init__(self, name: str, cache: Path) -> None:
        super().__init__(name)
        folder = self.folder
        self.pooling = self.read(_POOLING, {"pooling_mode_mean_tokens": True})
        steps = {module["type"].rpartition(".")[2] for module in self.read(_MODULES, [])}
        if steps - {"Transformer", "Pooling", "Normalize"} or not (self._pools("mean") or self._pools("cls")):
            raise self.unusable("its last step is more than taking the mean or the first token")
        weights = (folder / "model.safetensors").stat()
        about = [str(folder.resolve()), weights.st_size, weights.st_mtime_ns, self.config, self.pooling]
        self.identity = blake2b(json.dumps([about, MAX_TOKENS]).encode(), digest_size=16).hexdigest()
        self._cache = ContentCache(cache, f"sentence vectors {self.identity}")

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        rows = self._cache.fetch(texts, lambda places: self._compute([texts[place] for place in places]))
        halves = np.frombuffer(b"".join(rows), np.float16)
        return halves.reshape(len(texts), self.config["hidden_size"]).astype(np.float32)

    def _compute(self, texts: list[str]) -> list[bytes]:
        from giant.learning.workers import in_parallel

        ids = [encoding.ids for encoding in self.tokenizer.encode_batch(texts)]
        lengths = np.array([len(text) for text in ids])
        order = np.argsort(lengths, kind="stable")
        batches = np.split(order, np.flatnonzero(np.diff(lengths[order].cumsum() // _BATCH_TOKENS)) + 1)
        with self.using_weights():
            run = partial(self._network, first_token=self._pools("cls"))
            parts = in_parallel(run, [[ids[row] for row in batch] for batch in batches], "Encoding texts")
        return [vector.tobytes() for vector in unit(np.vstack(parts)).astype(np.float16)[order.argsort()]]

    @cached_property
    def _network(self) -> "Transformer":
        from giant.text.transformer import Transformer

        return Transformer(self.folder / "model.safetensors", self.config)

    def _pools(self, mode: str) -> bool:
        flags = [name for name, value in self.pooling.items() if value is True]
        return self.pooling.get("pooling_mode") == mode or any(f"mode_{mode}_token" in f for f in flags)


def _find(name: str, remedy: str) -> Path:
    """The folder of that name, or that of a model on the Hugging Face Hub, downloaded on first use."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    if name.count("/") != 1 or name[0] in "./~":
        raise InputError(f"The encoder {name} is neither a folder nor an owner/model name. {remedy}")
    from huggingface_hub import try_to_load_from_cache

    try:
        found = [try_to_load_from_cache(name, file) for file in _NEEDED]
        paths = [path for path in found if isinstance(path, str)]
        return Path(paths[0]).parent if paths == found else _download(name)
    except Exception as error:  # the hub's own errors, and those of whichever HTTP client it uses
        raise GiantError(
            f"The encoder {name} could not be downloaded: there is no network, or the Hugging Face Hub has "
            f"no such model in safetensors ({type(error).__name__}). {remedy}"
        ) from error


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    log.info("Downloading the encoder %s, once", name)
    for file in (_POOLING, _MODULES):  # first, so that a folder with the needed files is whole
        try:
            hf_hub_download(name, file)
        except Exception as error:
            responses = [getattr(each, "response", None) for each in (error, error.__cause__)]
            if all(getattr(response, "status_code", None) != HTTPStatus.NOT_FOUND for response in responses):
                raise
    return Path([hf_hub_download(name, file) for file in _NEEDED][-1]).parent
