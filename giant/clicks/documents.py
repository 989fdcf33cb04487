"""Documents: their keys, titles and categories, made fit to store, and completed from a catalogue."""

import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

import pandas as pd

from giant.clicks.columns import SPELLINGS, VAGUE
from giant.clicks.database import Database, fetch, literal, rewrite, scratch_database
from giant.clicks.privacy import MASK, SUSPECT, BlockList, mask_private
from giant.clicks.settings import LogSettings, PrivacySettings
from giant.errors import InputError
from giant.tables import read_table
from giant.text.normalize import normalize, unescape

MAX_TITLE = 1000  # characters; a longer title or category is cut
MAX_KEY = 4000
MAX_CATEGORY_DEPTH = 20

_URL_START = r"^(?:[a-zA-Z][a-zA-Z0-9+.-]*://|/|www\.)"
# Parameters that name the visitor or the campaign, not the page.
_VISITOR = re.compile(
    r"(?<=[?&;])(?:utm_\w+|gclid|fbclid|msclkid|srsltid|_ga|spm|j?session(?:_?id)?|phpsessid|"
    r"(?:user|client|visitor|customer)(?:_?id)?|uid|(?:access_|auth_)?token|e?mail|phone|tel)=[^&?#]*&?",
    re.IGNORECASE,
)
_ANCHOR_OR_LOGIN = re.compile(r"#(?![/!]).*|(?<=://)[^/?#]*@")
_LEVEL = re.compile(r"\s*[>›»＞]+\s*")


def read_documents(paths: Sequence[Path], settings: LogSettings, privacy: PrivacySettings) -> pd.DataFrame:
    """key, title and category of each document in catalogues that need no clicks, sorted by key."""
    if not paths:
        return pd.DataFrame({"key": [], "title": [], "category": []}, dtype=str)
    with scratch_database(settings.memory_gb) as db:
        db.register("given", pd.concat([_read_catalogue(path, settings) for path in paths]).astype(object))
        db.execute(
            "CREATE TABLE variants AS SELECT *, row_number() OVER () AS variant, 1 AS weight FROM given"
        )
        settle_documents(db, None, settings, privacy)
        documents = fetch(db, "SELECT key, title, category FROM documents ORDER BY key").to_pandas()
    return documents


def settle_documents(
    db: Database, titles: Path | None, settings: LogSettings, privacy: PrivacySettings
) -> int:
    """From `variants` (each way in which rows describe a document, with a weight) make `documents`.

    Those with no title are left out. Returns how many titles and keys had something masked.
    """
    db.execute(
        rf"""CREATE TABLE described AS SELECT variant, weight, left(present(title), {MAX_KEY}) AS title,
            left(present(category), {MAX_KEY}) AS category,
            -- A spreadsheet rounds long ids to 1.23457E+11, which then names many documents.
            left(coalesce(CASE WHEN NOT regexp_matches(doc_id, '^\d(\.\d+)?E\+\d+$') THEN present(doc_id) END,
                          present(url)), {MAX_KEY}) AS key
        FROM variants"""
    )
    rewrite(db, "described", "key", f"regexp_matches(key, '{_URL_START}.*[?#;@]')", _page_address)
    if titles:
        _complete(db, titles, settings)
    blocked = BlockList(privacy.block)
    suspect = "true" if blocked.pattern else f"regexp_matches(title, {literal(SUSPECT)})"
    masked = rewrite(db, "described", "title", suspect, lambda title: _masked(title, blocked))
    rewrite(db, "described", "category", "true", lambda category: _category_path(category, blocked))
    db.execute(
        rf"""CREATE TABLE documents AS SELECT coalesce(key, title) AS key, list(variant) AS variants,
            regexp_replace(left(min((-weight, title)) FILTER (title NOT NULL)[2], {MAX_TITLE}),
                           '\s*[\r\n\t]\s*', ' ', 'g') AS title,
            coalesce(min((-weight, category)) FILTER (category NOT NULL)[2], '') AS category
        FROM described GROUP BY 1 HAVING count(title) > 0"""
    )
    return masked + _mask_keys(db, blocked)


def _read_catalogue(path: Path, settings: LogSettings, keyed: bool = False) -> pd.DataFrame:
    chosen = {str(column): name for column, name in settings.columns.items() if name}
    names = {
        column: [*SPELLINGS[column], *VAGUE.get(column, ()), chosen.get(column, column)]
        for column in ("title", "doc_id", "url", "category")
    }
    # A log that needs its encoding named often comes with a catalogue in another.
    try:
        table = read_table(path, ["title"], ["doc_id", "url", "category"], names=names)
    except InputError:
        if not settings.encoding:
            raise
        table = read_table(
            path, ["title"], ["doc_id", "url", "category"], names=names, encoding=settings.encoding
        )
    if table.empty:
        raise InputError(f"{path} is empty: it has a header and no rows. Export it again.")
    if keyed and not (table["doc_id"] + table["url"] != "").any():
        raise InputError(f"{path} has no column doc_id or url to join its titles to the log. Add one.")
    return table


def _complete(db: Database, path: Path, settings: LogSettings) -> None:
    """The catalogue's titles and categories take the place of the log's."""
    db.register("given", _read_catalogue(path, settings, keyed=True).astype(object))
    db.execute(
        f"""CREATE TABLE catalogue AS SELECT key, key AS address, left(present(title), {MAX_KEY}) AS title,
            left(present(category), {MAX_KEY}) AS category
        FROM (SELECT unnest([doc_id, url]) AS key, title, category FROM given) WHERE key != '';
        CREATE TABLE wanted AS SELECT DISTINCT key, key AS address FROM described"""
    )
    for table in ("catalogue", "wanted"):
        rewrite(db, table, "address", r"regexp_matches(address, '[/%]|^www\.|\.0$')", _loose_address)
    # The same key is the best match, then the same address, then a bare path on any host.
    db.execute(
        """UPDATE described
        SET title = coalesce(found.title, described.title), category = coalesce(found.category, described.category)
        FROM (
            SELECT w.key, min((c.key != w.key, c.title)) FILTER (c.title NOT NULL)[2] AS title,
                min((c.key != w.key, c.category)) FILTER (c.category NOT NULL)[2] AS category
            FROM wanted w JOIN (
                FROM catalogue UNION ALL
                SELECT * REPLACE (address[strpos(address, '/'):] AS address) FROM catalogue
                WHERE strpos(address, '/') > 1
            ) c USING (address) GROUP BY w.key
        ) found WHERE described.key = found.key"""
    )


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
        rf"SELECT key, title FROM documents WHERE key != title AND NOT regexp_full_match(key, '\d+') AND {suspect}"
    ).fetchall()
    safe = {
        key: f"{masked or MASK}#{hashlib.sha256(title.encode()).hexdigest()[:12]}"
        for key, title in found
        if (masked := _masked(key, blocked)) != key
    }
    if safe:
        rewrite(db, "documents", "key", suspect, lambda key: safe.get(key, key))
        db.execute(
            """CREATE OR REPLACE TABLE documents AS SELECT key, flatten(list(variants)) AS variants,
                min(title) AS title, max(category) AS category FROM documents GROUP BY key"""
        )
    return len(safe)
