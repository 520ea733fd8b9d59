"""Reasons to doubt a result, each as a sentence that says how to check it."""

from collections.abc import Iterator

from eggsect.search.events import BY_HAND, NEVER_ENDED, TIMED_OUT, End
from eggsect.search.ledger import Ledger
from eggsect.search.options import Options, flag
from eggsect.search.outcomes import Outcome
from eggsect.search.report import Report


def doubts(report: Report, ledger: Ledger) -> Iterator[str]:
    """About a search that has ended."""
    standing = report.standing
    for name, index in (("last pass", standing.last_pass), ("first fail", standing.first_fail)):
        if end := report.last_result(index):
            if changed := _changed_rules(end, ledger.options_of(end.trial), ledger.options):
                yield (
                    f"The {name} was judged before {' and '.join(changed)} changed, and might "
                    f"come out differently now; try {report.value(index)} again to be sure."
                )
            if end.outcome is Outcome.FAIL and end.detail == NEVER_ENDED:
                yield (
                    "The first fail never ended, and was counted as a failure after a crash that "
                    f"may have had another cause; try {report.value(index)} again to be sure."
                )
    if _ignores_the_value(report):
        yield (
            "Every trial came out alike, and the command never mentions the value; "
            "put {} in its arguments, or have it read EGGSECT_VALUE."
        )


def _changed_rules(end: End, then: Options, now: Options) -> list[str]:
    """The flags whose new settings could have given `end` another outcome."""
    if end.detail == BY_HAND:
        return []
    changed = {"setup": then.setup != now.setup}
    if end.outcome is Outcome.PASS:
        changed["repeat"] = now.repeat > then.repeat
        slow = now.timeout and (end.seconds or 0) > now.timeout
        changed["timeout"] = bool(slow) and now.timeout != then.timeout
    elif end.detail.startswith(TIMED_OUT):
        changed["timeout"] = (now.timeout or 0) > (then.timeout or 0)
    return [flag(name) for name, matters in changed.items() if matters]


def _ignores_the_value(report: Report) -> bool:
    options = report.options
    if not options.command or report.are_commits or "EGGSECT_VALUE" in (options.setup or ""):
        return False
    mentioned = any("{}" in word or "EGGSECT_VALUE" in word for word in options.command)
    return not mentioned and len({end.outcome for _, end in report.history}) == 1
