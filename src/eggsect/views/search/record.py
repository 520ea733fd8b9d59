"""A search's state and its list of trials, as a table and for programs."""

from collections.abc import Callable
from typing import Any

from eggsect.record import Begin, Cancelled, End, Observation, Outcome
from eggsect.record.findings import translated
from eggsect.search.report import Report
from eggsect.views.text import aligned, duration, printable

from .doubts import Command, warnings
from .observations import why
from .words import short

LogFile = Callable[[int], str | None]


def state_json(report: Report, command: Command | None) -> dict[str, Any]:
    answer = translated(report.finding.answer, report.at)
    changes = [
        {"before": it.before, "after": it.after, **it.size._asdict()} for it in answer["changes"]
    ]
    return answer | {
        "changes": changes,
        "crossing": answer["crossing"] and answer["crossing"]._asdict(),
        **report.counts,
        "recommended": report.value(report.recommended),
        "measured": _measured(report),
        "warnings": warnings(report, command),
    }


def _measured(report: Report) -> dict[str, list[float | None]] | None:
    finding, options = report.finding, report.options
    if not options.measure:
        return None
    for change in finding.changes:
        if change.after == finding.first_fail:
            return {"last_pass": [change.typical[0]], "first_fail": [change.typical[1]]}
    return {
        "last_pass": report.numbers(finding.last_pass, Outcome.PASS),
        "first_fail": report.numbers(finding.first_fail, Outcome.FAIL),
    }


def history_json(
    report: Report, unfinished: list[Cancelled], log_file: LogFile
) -> dict[str, list[dict[str, Any]]]:
    def entry(trial: Begin | End, seen: Observation) -> dict[str, Any]:
        return {
            "trial": trial.trial,
            "round": trial.round,
            "value": trial.value,
            "outcome": seen.outcome and seen.outcome.value,
            "detail": why(seen, report.options),
            "seconds": seen.seconds,
            "measured": seen.measured(report.options.limits),
            "log": log_file(trial.trial),
        }

    ends = sorted(tried.end for tried in report.history)
    return {
        "history": [entry(end, end.seen) for end in ends],
        "unfinished": [entry(*cancelled) for cancelled in unfinished],
    }


def table(
    report: Report, unfinished: list[Cancelled], log_file: LogFile, about: dict[str, dict[str, str]]
) -> list[str]:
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
            "Subject": about.get(entry["value"], {}).get("Subject", ""),
        }
        for entry in sorted(entries, key=lambda entry: entry["trial"])
    ]
    return aligned(rows)
