"""Documents: their keys, titles and categories, made fit to store, and completed from a catalogue."""

import hashlib
import json
import re
from collections.abc import Sequence
from functools import partial
from urllib.parse import unquote

import pandas as pd

from giant.clicks.columns import DESCRIPTION, SPELLINGS, VAGUE
from giant.clicks.database import Database, fetch, literal, rewrite, scratch_database
from giant.clicks.privacy import MASK, SUSPECT, BlockList, mask_private
from giant.clicks.settings import LogSettings, PrivacySettings
from giant.errors import InputError
from giant.locations import Location, fetched
from giant.tables import read_table
from giant.text.normalize import normalize, unescape

MAX_TITLE = 1000  # characters; a longer title or category is cut
MAX_CATEGORY_DEPTH = 20

# The title and category that most clicks saw.
_CHOOSE = """CREATE OR REPLACE TABLE documents AS SELECT coalesce(key, title) AS key,
    arg_min(title, (-weight, title)) AS title,
    coalesce(arg_min(category, (-weight, category)), '') AS category
FROM described GROUP BY 1 HAVING count(title) > 0"""

_URL_START = r"^(?:[a-zA-Z][a-zA-Z0-9+.-]*://|/|www\.)"
# Parameters that name the visitor or the campaign, not the page.
_VISITOR = re.compile(
    r"(?<=[?&;])(?:utm_\w+|gclid|fbclid|msclkid|srsltid|_ga|spm|j?session(?:_?id)?|phpsessid|"
    r"(?:user|client|visitor|customer)(?:_?id)?|uid|(?:access_|auth_)?token|e?mail|phone|tel)=[^&?#]*&?",
    re.IGNORECASE,
)
_ANCHOR_OR_LOGIN = re.compile(r"#(?![/!]).*|(?<=://)[^/?#]*@")
_ODD_SPACE = r"[\x00-\x1f\x7f-\xa0]"
_LEVEL = re.compile(r"\s*[>›»＞]+\s*")


def read_documents(
    paths: Sequence[Location], settings: LogSettings, privacy: PrivacySettings
) -> pd.DataFrame:
    """key, title and category of each document in catalogues that need no clicks, sorted by key."""
    if not paths:
        return pd.DataFrame({"key": [], "title": [], "category": []}, dtype=str)
    with scratch_database(settings.memory_gb) as db:
        db.register("given", pd.concat([_read_catalogue(path, settings) for path in paths]).astype(object))
        db.execute(
            f"""CREATE TABLE variants AS
            SELECT {", ".join(f"present({column}) AS {column}" for column in DESCRIPTION)},
                row_number() OVER () AS variant, 1 AS weight FROM given"""
        )
        settle_documents(db, None, settings, privacy)
        return fetch(db, "FROM documents ORDER BY key").to_pandas()


def settle_documents(
    db: Database, titles: Location | None, settings: LogSettings, privacy: PrivacySettings
) -> int:
    """From `variants` (each way in which rows describe a document, with a weight) make `documents`.

    `described` keeps each variant's key. A document with no title is left out. Returns how many titles and
    keys had something masked.
    """
    db.execute(
        """CREATE TABLE described AS SELECT variant, weight, title, category,
            -- A spreadsheet rounds long ids to 1.23457E+11, which then names many documents.
            coalesce(CASE WHEN doc_id NOT LIKE '_.%E+__' THEN doc_id END, url) AS key
        FROM variants"""
    )
    rewrite(db, "described", "key", f"regexp_matches(key, '{_URL_START}.*[?#;@]')", _page_address)
    if titles:
        _complete(db, titles, settings)
    blocked = BlockList(privacy.block)
    suspect = "true" if blocked.pattern else f"regexp_matches(title, {literal(SUSPECT)})"
    masked = rewrite(db, "described", "title", suspect, lambda title: _masked(title, blocked))
    rewrite(db, "described", "category", "true", lambda category: _category_path(category, blocked))
    untidy = f"strlen(title) > {MAX_TITLE} OR regexp_matches(title, '{_ODD_SPACE}')"
    rewrite(db, "described", "title", untidy, _one_line)
    db.execute(_CHOOSE)
    return masked + _mask_keys(db, blocked)


def _read_catalogue(path: Location, settings: LogSettings, keyed: bool = False) -> pd.DataFrame:
    chosen = {str(column): name for column, name in settings.columns.items() if name}
    names = {
        column: [*SPELLINGS[column], *VAGUE.get(column, ()), chosen.get(column, column)]
        for column in DESCRIPTION
    }
    # A log that needs its encoding named often comes with a catalogue in another.
    with fetched([path]) as (file,):
        read = partial(read_table, file, ["title"], ["doc_id", "url", "category"], names=names)
        try:
            table = read()
        except InputError:
            if not settings.encoding:
                raise
            table = read(encoding=settings.encoding)
    if table.empty:
        raise InputError(f"{path} is empty: it has a header and no rows. Export it again.")
    if keyed and not (table["doc_id"] + table["url"] != "").any():
        raise InputError(f"{path} has no column doc_id or url to join its titles to the log. Add one.")
    return table


def _complete(db: Database, path: Location, settings: LogSettings) -> None:
    """The catalogue's titles and categories take the place of the log's."""
    db.register("given", _read_catalogue(path, settings, keyed=True).astype(object))
    db.execute(
        """CREATE TABLE catalogue AS
        SELECT key, key AS address, present(title) AS title, present(category) AS category
        FROM (SELECT unnest([doc_id, url]) AS key, title, category FROM given) WHERE key != '';
        CREATE TABLE wanted AS SELECT DISTINCT key, key AS address FROM described"""
    )
    for table in ("catalogue", "wanted"):
        rewrite(db, table, "address", r"regexp_matches(address, '[/%]|^www\.|\.0$')", _loose_address)
    # The same key is the best match, then the same address, then a bare path on any host.
    db.execute(
        """UPDATE described
        SET title = coalesce(found.title, described.title),
            category = coalesce(found.category, described.category)
        FROM (
            SELECT w.key, arg_min(c.title, (c.key != w.key, c.title)) AS title,
                arg_min(c.category, (c.key != w.key, c.category)) AS category
            FROM wanted w JOIN (
                FROM catalogue UNION ALL
                SELECT * REPLACE (address[strpos(address, '/'):] AS address) FROM catalogue
                WHERE strpos(address, '/') > 1
            ) c USING (address) GROUP BY w.key
        ) found WHERE described.key = found.key"""
    )


def _one_line(title: str) -> str | None:
    return " ".join(re.sub(_ODD_SPACE, " ", title).split())[:MAX_TITLE] or None


def _page_address(url: str) -> str:
    return _VISITOR.sub("", _ANCHOR_OR_LOGIN.sub("", url)).replace(";?", "?").rstrip("?&;")


def _loose_address(key: str) -> str:
    """Equal for the ways in which a log and a crawl write one URL, and for the ids 7 and 7.0."""
    if re.fullmatch(r"\d+\.0", key):
        return key[:-2]
    host, _, path = re.sub(r"(?i)^(https?://)?(www\.)?", "", _page_address(key)).partition("/")
    return f"{host.lower()}/{unquote(path).rstrip('/')}"


def _masked(text: str, blocked: BlockList) -> str | None:
    """The text as written, unless it has something to hide. None if that was all of it."""
    normal = normalize(text)
    masked = blocked.mask(mask_private(normal))
    if masked == normal:
        return text
    return masked if any(map(str.isalnum, masked)) else None


def _category_path(category: str, blocked: BlockList) -> str | None:
    try:
        levels = [str(level) for level in json.loads(category) if level] if category[0] == "[" else [category]
    except (ValueError, RecursionError):
        levels = [category]
    names = [" ".join(name.split()) for level in levels for name in _LEVEL.split(unescape(level))]
    path = [name[:MAX_TITLE] for name in names if name and _masked(name, blocked) == name]
    return " > ".join(path[:MAX_CATEGORY_DEPTH]) or None


def _mask_keys(db: Database, blocked: BlockList) -> int:
    """A masked key ends in a digest of its title: that keeps documents apart and, unlike a digest of the key,
    cannot be tested against a guess. An id of digits alone is a product's, whatever it looks like."""
    suspect = "true" if blocked.pattern else f"regexp_matches(key, {literal(SUSPECT)})"
    found = db.sql(
        f"""SELECT key, title FROM documents
        WHERE CASE WHEN key != title AND NOT regexp_full_match(key, '[0-9]+') THEN {suspect} END"""
    ).fetchall()
    safe = {
        key: f"{masked or MASK}#{hashlib.sha256(title.encode()).hexdigest()[:12]}"
        for key, title in found
        if (masked := _masked(key, blocked)) != key
    }
    if safe:
        rewrite(db, "described", "key", suspect, lambda key: safe.get(key, key))
        db.execute(_CHOOSE)
    return len(safe)
