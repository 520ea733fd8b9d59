"""A search in words: its promise, where it stands, and its result."""

from collections.abc import Iterable

from eggsect.numerals import brief, counted
from eggsect.search.policies.base import Outlook
from eggsect.search.record.events import End
from eggsect.search.record.observations import Outcome
from eggsect.search.record.timings import Timings
from eggsect.search.report import Report
from eggsect.views.text import duration

_MOST_LISTED = 50
_HEADLINES = {
    "searching": "Searching",
    "found": "Found the boundary",
    "all_pass": "No boundary: even the last value passed",
    "all_fail": "No boundary: even the first value failed",
    "gradual": "No sharp boundary: failures grow likelier over a stretch",
    "dead": "Inconclusive: values that passed now fail every time, so the rig may have died",
    "random": "Inconclusive: the test fails at random, whatever the value",
    "no safe value": "Inconclusive: failures grow likelier from the very first value",
    "skips": "Inconclusive: skipped values hide the boundary",
    "no_eggs": "Inconclusive: no egg is left",
    "trial_limit": "Inconclusive: reached the trial limit",
}
_COMMIT_HEADLINES = _HEADLINES | {
    "found": "Found the first bad commit",
    "all_pass": "No boundary: even BAD passed",
    "all_fail": "No boundary: nothing passed",
}
_FIX_HEADLINES = _HEADLINES | {
    "found": "Found the commit that fixed it, which is the last pass",
    "all_pass": "No fix: even OLD passed",
    "all_fail": "No fix: even NEW failed",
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
    """What the rest of the search can take. Only the eggs bound the failures come what may."""
    options, bound, eggs = report.options, outlook.bound, report.eggs_left
    parts, caveat = [], ""
    if options.confidence:
        parts.append(f"as many trials as {percent(options.confidence)} confidence takes")
        if options.eggs in (1, 2):
            caveat = ". One egg is kept for the last check, so it goes one value at a time"
    elif bound and not (options.learn_costs and options.jobs == 1):
        about = "at most" if bound.exact else "about"
        if options.jobs > 1 and not options.has_advice:
            parts.append(f"{about} {counted(bound.rounds, 'round')}")
        parts.append(f"{about} {counted(bound.trials, 'trial')}")
        caveat = "; skips can add trials"
    elif outlook.trials_left:
        parts.append(f"at most {counted(outlook.trials_left, 'trial')}")
    else:
        parts.append("as many trials as the measured costs call for")
    if eggs:
        parts.append(f"at most {counted(eggs, 'failure')}")
    if bound and bound.exact and bound.failures != eggs:
        caveat = f". Without skips, {brief(bound.failures)} can fail; skips can add to both"
    return f"Searching {_span(report, outlook, examples=True)}: {', '.join(parts)}{caveat}."


def _span(report: Report, outlook: Outlook, *, examples: bool = False) -> str:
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


def remaining(report: Report, outlook: Outlook, timings: Timings) -> str:
    """The values, eggs and time left."""
    eggs, ended = counted(report.eggs_left, "egg"), report.standing.status != "searching"
    if ended and report.standing.reason not in ("trial_limit", "no_eggs"):
        return f"nothing, {eggs}"
    parts = [_span(report, outlook), eggs]
    if report.confidence is not None:
        parts.append(f"{percent(report.confidence)} sure")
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
    return f"{name + ':':<11} {text}"


def headline(report: Report) -> str:
    standing = report.standing
    tally = f"{counted(report.trials, 'trial')}, {counted(report.failures, 'failure')}"
    if report.options.jobs > 1:
        tally += f", {counted(report.rounds, 'round')}"
    if standing.conflict:
        failed, passed = (short(report, report.at(index)) for index in standing.conflict)
        return f"Inconclusive: {failed} failed but {passed} passed ({tally})."
    headlines = _COMMIT_HEADLINES if report.are_commits else _HEADLINES
    if report.finds_fix:
        headlines = _FIX_HEADLINES
    if report.paths and standing.status == ("all_fail" if report.finds_fix else "all_pass"):
        return f"No boundary among the commits that touch those paths ({tally})."
    cause = standing.belief and standing.belief.cause
    return f"{headlines[cause or standing.reason or standing.status]} ({tally})."


def percent(chance: float) -> str:
    """Rounded down, since a chance must never read as more than it is.

    >>> [percent(chance) for chance in (0.95, 0.9678, 0.99995, 1.0, 0.0004)]
    ['95%', '96.7%', '99.99%', '99.99%', '0%']
    """
    parts = 10_000 if chance > 0.999 else 1000
    return f"{min(int(chance * parts + 1e-6), parts - 1) * 100 / parts:g}%"


def _belief(report: Report) -> dict[str, str]:
    standing, belief = report.standing, report.standing.belief
    if belief is None or not belief.confidence:
        return {}
    fields = {"Confidence": percent(belief.confidence)}
    chances = dict(belief.likeliest)
    if standing.status == "found":
        chances.pop(standing.first_fail or 0, None)
    elif chances and not standing.skipped:
        best = short(report, report.at(belief.likeliest[0][0]))
        fields["Confidence"] += f" for the likeliest boundary, just before {best}"
        del chances[belief.likeliest[0][0]]
    tallies = []
    for name, index, outcome, verb in [
        ("last pass", standing.last_pass, Outcome.PASS, "passed"),
        ("first fail", standing.first_fail, Outcome.FAIL, "failed"),
    ]:
        runs = [end.outcome for tried, end in report.history if tried == index]
        if total := len(runs) - runs.count(Outcome.SKIP):
            tallies.append(f"the {name} {verb} {runs.count(outcome)} of {total}")
    if tallies:
        fields["Runs"] = ", ".join(tallies)
    if belief.rates:
        fields["Rates"] = "good values fail about {:.0%} of runs, bad ones {:.0%}".format(
            *belief.rates
        )
    for index, chance in chances.items():
        if chance > max(0.01, belief.confidence / 40):
            fields["Runner-up"] = f"{short(report, report.at(index))}, with {percent(chance)}"
    return fields


def summary(report: Report, about: dict[str, str]) -> list[str]:
    """The result, or what is known so far. `about` holds more facts about the culprit."""
    standing = report.standing
    bounds = {"Last pass": standing.last_pass, "First fail": standing.first_fail}
    fields = {name: str(report.at(index)) for name, index in bounds.items() if index is not None}
    if end := report.last_result(standing.first_fail, Outcome.FAIL):
        fields["Failed by"] = how_it_ended(end).removeprefix("by ")
    if report.options.limit and (end := report.last_result(standing.last_pass, Outcome.PASS)):
        fields["Passed by"] = how_it_ended(end).removeprefix("by ")
    if report.options.margin is not None and standing.last_pass is not None:
        back = f"{percent(float(report.options.margin))} back from the last pass"
        fields["Recommended"] = f"none; no value is {back}"
        if report.recommended is not None:
            fields["Recommended"] = f"{report.at(report.recommended)} ({back})"
    fields |= about | _belief(report)
    if report.paths:
        fields["Only tried"] = f"commits that touch {', '.join(report.paths)}"
    if standing.skipped:
        more = len(standing.skipped) - _MOST_LISTED
        rest = f" and {brief(more)} more, which --json lists" if more > 0 else ""
        fields["Skipped"] = listed(report, map(report.at, standing.skipped[:_MOST_LISTED])) + rest
    return [
        headline(report),
        *(field(name, text) for name, text in fields.items()),
        *(field("Warning", warning) for warning in report.warnings),
    ]
