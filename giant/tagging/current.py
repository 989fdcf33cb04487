"""A tagger that follows an ontology's builds and decisions."""

import threading
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING

from giant.errors import InputError
from giant.ontology.neighbours import Neighbours
from giant.ontology.reading import Ontology
from giant.ontology.view import Json, View
from giant.tagging.settings import TaggingSettings

if TYPE_CHECKING:
    import pandas as pd

    from giant.tagging.tagger import Tagger

PATIENCE = 2  # seconds that a call waits for a newer tagger, before it makes do with the last


class CurrentTagger:
    """Loads on first use, and again after a change. Threads may share one."""

    def __init__(self, ontology: Ontology, settings: TaggingSettings | None = None) -> None:
        self.ontology, self.settings = ontology, settings or TaggingSettings()
        if (model := self.settings.model) and not model.is_dir():  # its first use may be hours away
            raise InputError(f"{model} is no folder. Name one made by `giant train tagger`.")
        self._lock = threading.Lock()
        self._loading: tuple[View, Future[None]] | None = None
        self._ready: Tagger | None = None

    def tag(self, documents: "pd.DataFrame", view: View | None = None) -> list[Json]:
        """As `Tagger.tag`. Rejections, merges and renames hold at once, even while a newer tagger loads."""
        view = view or self.ontology.view()
        lines = self._tagger(view).tag(documents)
        graph = Neighbours(view)
        nodes = graph.with_ids(tag["id"] for line in lines for tag in line["tags"])
        offered = graph.offered(nodes.values())
        for line in lines:
            tags: dict[int, Json] = {}
            for tag in line["tags"]:
                if (node := nodes.get(tag["id"], -1)) in offered:
                    tags.setdefault(node, tag | offered[node]._asdict())
            line["tags"] = list(tags.values())
        return lines

    def _tagger(self, view: View) -> "Tagger":
        with self._lock:
            last = self._loading
            started = last is None or (last[1].done() and (last[0] is not view or last[1].exception()))
            if started or last is None:
                last = self._loading = view, Future()
                threading.Thread(target=self._load, args=[last[1]], daemon=True).start()
        if wait([last[1]], None if self._ready is None else PATIENCE if started else 0).done:
            last[1].result()  # raises what loading raised
        assert self._ready
        return self._ready

    def _load(self, done: "Future[None]") -> None:
        try:
            from giant.tagging.tagger import Tagger

            self._ready = Tagger.load(self.ontology, self.settings.model, self.settings)
        except Exception as error:
            done.set_exception(error)
        else:
            done.set_result(None)
