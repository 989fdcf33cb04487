"""The pipeline: log, groups, phrases, nodes, hierarchy, store."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from giant.clicks.grouping import group_queries
from giant.clicks.log import ClickLog
from giant.clicks.privacy import BlockList
from giant.clicks.reading import read_documents, read_log
from giant.cluster import Workers, connect
from giant.config import Config, ConfigSource, Inputs, load_config
from giant.locations import fetched
from giant.ontology.draft import Draft, stack
from giant.ontology.formats import export, read_taxonomy
from giant.ontology.model import Taxonomy
from giant.ontology.publishing import Store, building
from giant.ontology.reading import Ontology
from giant.phrases.groups import groups_of
from giant.progress import Stages
from giant.provenance import describe_run, find_inputs
from giant.stories import read_news
from giant.tables import Table
from giant.tables.spilling import spilled
from giant.taxonomy.categories import link_categories
from giant.taxonomy.entities import relate_entities
from giant.taxonomy.entity_list import check_ids, read_entities
from giant.taxonomy.hierarchy import tidy_hierarchy
from giant.taxonomy.merging import merge_phrases
from giant.taxonomy.parents import derive_parents
from giant.taxonomy.roles import mark_roles
from giant.taxonomy.substitutions import find_substitutions
from giant.taxonomy.title_concepts import add_title_concepts, drop_stand_ins
from giant.text.analyzers import load_analyzer

SPILLED_SHARE = 0.05  # of memory_gb; a larger table of evidence waits on disk until it is stored


def read_known(inputs: Inputs, config: Config) -> tuple[Taxonomy | None, pd.DataFrame | None]:
    """The seed taxonomy and the list of entities, where they are given."""
    seed = entities = None
    if inputs.taxonomy:
        with fetched([inputs.taxonomy]) as (file,):
            seed = read_taxonomy(file, config.taxonomy.language)
    if inputs.entities:
        with fetched([inputs.entities]) as (file,):
            entities = read_entities(file)
    if seed and entities is not None:
        check_ids(entities, seed.nodes)
    return seed, entities


def draft_concepts(
    log: ClickLog,
    documents: pd.DataFrame,
    entities: pd.DataFrame | None,
    config: Config,
    cache: Path,
    stage: Stages,
    workers: Workers,
) -> tuple[Draft, ClickLog]:
    """The concepts and their parents; and the log, with the phrases of `documents` standing in as queries."""
    most_bytes = SPILLED_SHARE * config.log.memory_gb * 1e9
    with stage("grouping"):
        grouping = group_queries(log, config.grouping)
    with stage("mining"):
        from giant.phrases.miner import mine_groups  # torch loads only once the inputs have proved sound

        analyzer = load_analyzer(config.analysis, cache, workers)
        mined = mine_groups(groups_of(log, grouping), analyzer, config.phrases, workers=workers)
        mined = spilled(mined, most_bytes)
    with stage("merging"):
        draft = merge_phrases(log, grouping, mined, config.taxonomy)
        draft = replace(draft, documents=spilled(draft.documents, most_bytes))
        del grouping, mined
        draft = find_substitutions(draft, log, config.taxonomy)
    if len(documents):
        with stage("mining titles"):
            draft, log = add_title_concepts(
                draft, log, documents, entities, analyzer, config.taxonomy, config.phrases.stop_words
            )
    with stage("deriving parents"):
        return mark_roles(link_categories(derive_parents(draft, log, analyzer)), log, analyzer), log


def grow_taxonomy(draft: Draft, seed: Taxonomy, config: Config, store: Store) -> Draft:
    from giant.taxonomy.placement.concepts import place_concepts

    moves = pd.DataFrame([] if store.is_new else Ontology(store.folder).moves(), columns=["label", "parent"])
    return place_concepts(draft, seed, config.placement, store.cache, moves)


def link_nodes(
    draft: Draft, log: ClickLog, entities: pd.DataFrame | None, news: list[dict[str, Any]], config: Config
) -> Draft:
    """Entities, then events and what they involve."""
    if news and entities is not None:  # a listed entity that only the news mentions gets a node too
        told = pd.DataFrame(news).rename(columns={"id": "key", "phrase": "title"}).assign(category="")
        log = replace(log, documents=stack(log.documents, told[log.documents.columns]))
    draft = relate_entities(draft, log, entities)
    if news or (draft.nodes["kind"] == "event").any():
        from giant.events.nodes import add_events

        draft = add_events(draft, news, load_analyzer(config.analysis))
    return drop_stand_ins(tidy_hierarchy(draft))


def build_ontology(
    logs: Table | Sequence[Table] = (),
    out: Path | str | None = None,
    *,
    config: ConfigSource = None,
    force: bool = False,
    scheduler: str | None = None,
    **files: Any,
) -> dict[str, Any]:
    """Build or refresh the ontology in `out`, write the config's exports, and give the summary.

    `files` may be titles, documents, news, taxonomy and entities. Each is a path, a URL or a DataFrame;
    what is left out comes from the config.
    `scheduler` is the address of a Dask cluster, whose workers then read, analyse and mine.
    """
    config = load_config(config).given(out, logs=logs, **files)
    inputs, out = find_inputs(config)
    stage = Stages()
    with connect(scheduler) as workers, building(out) as store:
        with stage("reading"):
            seed, entities = read_known(inputs, config)
            log = read_log(inputs.logs, config.log, config.privacy, inputs.titles, workers)
            documents = read_documents(inputs.documents, config.log, config.privacy)
            with fetched(inputs.news) as articles:
                news = read_news(articles, config) if articles else []
        draft, log = draft_concepts(log, documents, entities, config, store.cache, stage, workers)
        if seed:
            with stage("placing"):
                draft = grow_taxonomy(draft, seed, config, store)
        with stage("linking"):
            draft = link_nodes(draft, log, entities, news, config)
            summary = {"log": log.report, "groups": len(draft.groups), "seconds": stage.seconds}
            del log  # and all that was made of it, to leave room for storing
        with stage("storing"):
            record, blocked = describe_run(inputs, config) | summary, BlockList(config.privacy.block).blocks
            summary |= store.publish(draft, record, config.store, force, blocked)
        if config.exports:
            with stage("exporting"):
                snapshot = Ontology(out).snapshot()
                for job in config.exports:
                    export(snapshot, **dict(job))
    return summary
