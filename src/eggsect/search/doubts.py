"""Reasons to doubt any search that has ended. A policy adds its own to its finding."""

from collections.abc import Iterator
from typing import Any

from eggsect.inputs.values import Values
from eggsect.record import Cause, Ledger, Options, Outcome, last_result
from eggsect.record.findings import AnyDoubt, Doubt, Finding, NowFails


def doubts(finding: Finding, ledger: Ledger, values: Values[Any]) -> Iterator[AnyDoubt]:
    tally = ledger.tally(values)
    order = tally.order
    sides = (finding.last_pass, Outcome.PASS), (finding.first_fail, Outcome.FAIL)
    ends = (last_result(order, *side) for side in sides)
    if any(end and end.trial in ledger.outdated for end in ends):
        yield Doubt.OTHER_RULES
    if [run.end.seen.cause for run in order if run[:2] == sides[1]] == [Cause.NEVER_ENDED]:
        yield Doubt.NEVER_ENDED
    yield from finding.doubts
    # A limit that wobbles is ordinary, so only the safest pass can suggest a dead rig.
    safest = min(tally.passes, default=None)
    if finding.status == "inconclusive" and safest in tally.since_the_last_pass():
        yield NowFails(safest)
    if ledger.unrecovered:
        yield Doubt.UNRECOVERED
    if ledger.options.command and not _is_given_the_value(ledger.options, values):
        alike = len({end.seen.outcome for end in ledger.results}) == 1
        if alike and finding.status not in ("found", "gradual"):
            yield Doubt.VALUE_UNUSED


def _is_given_the_value(options: Options, values: Values[Any]) -> bool:
    if values.ancestry or "EGGSECT_VALUE" in (options.setup or ""):
        return True
    words = options.command or ()
    return any(options.placeholder in word or "EGGSECT_VALUE" in word for word in words)
