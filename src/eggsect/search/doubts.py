"""Reasons to doubt any search that has ended. A policy adds its own to its finding."""

from collections.abc import Iterator
from typing import Any

from eggsect.inputs.values import Values
from eggsect.record import Cause, End, Ledger, Options, Outcome, last_result
from eggsect.record.findings import AnyDoubt, Doubt, Finding, OldRules

_RULES = ("setup", "placeholder", "measure", "take", "forbid")


def doubts(finding: Finding, ledger: Ledger, values: Values[Any]) -> Iterator[AnyDoubt]:
    for index, outcome in [(finding.last_pass, Outcome.PASS), (finding.first_fail, Outcome.FAIL)]:
        end = last_result(ledger.tally(values).order, index, outcome)
        if end and (changed := changed_since(end, ledger)):
            yield OldRules(outcome, changed)
    yield from finding.doubts
    if ledger.unrecovered:
        yield Doubt.UNRECOVERED
    if ledger.options.command and not _is_given_the_value(ledger.options, values):
        alike = len({end.seen.outcome for end in ledger.results}) == 1
        if alike and finding.status not in ("found", "gradual"):
            yield Doubt.VALUE_UNUSED


def changed_since(end: End, ledger: Ledger) -> tuple[str, ...]:
    """The options whose new settings could have given a trial another outcome."""
    seen, then, now = end.seen, ledger.options_of(end.trial), ledger.options
    if seen.cause is Cause.TOLD:
        return ()
    changed = {name: getattr(then, name) != getattr(now, name) for name in _RULES}
    changed["take"] &= not all(it.matches for it in seen.numbers if it)  # All on one side.
    if seen.outcome is Outcome.PASS:
        changed["repeat"] = now.repeat > then.repeat
        slow = now.timeout and (seen.seconds or 0) > now.timeout
        changed["timeout"] = bool(slow) and now.timeout != then.timeout
    else:
        changed["fail_on"] = now.fail_on != then.fail_on
        if seen.cause is Cause.TIMED_OUT:
            changed["timeout"] = (now.timeout or 0) > (then.timeout or 0)
            changed["on_timeout"] = now.on_timeout != then.on_timeout
    return tuple(name for name, matters in changed.items() if matters)


def _is_given_the_value(options: Options, values: Values[Any]) -> bool:
    if values.ancestry or "EGGSECT_VALUE" in (options.setup or ""):
        return True
    words = options.command or ()
    return any(options.placeholder in word or "EGGSECT_VALUE" in word for word in words)
