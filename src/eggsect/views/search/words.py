"""The pieces of text that every kind of search shares."""

from collections.abc import Iterable

from eggsect.numerals import counted
from eggsect.search.record.events import End
from eggsect.search.record.observations import Outcome
from eggsect.search.record.timings import Timings
from eggsect.search.report import Report
from eggsect.views.search.observations import how_it_ended, outcome_name
from eggsect.views.text import duration


def short(report: Report, value: object) -> str:
    return str(value)[:12] if report.are_commits else str(value)


def listed(report: Report, values: Iterable[object]) -> str:
    return ", ".join(short(report, value) for value in values)


def trial_line(report: Report, end: End) -> str:
    how = how_it_ended(end.seen, report.options)
    return f"#{end.trial} {outcome_name(end.seen)} at {short(report, end.value)} ({how})"


def span(report: Report, *, examples: bool = False) -> str:
    outlook = report.finding.left
    first, last = outlook.first, outlook.last
    if first is None:
        return counted(outlook.untried, "commit") if outlook.untried else "the oldest commit"
    if first == last:
        return str(report.at(first))
    shown = ""
    if examples and (last is None or last - first > 1):
        shown = listed(report, map(report.at, range(first, first + 3)))
        shown += "" if last == first + 2 else ", ..."
    if last is None:
        return f"{report.at(first)} and up" + (shown and f" ({shown})")
    count = counted(outlook.untried, "value") + (shown and f": {shown}")
    return f"{report.at(first)} to {report.at(last)} ({count})"


def remaining(report: Report, timings: Timings) -> str:
    """The values, eggs and time left."""
    outlook = report.finding.left
    eggs, ended = counted(report.eggs_left, "egg"), report.finding.status != "searching"
    if ended and report.finding.reason not in ("trial_limit", "no_eggs"):
        return f"nothing, {eggs}"
    parts = [span(report), eggs]
    if report.finding.confidence is not None:
        parts.append(f"{percent(report.finding.confidence)} sure")
    if outlook.trials == 0:
        parts.append("but no trials")
    means = [mean for outcome in Outcome if (mean := timings.mean(outcome))]
    if means and not ended and (bound := outlook.bound) and bound.rounds < 10**12:
        passes = timings.mean(Outcome.PASS) or means[0]
        fails = timings.mean(Outcome.FAIL) or passes
        seconds = bound.rounds * passes + min(bound.failures, bound.rounds) * max(0, fails - passes)
        parts.append(f"up to about {duration(seconds)}")
    return ", ".join(parts)


def tally(report: Report) -> str:
    counts = [counted(report.finding.trials, "trial"), counted(report.failures, "failure")]
    return ", ".join(counts + [counted(report.rounds, "round")] * (report.options.jobs > 1))


def field(name: str, text: str) -> str:
    return f"{name + ':':<11} {text}"


def percent(chance: float) -> str:
    """Rounded down, since a chance must never read as more than it is.

    >>> [percent(chance) for chance in (0.95, 0.9678, 0.99995, 1.0, 0.0004)]
    ['95%', '96.7%', '99.99%', '99.99%', '0%']
    """
    parts = 10_000 if chance > 0.999 else 1000
    return f"{min(int(chance * parts + 1e-6), parts - 1) * 100 / parts:g}%"
