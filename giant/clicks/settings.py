"""The [log] and [privacy] sections of the config."""

from datetime import date
from typing import Literal, get_args

from pydantic import Field, model_validator

from giant.settings import Settings

Column = Literal[
    "query", "title", "doc_id", "url", "clicks", "impressions", "category", "user", "session", "time",
    "action",
]  # fmt: skip
COLUMNS: tuple[str, ...] = get_args(Column)


class LogSettings(Settings):
    columns: dict[Column, str] = Field(
        default={},
        description='Your names for columns that are not recognised, as {query = "kw"}. "" ignores a column.',
    )
    encoding: str | None = Field(default=None, description="The files' encoding, if it is guessed wrong.")
    since: date | None = Field(default=None, description="The first day to read, in UTC.")
    until: date | None = Field(default=None, description="The last day to read, in UTC.")
    last_days: int | None = Field(
        default=None, ge=1, le=36500, description="Read this many days, ending at `until` or the newest row."
    )
    click_actions: tuple[str, ...] = Field(
        default=(
            "click", "click_through", "item_click", "product_click", "result_click", "select_item",
            "add_to_cart", "purchase", "conversion", "watch", "点击", "加购", "购买",
        ),
        description="In a log of events, the actions that count as a click.",
    )  # fmt: skip
    max_bad_share: float = Field(
        default=0.05, ge=0, le=1, description="The build stops when a larger share of rows cannot be read."
    )
    memory_gb: float = Field(
        default=2,
        ge=0.25,
        description="Memory for aggregating rows. Past it, they spill to a temporary folder, "
        "as does evidence past a twentieth of it.",
    )

    @model_validator(mode="after")
    def _check_window(self) -> "LogSettings":
        if self.since and self.until and self.since > self.until:
            raise ValueError("the time window is empty: since is later than until")
        return self

    @property
    def has_window(self) -> bool:
        return bool(self.since or self.until or self.last_days)


class PrivacySettings(Settings):
    min_users: int = Field(
        default=3, ge=1, description="Where the log has users or sessions, how many a query needs."
    )
    block: tuple[str, ...] = Field(
        default=(), description="Words to keep out: queries with one are dropped, and titles lose it."
    )
