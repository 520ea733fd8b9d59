"""A search in words: its promise, where it stands, and its result."""

from collections.abc import Iterable

from eggsect.numerals import brief, counted
from eggsect.search.events import End
from eggsect.search.outcomes import Outcome
from eggsect.search.policies.base import Outlook
from eggsect.search.report import Report
from eggsect.search.timings import Timings
from eggsect.views.text import duration

_MOST_LISTED = 50
_HEADLINES = {
    "searching": "Searching",
    "found": "Found the boundary",
    "all_pass": "No boundary: even the last value passed",
    "all_fail": "No boundary: even the first value failed",
    "skips": "Inconclusive: skipped values hide the boundary",
    "no_eggs": "Inconclusive: no egg is left",
    "trial_limit": "Inconclusive: reached the trial limit",
}
_COMMIT_HEADLINES = _HEADLINES | {
    "found": "Found the first bad commit",
    "all_pass": "No boundary: even BAD passed",
    "all_fail": "No boundary: nothing passed",
}


def short(report: Report, value: object) -> str:
    return str(value)[:12] if report.are_commits else str(value)


def listed(report: Report, values: Iterable[object]) -> str:
    return ", ".join(short(report, value) for value in values)


def how_it_ended(end: End) -> str:
    return end.detail if end.seconds is None else f"{end.detail}, {duration(end.seconds)}"


def trial_line(report: Report, end: End) -> str:
    return f"#{end.trial} {end.outcome.value} at {short(report, end.value)} ({how_it_ended(end)})"


def promise(report: Report, outlook: Outlook) -> str:
    """What the rest of the search can take. "At most" holds unless a value is skipped."""
    options, bound, eggs = report.options, outlook.bound, report.eggs_left
    parts = []
    if bound and not (options.learn_costs and options.jobs == 1):
        about = "at most" if bound.exact else "about"
        if options.jobs > 1:
            parts.append(f"{about} {counted(bound.rounds, 'round')}")
        parts.append(f"{about} {counted(bound.trials, 'trial')}")
    elif outlook.trials_left:
        parts.append(f"at most {counted(outlook.trials_left, 'trial')}")
    else:
        parts.append("as many trials as the measured costs call for")
    if failures := bound.failures if bound and bound.exact else eggs:
        parts.append(f"at most {counted(failures, 'failure')}")
    return f"Searching {_span(report, outlook)}: {', '.join(parts)}."


def _span(report: Report, outlook: Outlook) -> str:
    if outlook.first is None:
        return counted(outlook.untried, "commit") if outlook.untried else "GOOD itself"
    if outlook.last is None:
        return f"{report.at(outlook.first)} and up"
    if outlook.first == outlook.last:
        return str(report.at(outlook.first))
    ends = f"{report.at(outlook.first)} to {report.at(outlook.last)}"
    return f"{ends} ({counted(outlook.untried, 'value')})"


def remaining(report: Report, outlook: Outlook, timings: Timings) -> str:
    """The values, eggs and time left."""
    eggs, ended = counted(report.eggs_left, "egg"), report.standing.status != "searching"
    if ended and report.standing.reason not in ("trial_limit", "no_eggs"):
        return f"nothing, {eggs}"
    parts = [_span(report, outlook), eggs]
    if outlook.trials_left == 0:
        parts.append("but no trials")
    means = [mean for outcome in Outcome if (mean := timings.mean(outcome))]
    if means and not ended and (bound := outlook.bound) and bound.rounds < 10**12:
        passes = timings.mean(Outcome.PASS) or means[0]
        fails = timings.mean(Outcome.FAIL) or passes
        seconds = bound.rounds * passes + min(bound.failures, bound.rounds) * max(0, fails - passes)
        parts.append(f"up to about {duration(seconds)}")
    return ", ".join(parts)


def field(name: str, text: str) -> str:
    return f"{name + ':':<12}{text}"


def headline(report: Report) -> str:
    standing = report.standing
    tally = f"{counted(report.trials, 'trial')}, {counted(report.failures, 'failure')}"
    if report.options.jobs > 1:
        tally += f", {counted(report.rounds, 'round')}"
    if standing.conflict:
        failed, passed = (short(report, report.at(index)) for index in standing.conflict)
        return f"Inconclusive: {failed} failed but {passed} passed ({tally})."
    headlines = _COMMIT_HEADLINES if report.are_commits else _HEADLINES
    return f"{headlines[standing.reason or standing.status]} ({tally})."


def summary(report: Report, about: dict[str, str]) -> list[str]:
    """The result, or what is known so far. `about` holds more facts about the culprit."""
    standing = report.standing
    bounds = {"Last pass": standing.last_pass, "First fail": standing.first_fail}
    fields = {name: str(report.at(index)) for name, index in bounds.items() if index is not None}
    fields |= about
    if standing.skipped:
        more = len(standing.skipped) - _MOST_LISTED
        rest = f" and {brief(more)} more, which --json lists" if more > 0 else ""
        fields["Skipped"] = listed(report, map(report.at, standing.skipped[:_MOST_LISTED])) + rest
    return [
        headline(report),
        *(field(name, text) for name, text in fields.items()),
        *(field("Warning", warning) for warning in report.warnings),
    ]
