"""A few candidate edges for each node, with what speaks for each. Never all pairs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from giant.clicks.graph import matrix, values_at
from giant.embeddings.graph import Graph
from giant.embeddings.nearest import cosines, nearest_pairs
from giant.learning.arrays import ranks
from giant.ontology.hierarchy import Hierarchy, Pairs, distinct, join_pairs, pair_codes, split_codes
from giant.text.keys import singular
from giant.text.linker import Linker, breaks_before
from giant.text.words import Tokens, tokenize

NEAR = 8  # neighbours of a node by its vector, and as many by its name
CROWD = 100  # a word or node shared by more says little about any two, and would cost its square
_PREPOSITIONS = "for with without of in on under to from by".split()
_BATCH = 20_000


def _matrix(pairs: Pairs, size: int, values: np.ndarray | float = 1.0) -> sparse.csr_array:
    return matrix(*pairs, values, (size, size))


def _overlaps(rows: sparse.csr_array) -> sparse.csr_array:
    """For each row, the cosines of the `NEAR` that share the most rare columns with it."""
    crowd = rows.sum(axis=0)
    weighted = rows @ sparse.diags_array(np.log1p(rows.shape[0] / np.maximum(crowd, 1)))
    weighted = sparse.diags_array(1 / np.sqrt(weighted.power(2).sum(axis=1) + 1e-9)) @ weighted
    columns = sparse.diags_array((crowd <= CROWD) * 1.0) @ weighted.T.tocsr()
    parts = []
    for low in range(0, rows.shape[0], _BATCH):
        part = (weighted[low : low + _BATCH] @ columns).tocoo()
        part.data[part.row + low == part.col] = 0
        part.data[ranks(part.row, part.data) >= NEAR] = 0
        part.eliminate_zeros()
        parts.append(part)
    return sparse.vstack(parts, "csr")


def _heads(tokens: Tokens) -> np.ndarray:
    """Each label's last token before any comma or preposition, or -1: the head, in both languages."""
    opens = np.isin(tokens.vocabulary, _PREPOSITIONS)[tokens.words] | breaks_before(tokens)
    stops = np.flatnonzero(opens & (tokens.positions > 0))
    ends = tokens.offsets[1:].copy()
    np.minimum.at(ends, tokens.texts[stops], stops)
    return np.where(tokens.lengths > 0, ends - 1, -1)


@dataclass(frozen=True)
class Wording:
    """What the labels say, whichever edges are hidden."""

    alike: sparse.csr_array
    holds: sparse.csr_array  # the share of a label's words that another label makes up
    ends: sparse.csr_array  # 1 where another label ends at a label's head word
    heads: np.ndarray  # a number for each label's head word

    @classmethod
    def of(cls, names: list[str]) -> "Wording":
        tokens, size = tokenize(names), len(names)
        shape = (size, max(len(tokens.vocabulary), 1))
        words = matrix(tokens.texts, tokens.words, 1, shape).sign()
        found = Linker(names).every(tokens).drop_duplicates(["text", "name"], keep="last")
        heads = _heads(tokens)
        node, inner, start, end = found[["text", "name", "start", "end"]].to_numpy(np.int64).T
        share = (end - start) / tokens.lengths[node]
        holds = _matrix((node, inner), size, share * (share < 1))
        ends = _matrix((node, inner), size, (end == heads[node] + 1) & (share < 1))
        stems = np.array([*map(singular, tokens.vocabulary), ""], object)
        return cls(_overlaps(words), holds, ends, pd.factorize(stems[np.append(tokens.words, -1)[heads]])[0])


class Evidence:
    """What one state of the graph, and the vectors learned from it, say about the edges that it lacks."""

    def __init__(
        self, graph: Graph, edges: dict[str, Pairs], vectors: np.ndarray, wording: Wording, seed: int
    ) -> None:
        self.size, self.vectors, self.wording = len(graph), vectors, wording
        self.kinds = pd.factorize(graph.nodes["kind"])[0]
        self.parents = _matrix(edges["isA"], self.size).sign()
        self.mates = _matrix(join_pairs(edges["correlate"], edges["correlate"][::-1]), self.size).sign()
        heads, _, tails = graph.triples.T
        self.links = _matrix(join_pairs((heads, tails), (tails, heads)), self.size).sign()
        linked = np.flatnonzero(graph.linked)  # the vector of any other may be chance alone
        first, second = nearest_pairs(vectors[linked], NEAR, np.random.default_rng(seed))
        near = linked[first], linked[second]
        self.near = _matrix(near, self.size, cosines(vectors, *near).clip(0.01))
        self.company = _overlaps(self.links)
        self.above = Hierarchy.of(*edges["isA"], self.size).ancestors(np.arange(self.size))

    def of(self, type: str) -> tuple[Pairs, pd.DataFrame]:
        """The candidates, and a column for each sign."""
        return self._parents() if type == "isA" else self._mates()

    def _parents(self) -> tuple[Pairs, pd.DataFrame]:
        words, shares = self.wording, sparse.diags_array(1 / self.parents.sum(axis=1).clip(1)) @ self.parents
        signs = {
            "near": self.near,
            "parent of near": self.near @ shares,
            "alike": words.alike,
            "parent of alike": words.alike @ shares,
            "parent of mates": sparse.diags_array(1 / self.mates.sum(axis=1).clip(1)) @ self.mates @ shares,
            "holds": words.holds,
            "ends": words.ends,
            "parent of held": words.holds @ shares,
        }
        pairs, table = self._table(signs, self.parents)
        node, target = pairs
        below, above = (np.bincount(side, minlength=self.size) for side in self.above[::-1])
        table["children"] = np.log1p(self.parents.sum(axis=0))[target]
        table["leaf"] = below[target] == 0
        table["own below"] = np.log1p(below[node])
        table["orphan"] = above[node] == 0
        for name in ("cosine", *signs):  # a second parent takes other signs than a first
            table[f"{name}, with a parent"] = table[name] * ~table["orphan"]
        table["depth"] = np.log1p(above[target])
        table["held"] = values_at(words.holds, target, node)
        table["sibling"] = self._share_parent(pairs)
        # A shared word makes "cordless drill" a drill, but not "drill parts".
        other = words.heads[node] != words.heads[target]
        table["other head"] = other
        table["head given up"] = other * self._giving_up_heads()[node]
        for name in ("alike", "parent of alike", "holds", "parent of held", "children", "orphan"):
            table[f"{name}, other head"] = table[name] * other
        return pairs, table

    def _giving_up_heads(self) -> np.ndarray:
        """For each node, how unusually often the others with its head word have a parent without it."""
        heads, (child, parent) = self.wording.heads, self.parents.nonzero()
        does = np.bincount(child[heads[child] != heads[parent]], minlength=self.size) > 0
        usual = does.mean() + 0.01  # hiding edges changes it, so the result must not depend on it
        return np.log((np.bincount(heads, does)[heads] - does + usual) / (usual * np.bincount(heads)[heads]))

    def _mates(self) -> tuple[Pairs, pd.DataFrame]:
        signs = {"near": self.near, "company": self.company, "alike": self.wording.alike}
        signs["mates of mates"] = _overlaps(self.mates)
        signs = {name: sparse.triu(table.maximum(table.T), format="csr") for name, table in signs.items()}
        pairs, table = self._table(signs, self.mates)
        degrees = np.log1p(self.mates.sum(axis=1))[np.array(pairs)]
        table["fewer mates"], table["more mates"] = degrees.min(0), degrees.max(0)
        table["sibling"] = self._share_parent(pairs)
        return pairs, table

    def _share_parent(self, pairs: Pairs) -> np.ndarray:
        return (self.parents[pairs[0]] * self.parents[pairs[1]]).sum(axis=1) > 0

    def _table(
        self, signs: dict[str, sparse.csr_array], known: sparse.csr_array
    ) -> tuple[Pairs, pd.DataFrame]:
        """Pairs with any sign, no edge and no line of descent, whose kinds such an edge already joins."""
        codes = distinct(np.concatenate([pair_codes(*sign.nonzero()) for sign in signs.values()]))
        related = join_pairs(self.above, self.above[::-1], self.links.nonzero())
        node, target = split_codes(codes[~np.isin(codes, pair_codes(*related))])
        joined = np.zeros((self.kinds.max() + 1,) * 2)
        np.add.at(joined, tuple(self.kinds[side] for side in known.nonzero()), 1)
        usual = (joined / joined.sum(1, keepdims=True).clip(1))[self.kinds[node], self.kinds[target]]
        kept = (node != target) & (usual > 0)
        pairs = node[kept], target[kept]
        table = pd.DataFrame({name: np.sqrt(values_at(sign, *pairs)) for name, sign in signs.items()})
        return pairs, table.assign(cosine=cosines(self.vectors, *pairs), kinds=np.log(usual[kept]))
