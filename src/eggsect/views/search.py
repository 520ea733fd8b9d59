"""A search in words: its promise, where it stands, and its result."""

from collections.abc import Iterable

from eggsect.numerals import brief, counted
from eggsect.search.engine import Engine
from eggsect.search.outcomes import Outcome
from eggsect.search.spaces.graph import GOOD, CommitGraph

_MOST_LISTED = 50
_HEADLINES = {
    "searching": "Searching",
    "found": "Found the boundary",
    "all_pass": "No boundary: even the last value passed",
    "all_fail": "No boundary: even the first value failed",
}
_COMMIT_HEADLINES = _HEADLINES | {
    "found": "Found the first bad commit",
    "all_pass": "No boundary: even BAD passed",
    "all_fail": "No boundary: nothing passed",
}
_GOOD_FAILS = "GOOD fails too, so no commit in the range is to blame; check the test, or go back."
_UNVERIFIED = "GOOD is unverified; check that it passes before you blame a commit."


def duration(seconds: float) -> str:
    """
    >>> [duration(s) for s in (0.0421, 9.5, 600, 5400, 200_000)]
    ['42ms', '9.5s', '10m00s', '1h30m', '2d07h']
    """
    if seconds < 1:
        return f"{seconds * 1000:.0f}ms"
    if seconds < 60:
        return f"{seconds:.1f}s"
    minutes, whole_seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    if days:
        return f"{days}d{hours:02}h"
    return f"{hours}h{minutes:02}m" if hours else f"{minutes}m{whole_seconds:02}s"


def short(engine: Engine[str], value: str) -> str:
    return value[:12] if engine.values.parents else value


def listed(engine: Engine[str], values: Iterable[str]) -> str:
    return ", ".join(short(engine, value) for value in values)


def promise(engine: Engine[str]) -> str:
    """What the rest of the search can take. "At most" holds unless a value is skipped."""
    outlook, eggs, limit = engine.outlook(), engine.eggs_left, engine.trials_left
    exact = engine.window.is_linear and not (engine.learn_costs or engine.window.skip_count)
    parts = []
    if outlook and not engine.learn_costs:
        bound = "at most" if exact else "about"
        if engine.jobs > 1:
            parts.append(f"{bound} {counted(outlook.rounds, 'round')}")
        parts.append(f"{bound} {counted(outlook.trials, 'trial')}")
    elif limit:
        parts.append(f"at most {counted(limit, 'trial')}")
    else:
        parts.append("as many trials as the measured costs call for")
    if failures := outlook.failures if outlook and exact else eggs:
        parts.append(f"at most {counted(failures, 'failure')}")
    return f"Searching {_span(engine)}: {', '.join(parts)}."


def _span(engine: Engine[str]) -> str:
    window, at = engine.window, engine.values.at
    if isinstance(window, CommitGraph):
        return counted(window.untried, "commit") if window.untried else "GOOD itself"
    if window.stop is None:
        return f"{at(window.start)} and up"
    if window.stop - window.start == 1:
        return at(window.start)
    return f"{at(window.start)} to {at(window.stop - 1)} ({counted(window.untried, 'value')})"


def remaining(engine: Engine[str]) -> str:
    """The values, eggs and time left."""
    eggs = counted(engine.eggs_left, "egg")
    if engine.done:
        return f"nothing, {eggs}"
    parts = [_span(engine), eggs]
    means = [mean for outcome in Outcome if (mean := engine.timings.mean(outcome))]
    if means and (outlook := engine.outlook()) and outlook.rounds < 10**12:
        passes = engine.timings.mean(Outcome.PASS) or means[0]
        fails = engine.timings.mean(Outcome.FAIL) or passes
        slow_rounds = min(outlook.failures, outlook.rounds)
        parts.append(
            f"up to about "
            f"{duration(outlook.rounds * passes + slow_rounds * max(0, fails - passes))}"
        )
    return ", ".join(parts)


def field(name: str, text: str) -> str:
    return f"{name + ':':<12}{text}"


def report(engine: Engine[str], culprit: list[str]) -> list[str]:
    """The result, or what is known so far. `culprit` is a commit's author, date and subject."""
    result = engine.result()
    tally = f"{counted(result.trials, 'trial')}, {counted(result.failures, 'failure')}"
    if engine.jobs > 1:
        tally += f", {counted(result.rounds, 'round')}"
    lines = [f"{_headline(engine)} ({tally})."]
    bounds = {"Last pass": result.last_pass, "First fail": result.first_fail}
    lines += [field(name, value) for name, value in bounds.items() if value is not None]
    lines += map(field, ("Author", "Date", "Subject"), culprit)
    if result.skipped:
        more = len(result.skipped) - _MOST_LISTED
        rest = f" and {brief(more)} more, which --json lists" if more > 0 else ""
        lines.append(field("Skipped", listed(engine, result.skipped[:_MOST_LISTED]) + rest))
    if engine.done and engine.values.parents and result.last_pass is None:
        lines.append(_GOOD_FAILS if result.first_fail == engine.values.at(GOOD) else _UNVERIFIED)
    return lines


def _headline(engine: Engine[str]) -> str:
    if engine.conflict:
        failed, passed = (short(engine, engine.values.at(index)) for index in engine.conflict)
        cause = "the test may be flaky, or the jobs may disturb each other"
        return f"Inconclusive: {failed} failed but {passed} passed; {cause}"
    if engine.status == "inconclusive":
        if engine.window.untried == 0:
            return "Inconclusive: skipped values hide the boundary"
        if engine.eggs_left == 0:
            return "Inconclusive: no egg is left"
        return "Inconclusive: reached the trial limit, which 'resume --max-trials N' raises"
    return (_COMMIT_HEADLINES if engine.values.parents else _HEADLINES)[engine.status]
