"""Recognising the columns of a taxonomy table by their names."""

import re
import unicodedata
from collections.abc import Sequence

from giant.tables.header import Header, Wanted, name_key

_THING = "(?:category|cat|node|term|concept|class|topic|taxonomy|分类|类目|类别|品类|节点)"
_ID = "(?:ids?|code|key|编号|编码|代码)"
_NAME = "(?:name|label|title|名称|名字|名)"
_PARENT = "(?:parents?|broader|父级?|上级|上位词?)"
# Each column's spellings, as patterns over `name_key`, best first.
_SPELLINGS = {
    "id": ["id", f"(?:{_THING}|unique)?{_ID}|identifier|notation"],
    "iri": ["(?!parent|broader).*(?:code|id|concept|term|^)[iu]ri"],
    "parent": [f"{_PARENT}{_THING}?(?:{_ID}|[iu]ri)|pid", f"{_PARENT}{_THING}?{_NAME}?"],
    "path": [f"(?:full)?{_THING}?(?:path|breadcrumbs?|路径)"],
    "label": ["(?:pref|preferred)?label", f"{_THING}?{_NAME}", f"{_THING}|child"],
    "definition": ["definition|定义", "description|scopenote|描述|说明"],
    "aliases": ["alias(?:es)?|synonyms?|altlabels?|别名|同义词"],
    "deprecated": ["(?:is)?(?:deprecated|obsolete|retired)(?:date|on|at)?|已?(?:停用|废弃)"],
    "edges": ["edges"],  # these three are read from GIANT's own exports
    "status": ["status"],
    "kind": ["kind"],
}
_NAMED_LEVELS = {
    "department": "level0",
    "category": "level1",
    "subcategory": "level2",
    "subsubcategory": "level3",
}
_DIGITS = dict(zip("一二三四五六七八九", "123456789", strict=True))
_LEVEL = re.compile(rf"(?:{_THING}?(?:level|tier|lvl|l)|{_THING})(\d\d?)(\D*)|第?(\d)级(\D*)")
# "Name (zh-Hans)", "label_en", "prefLabel@de". Two letters, and "id" is no language here.
_IN_LANGUAGE = re.compile(r"(.+?)[ _@(\[.:-]+(?!id\b)([a-z]{2}(?:[-_][a-z]{2,4})?)[)\]]?")
_NAMED_LANGUAGE = re.compile(rf"(english|英文|chinese|中文){_NAME}")
_TRANSLATED = ("label", "definition", "aliases")


class TaxonomyColumns(Wanted):
    """Beside the names in `_SPELLINGS`, finds "label@zh-hans" and the like, "level 2" and "level 2 id"."""

    def match(self, names: Sequence[str], row: int = 0, delimiter: str = ",") -> Header:
        keys = [name_key(name) for name in names]
        if "subcategory" in keys:
            keys = [_NAMED_LEVELS.get(key, key) for key in keys]
        places: dict[str, int] = {}
        for column, patterns in self.spellings.items():
            found = (i for pattern in patterns for i, key in enumerate(keys) if re.fullmatch(pattern, key))
            if (place := next(found, None)) is not None:
                places[column] = place
        for place, name in enumerate(names):
            if place not in places.values() and (column := _level(keys[place]) or _translation(name)):
                places.setdefault(column, place)
        return Header(names, places, row, delimiter)


def _level(key: str) -> str:
    if not (found := _LEVEL.fullmatch("".join(_DIGITS.get(char, char) for char in key))):
        return ""
    number, rest = int(found[1] or found[3]), found[2] or found[4] or ""
    if re.fullmatch(f"{_THING}?{_ID}", rest):
        return f"level {number} id"
    return f"level {number}" if re.fullmatch(f"{_THING}?{_NAME}?|.*code", rest) else ""


def _translation(name: str) -> str:
    if found := _NAMED_LANGUAGE.fullmatch(name_key(name)):
        return "label@en" if found[1] in ("english", "英文") else "label@zh"
    if found := _IN_LANGUAGE.fullmatch(unicodedata.normalize("NFKC", name).lower()):
        for column in _TRANSLATED:
            if re.fullmatch("|".join(_SPELLINGS[column]), name_key(found[1])):
                return f"{column}@{found[2].replace('_', '-')}"
    return ""


COLUMNS = TaxonomyColumns(_SPELLINGS)
