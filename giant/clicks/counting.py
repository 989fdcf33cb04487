"""From the table `raw` to counts of clicks, giving each row that is left out its reason."""

from datetime import date, timedelta

import pandas as pd

from giant.clicks.database import Database, fetch, literal, rewrite
from giant.clicks.privacy import SUSPECT, BlockList, mask_private
from giant.clicks.settings import LogSettings, PrivacySettings
from giant.text.normalize import normalize

MAX_QUERY = 500  # characters
BOT_DOCUMENTS = 50  # nobody reads more results than this for one query
SESSION_GAP = "INTERVAL 30 MINUTES"

# Printable ASCII with no capital, & or \, between single spaces: `normalize` would change nothing.
_PLAIN_WORD = r"[!-%''-@\[\]-~]+"
_DOCUMENT = ("doc_id", "url", "title", "category")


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
        f"""CREATE TABLE texts AS SELECT query, CASE WHEN length(query) <= {MAX_QUERY} THEN query END AS text
        FROM (SELECT DISTINCT query FROM raw WHERE query NOT NULL)"""
    )
    rewrite(db, "texts", "text", f"NOT regexp_full_match(text, '{_PLAIN_WORD}( {_PLAIN_WORD})*')", normalize)
    suspects = fetch(db, f"SELECT DISTINCT text FROM texts WHERE regexp_matches(text, {literal(SUSPECT)})")
    is_private = pd.Series([mask_private(text) != text for text in suspects[0].to_pylist()], dtype=bool)
    db.register("private", suspects.filter(is_private.to_numpy()))
    blocked = BlockList(privacy.block).pattern
    db.execute(
        rf"""CREATE TABLE spellings AS SELECT query, text, dense_rank() OVER (ORDER BY text)::INTEGER AS q, (CASE
            WHEN text IS NULL THEN 'too_long'
            WHEN NOT regexp_matches(text, '[\pL\pN]') THEN 'no_query'
            WHEN text IN (FROM private) THEN 'private'
            WHEN {f"regexp_matches(text, {literal(blocked)})" if blocked else "false"} THEN 'blocked'
        END)::reason AS reason FROM texts;
        DROP TABLE texts"""
    )


def number_rows(db: Database, found: set[str], window: tuple[date, date]) -> None:
    """Make `rows`, which is `raw` with numbers in place of text, and `descriptions` of its documents."""
    columns = [column for column in _DOCUMENT if column in found] or ["title"]
    names_one = " OR ".join(f"present({column}) NOT NULL" for column in _DOCUMENT[:3])
    db.execute(
        f"""CREATE TABLE descriptions AS SELECT *, row_number() OVER ()::INTEGER AS variant, {names_one} AS named
        FROM (SELECT {", ".join(c if c in columns else f"NULL::VARCHAR AS {c}" for c in _DOCUMENT)}
              FROM (SELECT DISTINCT {", ".join(columns)} FROM raw))"""
    )
    [(has_people, has_accounts)] = db.sql(
        "SELECT count(user) + count(session) > 0, count(user) > 0 FROM raw"
    ).fetchall()
    # Someone who signs in during a session is one person, not two.
    db.execute(
        f"""CREATE TABLE rows AS
        WITH owners AS (
            SELECT session, min(user) AS owner FROM raw
            WHERE {has_accounts} AND session IN (SELECT session FROM raw WHERE user IS NULL) GROUP BY session
        )
        SELECT q, variant, tracked AND {has_people} AS tracked, coalesce(user, owner, session) AS person,
            session, time, CASE WHEN named THEN clicks ELSE 0 END AS clicks, searches, rows,
            coalesce(raw.reason,
                     CASE WHEN time::DATE NOT BETWEEN '{window[0]}' AND '{window[1]}' THEN 'outside_window'::reason
                          WHEN q IS NULL THEN 'no_query'::reason END,
                     spellings.reason) AS reason
        FROM raw JOIN descriptions d ON {" AND ".join(f"raw.{c} IS NOT DISTINCT FROM d.{c}" for c in columns)}
        LEFT JOIN spellings USING (query) LEFT JOIN owners USING (session);
        DROP TABLE raw"""
    )


def drop_rare_queries(db: Database, privacy: PrivacySettings) -> None:
    """Rows that name nobody are no proof of another person. A file without users has been through this rule
    or cannot be, so its queries stay."""
    if privacy.min_users > 1:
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
        CREATE TABLE document_of AS SELECT unnest(variants) AS variant, d FROM numbered;
        CREATE TABLE visits AS SELECT q, person, list(DISTINCT d) AS documents
            FROM rows JOIN document_of USING (variant) WHERE tracked AND reason IS NULL AND clicks > 0 GROUP BY ALL;
        CREATE VIEW bots AS FROM visits WHERE len(documents) > {BOT_DOCUMENTS} AND person NOT NULL;
        UPDATE rows SET reason = 'bot' FROM bots
            WHERE rows.q = bots.q AND rows.person = bots.person AND reason IS NULL;
        DELETE FROM visits WHERE len(documents) > {BOT_DOCUMENTS} AND person NOT NULL;
        CREATE VIEW plain_clicks AS SELECT q, d, clicks
            FROM rows JOIN document_of USING (variant) WHERE NOT tracked AND reason IS NULL AND clicks > 0;
        CREATE TABLE pairs AS SELECT q, d, sum(clicks)::BIGINT AS clicks
            FROM (FROM plain_clicks UNION ALL SELECT q, unnest(documents), 1 FROM visits) GROUP BY ALL;
        CREATE TABLE queries AS SELECT q, sum(clicks)::BIGINT AS clicks
            FROM (SELECT q, clicks FROM plain_clicks UNION ALL SELECT q, 1 FROM visits) GROUP BY ALL"""
    )


def count_unclicked(db: Database) -> pd.DataFrame:
    return fetch(
        db,
        """SELECT text, searches FROM (
            SELECT q, (count(DISTINCT person) + coalesce(sum(searches) FILTER (NOT tracked), 0))::BIGINT AS searches
            FROM rows WHERE reason IS NULL AND clicks = 0
                AND q NOT IN (SELECT q FROM rows WHERE reason IS NULL AND clicks > 0) GROUP BY q
        ) JOIN spellings USING (q) GROUP BY ALL ORDER BY text""",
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
