"""From the table `raw` to counts of clicks, giving each row that is left out its reason."""

from datetime import date, timedelta

import pandas as pd

from giant.clicks.columns import DESCRIPTION
from giant.clicks.database import Database, fetch, literal, rewrite, rewrite_all
from giant.clicks.privacy import SUSPECT, BlockList, mask_private
from giant.clicks.settings import LogSettings, PrivacySettings
from giant.text.normalize import normalize, simplify_all

MAX_QUERY = 500  # characters
BOT_DOCUMENTS = 50  # nobody reads more results than this for one query
SESSION_GAP = "INTERVAL 30 MINUTES"

# Printable ASCII with no capital, & or \, and common Chinese characters, between single spaces.
# `normalize` would only simplify the characters.
_PLAIN_WORD = r"[!-%''-@\[\]-~\x{4e00}-\x{9fff}]+"


def time_window(db: Database, settings: LogSettings) -> tuple[date, date]:
    """The first and last day to read."""
    since, until = settings.since or date.min, settings.until or date.max
    if not settings.last_days:
        return since, until
    if not settings.until:
        # One wrong clock must not move the window into the future.
        [(newest,)] = db.sql("SELECT max(time)::DATE FROM raw WHERE time < today() + 2").fetchall()
        until = newest or date.today()
    return max(since, until - timedelta(min(settings.last_days - 1, (until - date.min).days))), until


def number_queries(db: Database, privacy: PrivacySettings) -> None:
    """Make `spellings`: each query as typed, the number of its normalised text, and any reason to drop it."""
    db.execute(
        f"""CREATE TABLE texts AS
        SELECT query, CASE WHEN length(query) <= {MAX_QUERY} THEN query END AS text,
            regexp_full_match(query, '{_PLAIN_WORD}( {_PLAIN_WORD})*') AS is_plain
        FROM (SELECT DISTINCT query FROM raw WHERE query NOT NULL)"""
    )
    rewrite_all(db, "texts", "text", "is_plain AND strlen(text) > length(text)", simplify_all)
    rewrite(db, "texts", "text", "NOT is_plain", normalize)
    suspects = fetch(db, f"SELECT DISTINCT text FROM texts WHERE regexp_matches(text, {literal(SUSPECT)})")
    is_private = pd.Series([mask_private(text) != text for text in suspects[0].to_pylist()], dtype=bool)
    db.register("private", suspects.filter(is_private.to_numpy()))
    blocked = BlockList(privacy.block).pattern
    db.execute(
        rf"""CREATE TABLE spellings AS
        SELECT query, text, dense_rank() OVER (ORDER BY text)::INTEGER AS q, (CASE
            WHEN text IS NULL THEN 'too_long'
            WHEN text NOT BETWEEN 'a' AND 'z' AND NOT regexp_matches(text, '[\pL\pN]') THEN 'no_query'
            WHEN text IN (FROM private) THEN 'private'
            WHEN {f"regexp_matches(text, {literal(blocked)})" if blocked else "false"} THEN 'blocked'
        END)::reason AS reason FROM texts;
        DROP TABLE texts"""
    )


def number_rows(db: Database, found: set[str], window: tuple[date, date]) -> None:
    """Make `rows`, which is `raw` with numbers in place of text, and `descriptions` of its documents."""
    columns = [column for column in DESCRIPTION if column in found] or ["title"]
    cells = [f"{f'present({c}_cell)' if c in columns else 'NULL::VARCHAR'} AS {c}" for c in DESCRIPTION]
    db.execute(
        f"""CREATE TABLE descriptions AS SELECT *, coalesce(title, doc_id, url) NOT NULL AS named FROM (
            SELECT *, {", ".join(cells)}, row_number() OVER ()::INTEGER AS variant
            FROM (SELECT DISTINCT {", ".join(f"{c} AS {c}_cell" for c in columns)} FROM raw))"""
    )
    [(has_people, partly_signed_in)] = db.sql(
        "SELECT count(user) + count(session) > 0, count(user) BETWEEN 1 AND count(*) - 1 FROM raw"
    ).fetchall()
    # Someone who signs in during a session is one person, not two.
    owners = """LEFT JOIN (SELECT session, min(user) AS owner FROM raw
        WHERE session IN (SELECT session FROM raw WHERE user IS NULL) GROUP BY session) USING (session)"""
    db.execute(
        f"""CREATE TABLE rows AS SELECT q, variant, tracked AND {has_people} AS tracked,
            coalesce(user, {"owner" if partly_signed_in else "NULL"}, session) AS person, session, time,
            coalesce(clicks, CASE WHEN named THEN rows ELSE 0 END) AS clicks, searches, rows,
            CASE WHEN raw.reason NOT NULL THEN raw.reason
                WHEN time::DATE NOT BETWEEN '{window[0]}' AND '{window[1]}' THEN 'outside_window'::reason
                WHEN q IS NULL THEN 'no_query'::reason ELSE spellings.reason END AS reason
        FROM raw
        LEFT JOIN descriptions ON {" AND ".join(f"raw.{c} IS NOT DISTINCT FROM {c}_cell" for c in columns)}
        LEFT JOIN spellings USING (query) {owners if partly_signed_in else ""};
        DROP TABLE raw"""
    )


def drop_rare_queries(db: Database, privacy: PrivacySettings) -> None:
    """Rows that name nobody are no proof of another person. A file without users has been through this rule
    or cannot be, so its queries stay."""
    if privacy.min_users > 1 and db.sql("FROM rows WHERE tracked LIMIT 1").fetchall():
        db.execute(
            f"""UPDATE rows SET reason = 'too_few_users' WHERE tracked AND reason IS NULL AND q IN (
                SELECT q FROM rows WHERE tracked AND reason IS NULL GROUP BY q
                HAVING count(DISTINCT person) < {privacy.min_users}
                EXCEPT SELECT q FROM rows WHERE NOT tracked AND reason IS NULL)"""
        )


def weigh_descriptions(db: Database) -> None:
    """Make `variants` from the rows that passed, so that a dropped row cannot lend a document its title."""
    db.execute(
        """CREATE VIEW variants AS FROM descriptions JOIN (
            SELECT variant, sum(clicks)::BIGINT AS weight FROM rows WHERE reason IS NULL GROUP BY variant
        ) USING (variant) WHERE named"""
    )


def count_clicks(db: Database) -> None:
    """Make `pairs` and `queries`. A person counts once for a query, and once for each of its documents."""
    db.execute(
        f"""CREATE TABLE numbered AS SELECT row_number() OVER (ORDER BY key)::INTEGER AS d, * FROM documents;
        CREATE TABLE document_of AS SELECT variant, d
            FROM described JOIN numbered ON coalesce(described.key, described.title) = numbered.key;
        DROP TABLE described; DROP TABLE documents; DROP VIEW variants; DROP TABLE descriptions;
        CREATE VIEW clicked AS FROM rows JOIN document_of USING (variant) WHERE reason IS NULL AND clicks > 0;
        CREATE TABLE visits AS SELECT DISTINCT q, person, d FROM clicked WHERE tracked;
        CREATE TABLE visitors AS
            SELECT q, person, count(*) > {BOT_DOCUMENTS} AND person NOT NULL AS is_bot
            FROM visits GROUP BY q, person;
        UPDATE rows SET reason = 'bot' FROM visitors v
            WHERE is_bot AND rows.q = v.q AND rows.person = v.person AND reason IS NULL;
        CREATE TABLE pairs AS SELECT q, d, sum(clicks)::BIGINT AS clicks FROM (
            SELECT q, d, clicks FROM clicked WHERE NOT tracked UNION ALL
            SELECT q, d, 1 FROM visits ANTI JOIN (FROM visitors WHERE is_bot) USING (q, person)
        ) GROUP BY ALL;
        CREATE TABLE queries AS SELECT q, sum(clicks)::BIGINT AS clicks FROM (
            SELECT q, clicks FROM clicked WHERE NOT tracked UNION ALL
            SELECT q, 1 FROM visitors WHERE NOT is_bot
        ) GROUP BY ALL;
        DROP TABLE visits; DROP TABLE visitors"""
    )


def count_unclicked(db: Database) -> pd.DataFrame:
    """Each query that got no click, with how many people searched for it, or else how many searches."""
    return fetch(
        db,
        """SELECT DISTINCT text, greatest(people + coalesce(searches, 0), 1)::BIGINT AS searches FROM (
            SELECT q, count(DISTINCT person) AS people, sum(searches) FILTER (NOT tracked) AS searches
            FROM rows SEMI JOIN (SELECT q FROM rows WHERE reason IS NULL GROUP BY q HAVING max(clicks) = 0)
            USING (q) WHERE reason IS NULL GROUP BY q
        ) JOIN spellings USING (q) ORDER BY text""",
    ).to_pandas()


def count_successions(db: Database, privacy: PrivacySettings) -> pd.DataFrame:
    """One person's path is as private as their query, so a succession needs as many people."""
    return fetch(
        db,
        f"""SELECT q AS query, next, count(DISTINCT person) AS count FROM (
            SELECT q, person, lead(q) OVER visit AS next, lead(time) OVER visit - time AS gap
            FROM rows WHERE person NOT NULL AND time NOT NULL AND q NOT NULL
                AND (reason IS NULL OR reason IN ('private', 'blocked', 'too_few_users'))
            WINDOW visit AS (PARTITION BY person, session ORDER BY time, q)
        ) WHERE q != next AND gap > INTERVAL 0 SECONDS AND gap <= {SESSION_GAP}
            AND q IN (SELECT q FROM queries) AND next IN (SELECT q FROM queries)
        GROUP BY ALL HAVING count(DISTINCT person) >= {privacy.min_users} ORDER BY ALL""",
    ).to_pandas()


def count_reasons(db: Database) -> tuple[dict[str | None, int], dict[str, int]]:
    """Rows by reason (None for those kept), and distinct queries for the reasons that drop a whole query."""
    rows = db.sql(
        """SELECT coalesce(reason, CASE WHEN clicks = 0 THEN 'no_click'::reason
                                        WHEN d IS NULL THEN 'no_title'::reason END), sum(rows)
        FROM rows LEFT JOIN document_of USING (variant) GROUP BY ALL"""
    ).fetchall()
    queries = db.sql(
        """SELECT reason, count(DISTINCT q) FROM rows WHERE reason IN ('private', 'blocked', 'too_few_users')
        GROUP BY ALL ORDER BY ALL"""
    ).fetchall()
    return dict(rows), dict(queries)
