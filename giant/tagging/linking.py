"""Entity linking: where texts mention a vocabulary's nodes."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from giant.learning.arrays import places, ranks
from giant.learning.sparse import indicator, row_products, unit_rows
from giant.ontology.hierarchy import Links, pair_codes
from giant.tagging.names import Names, in_plain_words, read
from giant.tagging.vocabulary import Vocabulary
from giant.text.linker import Linker
from giant.text.stopwords import FUNCTION_WORDS
from giant.text.words import Tokens

MAX_SENSES = 50  # of one name, such as "Accessories"
CONTEXT = 25  # how much a sense's fit to the text outweighs its clicks
_ORIGIN_PRIOR = np.array([0, -0.3, -0.3, -2])  # a label, an alias, a turned label, an item of a list
_SHORT_FORM = range(2, 8)  # letters


class NodeLinker:
    """Finds labels and aliases in whole words, whatever the case, plural, hyphens or British spelling.

    It also finds "sickle cell anemia" for "Anemia, Sickle Cell", and a short form that the text defines.
    Events and topics are not linked: their phrases would hide the entities in them.
    """

    def __init__(self, vocabulary: Vocabulary | Names) -> None:
        self.names = vocabulary if isinstance(vocabulary, Names) else Names(vocabulary)
        self._linker = Linker(in_plain_words(_emptied(self.names.tokens, self.names.told[self.names.nodes])))
        first, nodes = self._linker.first, self.names.nodes
        distinct = np.unique(pair_codes(first, nodes), return_index=True)[1]
        distinct = distinct[(places(first[distinct]) < MAX_SENSES) & ~self.names.told[nodes[distinct]]]
        self.senses = Links.of(first[distinct], distinct, len(nodes))  # from a name to those written alike

    def link(self, texts: Sequence[str]) -> pd.DataFrame:
        """text, node, start, end, chance: mentions that do not overlap, each in its likeliest sense.

        `start` and `end` number the tokens of `names.read(texts)`. `chance` is below 1 for a shared name.
        """
        found = self.mentions(read(texts))
        found = found[found["longest"] & found["likeliest"]]
        return found[["text", "node", "start", "end", "chance"]].reset_index(drop=True)

    def mentions(self, tokens: Tokens, documents: np.ndarray | None = None) -> pd.DataFrame:
        """Every sense of every mention, in order. `documents` groups the texts that share a context.

        Beside the columns of `link`: document, name, longest (not inside another mention) and likeliest.
        """
        documents = np.arange(len(tokens.lengths)) if documents is None else documents
        found = self._linker.nested(in_plain_words(tokens))
        found = found.assign(document=documents[found["text"].to_numpy()])
        found = pd.concat([found, _short_forms(found, tokens, documents)]).sort_values("start", kind="stable")
        mention, name = self.senses.step(found["name"].to_numpy())
        found = found.iloc[mention].assign(name=name, node=self.names.nodes[name]).reset_index(drop=True)
        odds = np.ones(len(found))
        if (doubtful := np.bincount(mention)[mention] > 1).any():
            odds[doubtful] = self._odds(found[doubtful], tokens, documents)
        return found.assign(
            chance=odds / np.bincount(mention, odds)[mention], likeliest=ranks(mention, odds) == 0
        )

    @cached_property
    def _surroundings(self) -> tuple[np.ndarray, sparse.csr_matrix]:
        """The nodes with an ambiguous name, and the words of each one, its neighbours and its siblings."""
        shared = np.flatnonzero(np.diff(self.senses.offsets) > 1)
        nodes = np.unique(self.names.nodes[self.senses.step(shared)[1]])
        vocabulary, profiles = self.names.vocabulary, self.names.profiles
        near = unit_rows(vocabulary.related[nodes].sign() @ profiles)
        small = sparse.diags((vocabulary.isa.getnnz(axis=0) <= 200).astype(np.float32))
        siblings = unit_rows(vocabulary.isa[nodes].sign() @ small @ vocabulary.isa.T.sign() @ profiles)
        return nodes, profiles[nodes] + near + siblings / 2

    def _odds(self, senses: pd.DataFrame, tokens: Tokens, documents: np.ndarray) -> np.ndarray:
        """By how well each sense's surroundings fit the text's other words, and by its clicks."""
        names, (nodes, surroundings) = self.names, self._surroundings
        owners = indicator(documents, np.arange(len(documents)), (documents.max() + 1, len(documents)))
        contexts = names.weigh(owners @ names.count(tokens, with_parts=True))
        rows, distinct = pd.factorize(pair_codes(senses["document"].to_numpy(), senses["name"].to_numpy()))
        document, name = distinct >> 32, distinct & 0xFFFFFFFF
        used, place = np.unique(name, return_inverse=True)
        around = surroundings[np.searchsorted(nodes, names.nodes[used])]
        around -= around.multiply(names.name_weights[used].sign())
        fit = row_products(contexts, around, np.column_stack([document, place]))
        prior = _ORIGIN_PRIOR[names.origins[name]] + 0.2 * np.log1p(
            names.vocabulary.clicks[names.nodes[name]]
        )
        return np.exp(CONTEXT * fit.astype(float) + prior)[rows]


def _emptied(tokens: Tokens, texts: np.ndarray) -> Tokens:
    kept, offsets = ~texts[tokens.texts], np.append(0, np.cumsum(tokens.lengths * ~texts))
    return Tokens(tokens.vocabulary, tokens.words[kept], tokens.separators, tokens.gaps[kept], offsets)


def _short_forms(found: pd.DataFrame, tokens: Tokens, documents: np.ndarray) -> pd.DataFrame:
    """Mentions of "MPH" in a document that says "methylphenidate (MPH)"."""
    opens = np.array([gap.strip() == "(" for gap in tokens.separators], bool)[tokens.gaps]
    closes = np.array([gap.lstrip()[:1] in (")", ";", ",") for gap in tokens.separators], bool)[tokens.gaps]
    bracketed = np.append(opens & np.append(closes[1:], True) & (tokens.positions > 0), False)
    defining = found[found["longest"] & bracketed[found["end"].to_numpy()]]
    words = np.array(tokens.vocabulary, object)
    fits = [
        _abbreviates(words[tokens.words[end]], "".join(words[tokens.words[start:end]]))
        for start, end in zip(defining["start"].tolist(), defining["end"].tolist(), strict=True)
    ]
    defining = defining[np.array(fits, bool)]
    keys = pair_codes(documents[tokens.texts], tokens.words)
    keys_defined, first = np.unique(keys[defining["end"].to_numpy()], return_index=True)
    definition = pd.Index(keys_defined).get_indexer(keys)
    uses = np.flatnonzero((definition >= 0) & ~bracketed[:-1])
    return defining.iloc[first[definition[uses]]].assign(text=tokens.texts[uses], start=uses, end=uses + 1)


def _abbreviates(short: str, name: str) -> bool:
    letters = iter(name)
    in_order = all(letter in letters for letter in short.removesuffix("s"))
    return len(short) in _SHORT_FORM and short[0] == name[0] and in_order and short not in FUNCTION_WORDS
