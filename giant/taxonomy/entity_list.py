"""The user's list of entities (`--entities`)."""

from pathlib import Path

import pandas as pd

from giant.errors import InputError
from giant.tables import read_table
from giant.text.keys import phrase_key

_OTHER_HEADERS = {
    "name": ["entity", "entity name", "label", "term", "名称", "实体", "实体名称"],
    "id": ["entity id", "编号"],
    "aliases": ["alias", "synonyms", "别名"],
    "type": ["types", "entity type", "class", "类型"],
    "definition": ["description", "定义", "描述"],
}


def read_entities(path: Path | pd.DataFrame) -> pd.DataFrame:
    """name, id, aliases, types (both lists), definition: a row for each entity.

    Rows with the same id, or with the same name and no id, are one entity with all their types and aliases.
    """
    optional = ["id", "aliases", "type", "definition"]
    table = read_table(path, ["name"], optional, names=_OTHER_HEADERS, lists=["aliases", "type"])
    where = "The entity table" if isinstance(path, pd.DataFrame) else str(path)
    if table.empty:
        raise InputError(f"{where} lists no entities. Add a row for each, or leave out --entities.")
    entities: dict[tuple[str, str], dict] = {}
    first_lines = {}
    for line, name, given_id, aliases, types, definition in table.itertuples():
        if not name:
            raise InputError(f"{where}, line {line}: the name is empty. Fill it in, or delete the row.")
        identity = (given_id, "" if given_id else phrase_key(name))
        blank = {"name": name, "id": given_id, "aliases": [], "types": [], "definition": ""}
        entity = entities.setdefault(identity, blank)
        if entity is blank:
            first_lines[identity] = line
        elif phrase_key(entity["name"]) != phrase_key(name):
            raise InputError(
                f"{where}, line {line}: the id {given_id!r} has another name on line "
                f"{first_lines[identity]}. Give each entity its own id, and put other names under aliases."
            )
        entity["aliases"] = list(dict.fromkeys(entity["aliases"] + aliases))
        entity["types"] = list(dict.fromkeys(entity["types"] + types))
        entity["definition"] = entity["definition"] or definition
    return pd.DataFrame(list(entities.values()))


def check_ids(entities: pd.DataFrame, seeds: pd.DataFrame) -> None:
    """Refuse an id that names one thing in the list and another among the seed's nodes (id, label)."""
    shared = entities.loc[entities["id"] != "", ["id", "name"]].merge(seeds[["id", "label"]])
    for given_id, name, label in shared.itertuples(False):
        if phrase_key(name) != phrase_key(label):
            raise InputError(
                f"The id {given_id!r} is {name!r} in the entity list but {label!r} in the taxonomy. "
                "Give the entities ids of their own, with a prefix."
            )
