"""HanLP as the analyzer: it is given our words, and its tags and relations are mapped onto ours."""

import json
import sys
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch

from giant.errors import GiantError, InputError, MissingExtra
from giant.progress import track
from giant.text.analysis import Syntax
from giant.text.trees import Arc, Tree, as_syntax, project, with_punctuation
from giant.text.words import Tokens

LONGEST = 64  # a longer text is parsed in parts of this many words
BATCH_TEXTS = 512
# A multi-task model may have several taggers. The Chinese Treebank's tags fit its parser best.
_TAGGERS = ("pos/ctb", "pos", "pos/pku")
_REMEDY = "Set analysis.hanlp to a model that tags and parses, by its name in hanlp.pretrained or its folder."


def model_folder(model: str) -> Path:
    """Where the model is. HanLP downloads a named one on first use."""
    if not find_spec("hanlp"):
        raise MissingExtra("The HanLP analyzer", "hanlp")
    folder = Path(model).expanduser()
    if not folder.is_dir():
        folder = _download(model)
    for file in ("config.json", "model.pt"):
        if not (folder / file).is_file():
            raise InputError(f"{folder} holds no HanLP model: it has no {file}. {_REMEDY}")
    return folder


def _download(name: str) -> Path:
    import hanlp

    if name not in hanlp.pretrained.ALL:
        raise InputError(f"{name} is neither a folder nor the name of a HanLP model. {_REMEDY}")
    try:
        with redirect_stdout(sys.stderr):
            return Path(hanlp.utils.io_util.get_resource(name, verbose=False))
    except Exception as error:  # its downloader has no error type of its own
        raise GiantError(
            f"HanLP could not download {name} ({error}). "
            "Fetch it elsewhere and set analysis.hanlp to its folder."
        ) from error


def _load(folder: Path) -> Any:
    # Not hanlp.load: after a failure it asks PyPI for news, and its own error hides the cause.
    from hanlp_common.reflection import object_from_classpath

    try:
        component = object_from_classpath(json.loads((folder / "config.json").read_bytes())["classpath"])
        with redirect_stdout(sys.stderr), torch.random.fork_rng([]):
            component.load(str(folder), verbose=False)
    except Exception as error:
        raise InputError(
            f"HanLP cannot load {folder} ({type(error).__name__}: {error}). {_REMEDY}"
        ) from error
    return component


def _tasks(component: Any, folder: Path) -> list[str]:
    """The tasks to run of a multi-task model; none for a plain Universal Dependencies parser."""
    if type(component).__name__ == "UniversalDependenciesParser":
        return []
    tasks = getattr(component, "tasks", None) or {}
    tagger = next((name for name in _TAGGERS if name in tasks), None)
    if "ud" in tasks:
        return ["ud"]
    if tagger and "dep" in tasks:
        return [tagger, "dep"]
    raise InputError(f"The HanLP model in {folder} does not give both tags and dependencies. {_REMEDY}")


class HanLPAnalyzer:
    def __init__(self, folder: Path) -> None:
        self.folder, self.component = folder, _load(folder)
        self.tasks = _tasks(self.component, folder)

    def __reduce__(self) -> tuple[Any, ...]:
        """A cluster's workers load the model from the same folder."""
        return HanLPAnalyzer, (self.folder.resolve(),)

    def parse(self, tokens: Tokens) -> Syntax:
        texts = range(len(tokens.lengths))
        batches = [texts[start : start + BATCH_TEXTS] for start in texts[::BATCH_TEXTS]]
        return as_syntax(arcs for batch in track(batches, "analysing") for arcs in self._arcs(tokens, batch))

    def _arcs(self, tokens: Tokens, texts: range) -> list[list[Arc]]:
        parts, asked = [], []
        for text in texts:
            pieces, places = with_punctuation(tokens, text)
            for first in range(0, len(places), LONGEST):
                own = places[first : first + LONGEST]
                start = own[0] if first else 0
                asked.append(pieces[start : own[-1] + 1])
                parts.append((first, [[place - start] for place in own]))
        return [
            [
                (tag, head + first if head >= 0 else -1, relation)
                for tag, head, relation in project(tree, spans)
            ]
            for (first, spans), tree in zip(parts, self._trees(asked) if asked else [], strict=True)
        ]

    @torch.no_grad()
    def _trees(self, texts: list[list[str]]) -> list[Tree]:
        if self.tasks:
            document = self.component.predict(texts, tasks=self.tasks, skip_tasks="tok*")
            tags, arcs = document["pos" if self.tasks == ["ud"] else self.tasks[0]], document["dep"]
        else:
            sentences = self.component.predict(texts)
            tags = [[word.upos for word in sentence] for sentence in sentences]
            arcs = [[(word.head, word.deprel) for word in sentence] for sentence in sentences]
        # HanLP counts words from 1 and calls the root 0. A head past the end is its padding.
        return [
            Tree(
                own_tags, [head - 1 if head <= len(own) else -1 for head, _ in own], [name for _, name in own]
            )
            for own_tags, own in zip(tags, arcs, strict=True)
        ]
