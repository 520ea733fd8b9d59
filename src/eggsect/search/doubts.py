"""Reasons to doubt any search that has ended. A policy adds its own to its finding."""

from collections.abc import Iterator
from typing import Any

from eggsect.inputs.values import Values
from eggsect.record import Cause, End, Ledger, Options, Outcome, last_result
from eggsect.record.findings import AnyDoubt, Doubt, Finding, Unchecked, Why

_RULES = ("setup", "placeholder", "measure", "take", "forbid")


def doubts(finding: Finding, ledger: Ledger, values: Values[Any]) -> Iterator[AnyDoubt]:
    sides = (finding.last_pass, Outcome.PASS), (finding.first_fail, Outcome.FAIL)
    ends = (last_result(ledger.tally(values).order, *side) for side in sides)
    if any(end and had_other_rules(end, ledger) for end in ends):
        yield Unchecked(Why.NEW_RULES)
    yield from finding.doubts
    if ledger.unrecovered:
        yield Doubt.UNRECOVERED
    if ledger.options.command and not _is_given_the_value(ledger.options, values):
        alike = len({end.seen.outcome for end in ledger.results}) == 1
        if alike and finding.status not in ("found", "gradual"):
            yield Doubt.VALUE_UNUSED


def had_other_rules(end: End, ledger: Ledger) -> bool:
    """Whether an option has changed since a trial, in a way that could change its outcome."""
    seen, then, now = end.seen, ledger.options_of(end.trial), ledger.options
    if seen.cause is Cause.TOLD:
        return False
    changed = {name: getattr(then, name) != getattr(now, name) for name in _RULES}
    changed["take"] &= not all(it.matches for it in seen.numbers if it)  # They all agreed.
    if seen.outcome is Outcome.PASS:
        changed["repeat"] = now.repeat > then.repeat
        slow = now.timeout and (seen.seconds or 0) > now.timeout
        changed["timeout"] = bool(slow) and now.timeout != then.timeout
    else:
        changed["fail_on"] = now.fail_on != then.fail_on
        if seen.cause is Cause.TIMED_OUT:
            changed["timeout"] = (now.timeout or 0) > (then.timeout or 0)
            changed["on_timeout"] = now.on_timeout != then.on_timeout
    return any(changed.values())


def _is_given_the_value(options: Options, values: Values[Any]) -> bool:
    if values.ancestry or "EGGSECT_VALUE" in (options.setup or ""):
        return True
    words = options.command or ()
    return any(options.placeholder in word or "EGGSECT_VALUE" in word for word in words)
