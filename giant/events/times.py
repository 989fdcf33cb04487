"""Publication times as feeds, crawlers and spreadsheets spell them."""

import re
import unicodedata
import warnings
from datetime import datetime, timedelta, timezone
from typing import Any
from zoneinfo import ZoneInfo

import pandas as pd
from dateutil import parser

from giant.errors import InputError
from giant.events.settings import EventSettings
from giant.text.normalize import is_chinese

EARLIEST = datetime(1900, 1, 2, tzinfo=timezone.utc)
CLOCK_ERROR = timedelta(days=2)

_HOURS = {
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "BST": 1,
    "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "IST": 5.5, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9,
    "AEST": 10, "AEDT": 11,
}  # fmt: skip
_REGIONS = {"ET": "America/New_York", "CT": "America/Chicago", "PT": "America/Los_Angeles"}
_REWRITES = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"\(?(?:星期|周)[一二三四五六日天]\)?|^(?:发布|更新)?(?:时间|日期|于):?", " "),
        (r"(\d{4})\s*年\s*(\d+)\s*月\s*(\d+)\s*[日号]?", r"\1-\2-\3 "),
        (r"(\d+)[时点](\d+)分?(?:(\d+)秒)?", lambda at: f"{at[1]}:{at[2]}:{at[3] or 0}"),
        (r"(\d+)[时点]", r"\1:00"),
        (r"(?:下午|晚上|傍晚|晚间)\s*((?:0?\d|1[0-2]):[\d:]+)", r"\1 PM"),
        (r"(?:凌晨|上午)\s*(12:[\d:]+)", r"\1 AM"),
        (r"凌晨|早上|上午|中午|下午|晚上|傍晚|晚间", " "),
        (r"(?<=\d{4}) \(.*\)$", ""),  # JavaScript names the zone after its offset
        (r"(.*?)\(?北京时间\)?(.*)", r"\1 \2 +08:00"),
        (r"(?:GMT|UTC)\s*(?=[+-]\d)", ""),  # dateutil would read GMT+8 as POSIX does, eight hours west
    )
]
_UNIX = re.compile(r"(\d{9,10})(?:\d{3}){0,3}(?:\.\d+)?")
_SPREADSHEET_DAYS = re.compile(r"[2-6]\d{4}(?:\.\d+)?")
_YEAR_LAST = r"(?:^|\s)(\d\d?)[/.-](\d\d?)[/.-](?:\d{4}|\d\d)\b"


def _day_first(cells: pd.Series, settings: EventSettings, source: object) -> bool:
    if settings.day_first is not None:
        return settings.day_first
    parts = cells.str.extract(_YEAR_LAST).dropna().astype(int)
    days_first, months_first = (parts[0] > 12).any(), (parts[1] > 12).any()
    unclear = parts.index[(parts[0] != parts[1]) & (parts.max(axis=1) <= 12)]
    if days_first == months_first and len(unclear):
        raise InputError(
            f"{source}, line {unclear[0]}: the date may start with its day or its month. "
            "Write dates as 2024-02-01, or set day_first under [events] in the config."
        )
    return bool(days_first)


def _parse(text: str, day_first: bool, zones: dict[str, Any]) -> datetime | None:
    if unix := _UNIX.fullmatch(text) if len(text) not in (14, 12) or text[0] != "2" else None:
        return datetime.fromtimestamp(int(unix[1]), timezone.utc)
    if _SPREADSHEET_DAYS.fullmatch(text):
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(text) * 86400))
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        text = unicodedata.normalize("NFKC", text)
    for pattern, plain in _REWRITES:
        text = pattern.sub(plain, text)  # type: ignore[call-overload]
    day_first = day_first and re.search(_YEAR_LAST, text) is not None
    # dateutil fills in what is missing; two defaults show whether it had to.
    one, other = (
        parser.parse(text, default=default, dayfirst=day_first, tzinfos=zones)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
    )
    return one if one == other else None


def read_times(articles: pd.DataFrame, settings: EventSettings, source: object) -> pd.Series:
    """Times in UTC, to the second; NaT where a cell holds no whole date, a placeholder or a future one."""
    cells, sample = articles.time, articles.title[:100] + articles.text[:100]
    chinese = 2 * sum(map(is_chinese, sample)) > len(sample)  # CST is China's zone, or Chicago's
    day_first, local = _day_first(cells, settings, source), ZoneInfo(settings.timezone)
    zones: dict[str, Any] = {name: ZoneInfo(region) for name, region in _REGIONS.items()}
    zones |= {name: int(hours * 3600) for name, hours in (_HOURS | ({"CST": 8} if chinese else {})).items()}
    latest = datetime.now(timezone.utc) + CLOCK_ERROR

    def seconds(text: str) -> float | None:
        try:
            time = _parse(text, day_first, zones) if 0 < len(text) < 100 else None
            time = time and time.replace(tzinfo=time.tzinfo or local)
            sound = time and EARLIEST < time < latest and abs(time.timestamp()) > 86400
        except (ValueError, ArithmeticError):
            return None
        return time.timestamp() // 1 if time and sound else None

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", parser.UnknownTimezoneWarning)
        found = {text: seconds(text) for text in cells.unique()}
    return pd.to_datetime(cells.map(found).astype(float), unit="s", utc=True).dt.as_unit("s")
