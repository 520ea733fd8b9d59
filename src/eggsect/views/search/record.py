"""A search's state and its list of trials, as a table and for programs."""

from collections.abc import Callable
from typing import Any

from eggsect.search.record.events import Begin, End
from eggsect.search.record.ledger import Cancelled
from eggsect.search.report import Report
from eggsect.views.search.words import short
from eggsect.views.text import duration, printable

LogFile = Callable[[int], str | None]


def state_json(report: Report) -> dict[str, Any]:
    standing = report.standing
    return {
        "status": standing.status,
        "last_pass": report.value(standing.last_pass),
        "first_fail": report.value(standing.first_fail),
        "trials": report.trials,
        "failures": report.failures,
        "rounds": report.rounds,
        "skipped": [*map(report.at, standing.skipped)],
        "conflict": [*map(report.at, standing.conflict)],
        "confidence": report.confidence,
        "recommended": report.value(report.recommended),
        "reason": standing.reason,
        "warnings": report.warnings,
    }


def history_json(
    report: Report, unfinished: list[Cancelled], log_file: LogFile
) -> dict[str, list[dict[str, Any]]]:
    def entry(trial: Begin | End, detail: str) -> dict[str, Any]:
        end = trial if isinstance(trial, End) else None
        return {
            "trial": trial.trial,
            "round": trial.round,
            "value": trial.value,
            "outcome": end and end.outcome.value,
            "detail": detail,
            "seconds": end and end.seconds,
            "measured": end and end.measured,
            "log": log_file(trial.trial),
        }

    return {
        "history": [entry(end, end.detail) for _, end in sorted(report.history, key=_by_number)],
        "unfinished": [entry(*cancelled) for cancelled in unfinished],
    }


def _by_number(tried: tuple[int, End]) -> int:
    return tried[1].trial


def table(report: Report, unfinished: list[Cancelled], log_file: LogFile) -> list[str]:
    """Every trial, with a result or not. A column with nothing in it is left out."""
    entries = [it for part in history_json(report, unfinished, log_file).values() for it in part]
    if not entries:
        return ["No trial has begun."]
    rows = [
        {
            "Trial": str(entry["trial"]),
            "Round": str(entry["round"]) if report.options.jobs > 1 else "",
            "Value": printable(short(report, entry["value"])),
            "Outcome": entry["outcome"] or "none",
            "Why": printable(entry["detail"]),
            "Time": "" if entry["seconds"] is None else duration(entry["seconds"]),
            "Log": entry["log"] or "",
        }
        for entry in sorted(entries, key=lambda entry: entry["trial"])
    ]
    widths = {name: max(len(row[name]) for row in rows) for name in rows[0]}
    shown = {name: min(max(width, len(name)), 44) for name, width in widths.items() if width}
    return [
        "  ".join(row[name].ljust(width) for name, width in shown.items()).rstrip()
        for row in [{name: name for name in shown}, *rows]
    ]
