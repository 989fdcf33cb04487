"""Which of a draft's nodes are things that already have an id."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from giant.text.keys import phrase_key
from giant.text.normalize import normalize


class Marks(NamedTuple):
    """What a node is recognised by. The lists are sorted and joined by tabs."""

    given: bool  # its id is the user's own
    family: str  # its kind, except that concepts and entities are one
    key: str  # of the label
    names: str  # the keys of its aliases
    queries: str  # its most clicked ones


class Past(NamedTuple):
    """The ids given so far. Where two have an equal claim to a node, the earlier in `marks` wins."""

    marks: Mapping[str, Marks]
    standing: Set[str]  # in the published build, and not retired
    retired: Set[str]
    redirects: Mapping[str, str]
    decided: Set[str]
    absorbed: Set[str]  # merged into another node by an analyst


def name_key(name: str) -> str:
    return phrase_key(name) or normalize(name)


def split(joined: str) -> list[str]:
    return joined.split("\t") if joined else []


def mint(prefix: str, *parts: object) -> str:
    """The prefix keeps a spreadsheet from reading the id as a number or a date."""
    return f"{prefix}_{hashlib.blake2b(repr(parts).encode(), digest_size=6).hexdigest()}"


class Matcher:
    """Gives each node an id, by the surest sign first."""

    def __init__(self, nodes: Sequence[Marks], given: Sequence[str], owners: Mapping[str, int], past: Past):
        """`owners` has the node of every query of the draft."""
        self.nodes, self.owners, self.past = nodes, owners, past
        self.ids = list(given)
        self.taken = set(given)

    def assign(self) -> list[str]:
        past = self.past
        minted = [id for id, marks in past.marks.items() if not marks.given]
        standing = [id for id in minted if id in past.standing]
        retired = [id for id in minted if id in past.retired]
        self._by_equal(standing, lambda marks: marks)
        # An id that was merged away takes its label back only once its survivor has had its turn.
        survivors = [id for id in standing if id not in past.absorbed]
        self._by_key(survivors)
        self._by_key(retired)
        self._by_name(survivors)
        self._by_key(standing)
        self._by_name(standing)
        self._by_queries(standing)
        self._by_key(minted)
        self._by_name(minted)
        self._by_queries(minted)
        for node in sorted(self._free_nodes(), key=self.nodes.__getitem__):
            self._take(node, self._new_id(self.nodes[node]))
        return self.ids

    def redirects(self) -> dict[str, str]:
        """The survivor of each id that no node took, if its thing is now part of another."""
        left = [id for id in self._free_ids(self.past.marks) if id not in self.past.redirects]
        named = self._unique_names(range(len(self.nodes))) if left else {}
        new = {id: self.ids[node] for id in left if (node := self._survivor(id, named)) is not None}
        old = {id: new.get(to, to) for id, to in self.past.redirects.items() if id not in self.taken}
        return old | new

    def _survivor(self, id: str, named: Mapping[str, int]) -> int | None:
        old = self.past.marks[id]
        node = named.get(old.key)
        if node is not None and (self.nodes[node].family == old.family or self.nodes[node].given):
            before = self.past.marks.get(self.ids[node])
            # Two "Accessories" that stood side by side are two things.
            if before is None or old.key not in _all_names(before):
                return node
        # Queries move when the miner changes its mind, which is too weak a sign to carry a decision along.
        if id in self.past.decided or old.given:
            return None
        shared = self._shared_queries(old).most_common(1)
        return shared[0][0] if shared and 2 * shared[0][1] >= len(split(old.queries)) else None

    def _by_equal(self, ids: list[str], sign: Callable[[Marks], object]) -> None:
        waiting = defaultdict(list)
        for id in reversed(self._free_ids(ids)):
            waiting[sign(self.past.marks[id])].append(id)
        for node in self._free_nodes() if waiting else ():
            if same := waiting.get(sign(self.nodes[node])):
                self._take(node, same.pop())

    def _by_key(self, ids: list[str]) -> None:
        def same_key(old: Marks, new: Marks) -> bool:
            return (old.family, old.key) == (new.family, new.key)

        self._by_queries(ids, same_key)  # tells two senses of one label apart
        self._by_equal(ids, lambda marks: (marks.family, marks.key))

    def _by_name(self, ids: list[str]) -> None:
        named = self._unique_names(self._free_nodes()) if self._free_ids(ids) else {}

        def claims(old: Marks) -> Iterator[tuple[int, int]]:
            shared = self._shared_queries(old)
            for node in {named[name] for name in _all_names(old) if name in named}:
                if self.nodes[node].family == old.family:
                    yield shared[node], node

        self._settle(ids if named else [], claims)

    def _by_queries(self, ids: list[str], fits: Callable[[Marks, Marks], bool] | None = None) -> None:
        def claims(old: Marks) -> Iterator[tuple[int, int]]:
            for node, count in self._shared_queries(old).items():
                new = self.nodes[node]
                fewer = min(old.queries.count("\t"), new.queries.count("\t")) + 1
                if fits(old, new) if fits else 2 * count >= fewer:
                    yield count, node

        self._settle(ids, claims)

    def _settle(self, ids: list[str], claims: Callable[[Marks], Iterable[tuple[int, int]]]) -> None:
        """Grant claims, each a strength and a node, strongest first."""
        ranked = [
            (-strength, order, self.nodes[node], node, id)
            for order, id in enumerate(self._free_ids(ids))
            for strength, node in claims(self.past.marks[id])
        ]
        for *_, node, id in sorted(ranked):
            if not self.ids[node] and id not in self.taken:
                self._take(node, id)

    def _shared_queries(self, old: Marks) -> Counter[int]:
        return Counter(self.owners[query] for query in split(old.queries) if query in self.owners)

    def _unique_names(self, nodes: Iterable[int]) -> dict[str, int]:
        named: dict[str, int] = {}
        for node in nodes:
            for name in _all_names(self.nodes[node]):
                named[name] = -1 if name in named else node
        return {name: node for name, node in named.items() if node >= 0}

    def _new_id(self, marks: Marks) -> str:
        attempt = 0
        while (id := mint("g", marks.family, marks.key, attempt)) in self.taken or id in self.past.marks:
            attempt += 1
        return id

    def _free_nodes(self) -> list[int]:
        return [node for node, id in enumerate(self.ids) if not id]

    def _free_ids(self, ids: Iterable[str]) -> list[str]:
        return [id for id in ids if id not in self.taken]

    def _take(self, node: int, id: str) -> None:
        self.ids[node] = id
        self.taken.add(id)


def _all_names(marks: Marks) -> set[str]:
    return {marks.key, *split(marks.names)}
