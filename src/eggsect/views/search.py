"""A search in words: its promise, where it stands, and its result."""

from eggsect.numerals import brief, counted
from eggsect.search.engine import Engine
from eggsect.search.outcomes import Outcome

_MOST_LISTED = 50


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


def promise(engine: Engine[str]) -> str:
    """What the rest of the search can take. It says only what always holds, skips aside."""
    outlook, untried, eggs = engine.outlook(), engine.window.untried, engine.eggs_left
    limit = engine.max_trials and engine.max_trials - engine.trials
    if outlook and not engine.learn_costs:
        trials, failures = outlook.trials, outlook.failures
    else:
        trials = min(bound for bound in (limit, untried) if bound)
        failures = min(trials, eggs or trials)
    parts = [f"at most {counted(trials, 'trial')}", f"at most {counted(failures, 'failure')}"]
    if engine.learn_costs and trials == untried:
        parts = ["the number of trials follows the measured costs", *(parts[1:] if eggs else [])]
    return f"Searching {_span(engine)}: {', '.join(parts)}."


def _span(engine: Engine[str]) -> str:
    window, at = engine.window, engine.values.at
    if window.stop is None:
        return f"{at(window.start)} and up"
    if window.stop - window.start == 1:
        return at(window.start)
    return f"{at(window.start)} to {at(window.stop - 1)} ({counted(window.untried, 'value')})"


def remaining(engine: Engine[str]) -> str:
    """The values, eggs and time left."""
    eggs = counted(engine.eggs_left, "egg")
    if engine.done:
        return f"done, {eggs} left"
    parts = [f"left: {_span(engine)}", eggs]
    means = [mean for outcome in Outcome if (mean := engine.timings.mean(outcome))]
    if means and (outlook := engine.outlook()) and outlook.trials < 10**12:
        passes = engine.timings.mean(Outcome.PASS) or means[0]
        fails = engine.timings.mean(Outcome.FAIL) or passes
        seconds = outlook.trials * passes + outlook.failures * max(0, fails - passes)
        parts.append(f"up to about {duration(seconds)}")
    return ", ".join(parts)


def report(engine: Engine[str]) -> list[str]:
    """The result, or what is known so far."""
    result = engine.result()
    tally = f"{counted(result.trials, 'trial')}, {counted(result.failures, 'failure')}"
    lines = [f"{_headline(engine)} ({tally})."]
    lines += [f"Last pass:  {result.last_pass}"] * (result.last_pass is not None)
    lines += [f"First fail: {result.first_fail}"] * (result.first_fail is not None)
    if result.skipped:
        more = len(result.skipped) - _MOST_LISTED
        rest = f" and {brief(more)} more, which --json lists" if more > 0 else ""
        lines.append(f"Skipped:    {', '.join(result.skipped[:_MOST_LISTED])}{rest}")
    return lines


def _headline(engine: Engine[str]) -> str:
    if engine.status != "inconclusive":
        return {
            "searching": "Searching",
            "found": "Found the boundary",
            "all_pass": "No boundary: even the last value passed",
            "all_fail": "No boundary: even the first value failed",
        }[engine.status]
    if engine.window.untried == 0:
        return "Inconclusive: skipped values hide the boundary"
    if engine.eggs_left == 0:
        return "Inconclusive: no egg is left"
    return "Inconclusive: reached the trial limit, which 'resume --max-trials N' raises"
