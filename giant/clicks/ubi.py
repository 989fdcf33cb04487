"""OpenSearch User Behavior Insights (schema 1.3): events joined to their queries, across all files."""

from giant.clicks.database import Database

_FIELDS = {
    "query_id": ["query_id"],
    "query": ["user_query"],
    "action": ["action_name"],
    "message_type": ["message_type"],
    "message": ["message"],
    "time": ["timestamp"],
    "account": ["user_id", "event_attributes.user_id"],
    "client": ["client_id"],
    "session": ["session_id", "event_attributes.session_id"],
    "doc_id": ["event_attributes.object.object_id"],
    # The schema has no title; OpenSearch's own client puts it in the description.
    "title": [f"event_attributes.object.{key}" for key in ("title", "object_detail.title", "description")],
}
TABLE = f"CREATE TABLE ubi ({', '.join(f'{field} VARCHAR' for field in _FIELDS)})"
_BULK_ACTIONS = "[['index'], ['create']]"

# A person must have one name in both kinds of record, or one would pass for two.
_JOINED = """
WITH searches AS (
    SELECT query_id,
        -- Clients reuse an id while a query is typed, so the last text is the one that got the click.
        coalesce(max((as_time(time), query)) FILTER (action IS NULL AND query NOT NULL),
                 max((as_time(time), coalesce(query, message))) FILTER (upper(message_type) = 'QUERY')
        )[2] AS query,
        min(account) AS account, min(client) AS client, min(session) AS session, bool_or(is_click) AS clicked
    FROM ubi_records WHERE query_id NOT NULL GROUP BY query_id
), joined AS (
    SELECT r.* REPLACE (coalesce(r.query, s.query) AS query, coalesce(r.session, s.session) AS session,
                        coalesce(r.client, s.client) AS client, coalesce(r.account, s.account) AS account),
        CASE WHEN NOT is_click AND (action NOT NULL OR s.clicked) THEN 'not_a_click' END AS reason
    FROM ubi_records r LEFT JOIN searches s USING (query_id)
), owners AS (
    SELECT client, min(account) AS owner FROM joined GROUP BY client
)
SELECT query, doc_id, title, time, is_click::INTEGER::VARCHAR AS clicks, session, reason,
    coalesce(account, owner, client) AS user
FROM joined LEFT JOIN owners USING (client)
"""


def add_records(db: Database, lines: str) -> int:
    """Keep the fields that matter of a relation of JSON objects. Returns how many records it had."""
    paths = [f"$.{path}" for spellings in _FIELDS.values() for path in spellings]
    fields = ", ".join(
        "coalesce({}) AS {}".format(
            ", ".join(f"nullif(cells[{paths.index(f'$.{path}') + 1}], '')" for path in spellings), field
        )
        for field, spellings in _FIELDS.items()
    )
    added = db.execute(
        f"""INSERT INTO ubi SELECT {fields} FROM (
            SELECT json_extract_string(json, {paths}) AS cells FROM {lines}
            WHERE NOT list_contains({_BULK_ACTIONS}, json_keys(json)))"""
    )
    return added.fetchall()[0][0]


def joined_rows(db: Database) -> str:
    """A relation with a log's usual columns: a row for each record, of which some are clicks."""
    db.execute(
        """CREATE VIEW ubi_records AS SELECT *,
            action NOT NULL AND (counts_as_click(action) OR counts_as_click(message_type)) AS is_click
        FROM ubi"""
    )
    return f"({_JOINED})"
