"""Whether a log is fit to build on, and what its owner should know. No row is ever quoted."""

from typing import Any

from giant.clicks.loading import FAULTS, Loaded
from giant.clicks.settings import LogSettings, PrivacySettings
from giant.locations import Location


def find_problem(
    report: dict[str, Any],
    files: list[Loaded],
    titles: Location | None,
    settings: LogSettings,
    privacy: PrivacySettings,
) -> str | None:
    """Why a build must stop, if it must."""
    dropped = report["rows_dropped"]
    bad = sum(dropped.get(fault, 0) for fault in FAULTS)
    if bad > settings.max_bad_share * report["rows_read"]:
        return (
            f"{bad:,} of {report['rows_read']:,} rows cannot be read, more than the "
            f"{settings.max_bad_share * 100:g}% that max_bad_share allows. "
            + _commonest_fault(max(files, key=_bad_rows))
        )
    if report["rows_kept"] or not files:
        return None
    name = files[0].file + (f" and {len(files) - 1} more" if len(files) > 1 else "")
    counts = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items()) or "it has none"
    return f"{name}: no row is left to build on ({counts}). {_remedy(report, titles, privacy)}"


def find_warnings(report: dict[str, Any], files: list[Loaded], settings: LogSettings) -> list[str]:
    if report["problem"]:
        return []
    warnings = [
        f"{_bad_rows(file):,} of {file.rows:,} rows of one file cannot be read. {_commonest_fault(file)}"
        for file in files
        if _bad_rows(file) > settings.max_bad_share * file.rows
    ]
    untitled = report["rows_dropped"].get("no_title", 0)
    if untitled > report["rows_kept"] / 10:
        warnings.append(
            f"{untitled:,} clicked rows have no title. Give their documents' titles with --titles."
        )
    if report["rows_without_user"] > report["rows_with_user"]:
        warnings.append(
            "Most rows name no user or session. They do not count towards min_users, and together they click "
            "as one person. Add a session column to the log."
        )
    return warnings


def _bad_rows(file: Loaded) -> int:
    return sum(count for count, _ in file.faults.values())


def _commonest_fault(file: Loaded) -> str:
    fault = max(file.faults, key=lambda fault: file.faults[fault][0])
    return f"{file.file}, {file.faults[fault][1]}, {FAULTS[fault]}."


def _remedy(report: dict[str, Any], titles: Location | None, privacy: PrivacySettings) -> str:
    """For the last rule that dropped rows, since those rows passed all the others."""
    dropped = report["rows_dropped"]
    if "no_title" in dropped and titles:
        return f"None of its ids or URLs is in {titles}. Check that both files write them the same way."
    if "no_title" in dropped:
        return (
            "It names documents only by id or URL. Give --titles FILE: a catalogue or crawl with the columns "
            "url or doc_id, and title."
        )
    if "too_few_users" in dropped:
        return (
            f"No clicked query has {privacy.min_users} distinct users or sessions. Give more days of log, "
            "or lower min_users in the config's [privacy]."
        )
    if "outside_window" in dropped:
        return "No click lies between {} and {}. Widen the time window.".format(*report["window"])
    if "action" in report["columns"] or any(file["format"] == "ubi" for file in report["files"]):
        return (
            "No event is a click with a query. Give the files of both queries and events, and check "
            "click_actions in the config's [log]."
        )
    return "Check with `giant check` that the right columns are read."
