"""From mined phrases to nodes: one node for each idea, with its aliases and its evidence."""

import numpy as np
import pandas as pd

from giant.clicks.catalogue import catalogue_of
from giant.clicks.graph import matrix
from giant.clicks.groups import Grouping
from giant.clicks.joining import join_texts
from giant.clicks.log import ClickLog
from giant.clicks.searches import Searches
from giant.ontology.draft import Draft
from giant.taxonomy.aliases import find_aliases
from giant.taxonomy.drafts import add_nodes
from giant.taxonomy.half_typed import find_completions
from giant.taxonomy.settings import TaxonomySettings
from giant.text.normalize import normalize


def merge_phrases(
    log: ClickLog, grouping: Grouping, mined: pd.DataFrame, settings: TaxonomySettings
) -> Draft:
    """Start a draft. `mined` has a row for each group, in order. The most clicked node comes first."""
    mined = mined.reset_index(drop=True)
    queries = _queries(log, grouping)
    own = grouping.documents[grouping.documents["clicks"] > 0]
    named = mined.loc[(mined["kind"] != "none") & (mined["phrase"] != ""), ["kind", "phrase", "score"]]
    named["clicks"] = grouping.queries.groupby("group")["clicks"].sum().reindex(named.index)
    named["text"] = [normalize(phrase) for phrase in named["phrase"].tolist()]
    named["number"], texts = pd.factorize(named["text"], sort=True)
    searches = _searches(texts.tolist(), named["number"], own, log)
    leaders = _complete(join_texts(searches, grouping.settings).leaders, searches, named, queries, settings)
    del searches, texts
    named["leader"] = leaders[named["number"]]

    nodes = _nodes(named, settings)
    node_of = pd.Series(nodes.index.get_indexer(named["leader"]), named.index)
    groups = mined.assign(node=node_of.reindex(mined.index, fill_value=-1))
    groups["reason"] = _reasons(groups, settings)
    names = pd.concat([queries.join(groups["node"], on="group", how="inner"), named.assign(node=node_of)])
    labels = [normalize(label) for label in nodes["label"].tolist()]
    names = names.loc[names["node"] >= 0, ["node", "text", "clicks"]]
    draft = Draft(
        aliases=find_aliases(names, _searches(labels, node_of[node_of >= 0], own, log)),
        groups=groups,
        queries=queries,
        documents=_documents(log, own.groupby("group").head(settings.documents_kept)),
    )
    columns = {name: nodes[name].to_numpy() for name in nodes}
    return add_nodes(draft, source="mined", **columns)[0]


def _complete(
    leaders: np.ndarray,
    searches: Searches,
    named: pd.DataFrame,
    queries: pd.DataFrame,
    settings: TaxonomySettings,
) -> np.ndarray:
    """The leaders, with half-typed ones completed. Only a phrase that will be a node completes one."""
    sure = named[named["score"].groupby(leaders[named["number"]]).transform("max") >= settings.min_score]
    typed = queries.join(sure["number"], on="group", how="inner")
    whole = pd.concat([typed, sure])[["text", "number"]].rename(columns={"number": "phrase"})
    return find_completions(searches, leaders, whole)


def _searches(texts: list[str], text_of: pd.Series, own: pd.DataFrame, log: ClickLog) -> Searches:
    """Texts with the clicks of their groups. `text_of` gives a group's place in `texts`."""
    edges = own.join(text_of.rename("text"), on="group", how="inner")
    clicks = matrix(edges["text"], edges["document"], edges["clicks"], (len(texts), len(log.documents)))
    return Searches(texts, clicks, catalogue_of(log))


def _nodes(named: pd.DataFrame, settings: TaxonomySettings) -> pd.DataFrame:
    """kind, label, score, clicks, indexed by leader. Groups vote on the kind by clicks and score."""
    votes = (named["clicks"] * named["score"]).groupby([named["leader"], named["kind"]]).sum()
    kinds = votes.sort_values(ascending=False, kind="stable").reset_index().groupby("leader")["kind"].first()
    nodes = named.groupby("leader").agg(score=("score", "max"), clicks=("clicks", "sum"))
    leading = named[named["leader"] == named["number"]]
    nodes = nodes.assign(kind=kinds, label=leading.groupby("leader")["phrase"].first())
    return nodes[nodes["score"] >= settings.min_score].sort_values("clicks", ascending=False, kind="stable")


def _reasons(groups: pd.DataFrame, settings: TaxonomySettings) -> np.ndarray:
    nameless = "It names no concept, entity or event: it may ask for one fact, seek a page or be a fragment."
    unsure = (
        f"The miner is unsure of its phrase: the score is under taxonomy.min_score ({settings.min_score:g})."
    )
    reasons = np.array(["", nameless, unsure], object)
    is_nameless = (groups["kind"] == "none") | (groups["phrase"] == "")
    return reasons[np.select([groups["node"] >= 0, is_nameless], [0, 1], 2)]


def _queries(log: ClickLog, grouping: Grouping) -> pd.DataFrame:
    clicked = grouping.queries.join(log.queries["text"], on="query")
    clicked["searches"] = clicked["clicks"]  # the log counts searches only for queries without a click
    tables = [clicked, log.unclicked.assign(group=-1, clicks=0)] if len(log.unclicked) else [clicked]
    return pd.concat(tables, ignore_index=True)[["group", "text", "clicks", "searches"]]


def _documents(log: ClickLog, kept: pd.DataFrame) -> pd.DataFrame:
    documents = kept.join(log.documents, on="document").reset_index(drop=True)
    return documents[["group", "key", "title", "category", "clicks"]]
