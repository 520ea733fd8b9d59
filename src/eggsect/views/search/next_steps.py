"""What to do about a search that ended without a boundary. Each command works as typed."""

from collections.abc import Callable

from eggsect.inputs import ranges
from eggsect.inputs.sources import Range
from eggsect.search.doubts import recheck
from eggsect.search.report import Report

_GOOD_FAILS = (
    "GOOD fails too, so no commit in the range is to blame. Check the test, or go further back. "
    "If it is the newer commits that pass, the ends are swapped: use --find-fix."
)
_UNVERIFIED = "GOOD is unverified, so the first fail may not be to blame."
_SWAPPED = "The ends may be swapped: the values must go from the safest to the riskiest."
_SWAPPED_COMMITS = "Check that the test can fail. If older commits do, use --find-fix."


def after_the_end(report: Report, command: Callable[[str], str]) -> list[str]:
    """`command` quotes an eggsect command for this search."""
    standing, options = report.standing, report.options
    more_eggs = command(f"resume --eggs {report.failures + (5 if options.confidence else 1)}")
    if standing.reason == "trial_limit":
        return [f"To go on, raise the limit: {command(f'resume --max-trials {2 * report.trials}')}"]
    if standing.reason == "no_eggs":
        unverified = report.are_commits and standing.last_pass is None and not options.confidence
        return [_UNVERIFIED] * unverified + [f"To go on, allow more failures: {more_eggs}"]
    if standing.reason == "conflict":
        return [_after_a_conflict(report, command)]
    if standing.reason == "skips":
        return ["If you can try a skipped value by hand, record it with pass or fail."]
    if report.paths and standing.status == ("all_fail" if report.finds_fix else "all_pass"):
        return ["The commit that you want may touch none of them; search again without --path."]
    if report.finds_fix and standing.status != "found":
        return ["Check the test. If it is the older commits that pass, leave out --find-fix."]
    if standing.status == "all_fail" and report.are_commits:
        if report.culprit is None:
            return [_GOOD_FAILS]
        check = f" with {more_eggs}" if report.eggs_left == 0 else ""
        return [f"GOOD is unverified; before you blame a commit, check that it passes{check}"]
    if standing.status not in ("all_pass", "all_fail"):
        return []
    if report.are_commits:
        return [_SWAPPED_COMMITS]
    wider = ranges.widened(options.source) if isinstance(options.source, Range) else None
    if standing.status == "all_pass" and wider:
        further = command(f"resume --range={wider}")
        return [_SWAPPED, f"To look further and keep these results: {further}"]
    return [_SWAPPED]


def _after_a_conflict(report: Report, command: Callable[[str], str]) -> str:
    belief = report.standing.belief
    if belief is None:
        return (
            "The jobs may disturb each other, or the test may be flaky. To allow for that, use "
            f"{command(recheck(report))}"
        )
    return {
        "dead": "Repair the rig, and begin again with run; its last failures say nothing.",
        "random": "Check that the test depends on the value, or search a wider range.",
    }.get(belief.cause or "", "Begin again from a safer first value.")
