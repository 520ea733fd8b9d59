"""The life of a search for a limit: plan, check, and if need be, weigh.

A wrong result sends the plan the wrong way. It becomes one end of the answer, and every later
trial goes the other way. A dead rig looks the same. So after several like results, the opposite
end is *checked*: it is run again. If it disagrees, all of the runs are weighed, as with a
confidence. The stage follows from the results alone, so a replay arrives at the same one.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from eggsect.inputs.values import Values
from eggsect.search.policies.advised.policy import Advised
from eggsect.search.policies.base import Claim, Policy, Round
from eggsect.search.policies.planned.policy import Planned
from eggsect.search.record.findings import AnyDoubt, Check, Doubt, Finding, Unchecked, Why
from eggsect.search.record.ledger import Ledger
from eggsect.search.record.observations import SKIP, Cause, Outcome
from eggsect.search.record.tally import Tried

_LIKE_RESULTS = 3  # A quarter of clean bisections end so. See benchmarks/checks.py.


class Life(Policy):
    def __init__(self, ledger: Ledger, values: Values[Any]) -> None:
        self._ledger, self._values, self._options = ledger, values, ledger.options
        self._plan = Planned(ledger, values)
        self._planner = Advised(self._plan) if self._options.has_advice else self._plan
        self._verdicts: dict[int, Tried] = {}  # Each index's first pass or failure.
        self._checks = self._read = 0
        self._fresh_checks: dict[int, Outcome | None] = {}  # Those since the last trial.
        self._weigher: Policy | None = None
        if self._options.confidence:
            self._start_weighing()

    def _start_weighing(self) -> None:
        from eggsect.search.policies.confident.policy import Confident  # It loads NumPy.

        self._weigher = Confident(self._ledger, self._values, self._read, self._checks)

    def _stage(self) -> Policy:
        """The policy that is in charge, once the newest results have been taken in."""
        while not self._weigher and self._read < len(self._ledger.results):
            run = self._ledger.tally(self._values).order[self._read]
            self._read += 1
            if (first := self._verdicts.get(run.position)) is None:
                self._fresh_checks = {}
                if run.outcome is not SKIP:
                    self._verdicts[run.position] = run
                continue
            self._checks += 1
            self._fresh_checks[run.position] = run.outcome
            if run.outcome not in (first.outcome, SKIP):
                self._start_weighing()
        return self._weigher or self._planner

    def _wanted_checks(self) -> Iterator[Check]:
        """For a plan that has ended. The last pass comes last, to show that the rig still works."""
        finding = self._planner.finding()
        if not self._options.check or finding.status == "inconclusive":
            return
        failures = (it for it in self._verdicts.values() if it.outcome is Outcome.FAIL)
        timed_out = [it.position for it in failures if it.end.seen.cause is Cause.TIMED_OUT]
        if timed_out == [finding.first_fail]:
            yield Check(timed_out[0], Why.LONE_TIME_OUT)
        # Whole rounds, since the results of one come in no order.
        runs = [*self._verdicts.values()]
        if len(runs) >= _LIKE_RESULTS and finding.status == "found":
            closing = {it.outcome for it in runs if it.end.round >= runs[-_LIKE_RESULTS].end.round}
            if closing == {Outcome.PASS} and finding.first_fail is not None:
                yield Check(finding.first_fail, Why.CLOSING_PASSES)
            if closing == {Outcome.FAIL} and finding.last_pass is not None:
                yield Check(finding.last_pass, Why.CLOSING_FAILURES)

    def _due(self) -> Check | None:
        if self._stage() is self._weigher or self._planner.next_round().indexes:
            return None
        wanted = (it for it in self._wanted_checks() if it.position not in self._fresh_checks)
        return None if self._plan.unbroken_eggs() == 0 else next(wanted, None)

    def next_round(self) -> Round:
        if (planned := self._stage().next_round()).indexes or not (check := self._due()):
            return planned
        return Round([check.position])

    def claim(self, index: int, outcome: Outcome) -> Claim:
        is_check = (check := self._due()) and check.position == index
        return Claim() if is_check else self._stage().claim(index, outcome)

    def finding(self) -> Finding:
        finding = replace(self._stage().finding(), checks=self._checks)
        if check := self._due():
            return replace(finding, status="searching", due=check)
        if self._weigher or finding.status == "searching":
            return finding
        return replace(finding, doubts=(*finding.doubts, *self._doubts(finding)))

    def _doubts(self, finding: Finding) -> Iterator[AnyDoubt]:
        """What no check could settle."""
        for check in self._wanted_checks():
            # A search's only failure has no others to differ from.
            is_sole = check.why is Why.LONE_TIME_OUT and self._ledger.failures == 1
            if self._fresh_checks.get(check.position, SKIP) is SKIP and not is_sole:
                yield Unchecked(check.why)
        runs = (it for it in self._plan.tally.order if it[:2] == (finding.first_fail, Outcome.FAIL))
        if [it.end.seen.cause for it in runs] == [Cause.NEVER_ENDED]:
            yield Doubt.NEVER_ENDED
