"""The life of a search for a limit: plan, check, and if need be, weigh.

A wrong result sends the plan the wrong way. It becomes one end of the answer, and every later
trial goes the other way. A dead rig looks the same. So after several like results, the opposite
end is *checked*: it is run again. If it disagrees, all of the runs are weighed, as with a
confidence. They are also weighed if the numbers are noisy, and the first pass is checked to see
that early. The stage follows from the results alone, so a replay arrives at the same one.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from eggsect.inputs.values import Values
from eggsect.policies.advised.policy import Advised
from eggsect.policies.base import Claim, Policy, Round
from eggsect.policies.planned.policy import Planned
from eggsect.record import SKIP, Cause, Ledger, Outcome, Tried
from eggsect.record.findings import (
    AnyDoubt,
    Check,
    Doubt,
    FacesBackwards,
    Finding,
    Reason,
    Unchecked,
    Why,
)
from eggsect.record.noise import Noise

from .doubts import had_other_rules

_LIKE_RESULTS = 3  # A quarter of clean bisections end so. See benchmarks/checks.py.
BASELINE_RUNS = 5  # Of a noisy first value. Their median is good to about half the noise.


class Life(Policy):
    def __init__(self, ledger: Ledger, values: Values[Any]) -> None:
        self._ledger, self._values, self._options = ledger, values, ledger.options
        self._plan = Planned(ledger, values)
        self._planner = Advised(self._plan) if self._options.has_advice else self._plan
        self._verdicts: dict[int, Tried] = {}  # Each index's first pass or failure.
        self._checks = self._taken_in = 0
        self._checked: dict[int, Outcome | None] = {}  # Since a new value last gave a verdict.
        self._first_pass: int | None = None
        self._weigher: Policy | None = None
        limits, in_a_row = self._options.limits, self._plan.merges is None
        self._noises = [Noise(limits, place, in_a_row=in_a_row) for place in range(len(limits))]
        self._weigh_if(bool(self._options.confidence))

    def _weigh_if(self, needed: bool) -> None:
        if needed and not self._weigher and not self._lacks_a_baseline():
            from eggsect.policies.confident.policy import Confident  # It loads NumPy.

            earlier = self._taken_in, self._checks
            self._weigher = Confident(self._ledger, self._values, self._noises, *earlier)

    def _lacks_a_baseline(self) -> bool:
        """Whether a limit that is a share of the first value's number needs more runs of it."""
        if not self._options.has_baseline:
            return False
        runs = [it.outcome for it in self._plan.tally.order[: self._taken_in] if it.position == 0]
        noisy = any(noise.different for noise in self._noises)
        wanted = 1 if not self._options.check else BASELINE_RUNS if noisy else 2
        return len(runs) < wanted and set(runs) <= {Outcome.PASS}

    def _stage(self) -> Policy:
        """The policy that is in charge, once the newest results have been taken in."""
        while self._taken_in < len(self._ledger.results):
            run = self._ledger.tally(self._values).order[self._taken_in]
            self._taken_in += 1
            for noise in self._noises:
                noise.add(run)
            if not self._weigher:
                self._take_in(run)
        return self._weigher or self._planner

    def _take_in(self, run: Tried) -> None:
        if first := self._verdicts.get(run.position):
            self._checks += 1
            if not had_other_rules(run.end, self._ledger):
                self._checked[run.position] = run.outcome
        elif run.outcome is not SKIP:
            self._verdicts[run.position], self._checked = run, {}
            if run.outcome is Outcome.PASS and self._first_pass is None:
                self._first_pass = run.position
        disagrees = first and run.outcome not in (first.outcome, SKIP)
        noisy = self._noises and any(it.different and it.matters for it in self._noises)
        self._weigh_if(bool(self._options.confidence or disagrees or noisy))

    def _wanted_checks(self) -> Iterator[Check]:
        """For a plan that has ended. The last pass comes last, to show that the rig still works."""
        finding = self._planner.finding()
        if not self._options.check or (finding.status == "inconclusive" and not finding.conflict):
            return
        for index in (finding.first_fail, finding.last_pass):
            run = None if index is None else self._verdicts.get(index)
            if run and had_other_rules(run.end, self._ledger):
                yield Check(run.position, Why.NEW_RULES)
        failures = (it for it in self._verdicts.values() if it.outcome is Outcome.FAIL)
        timed_out = [it.position for it in failures if it.end.seen.cause is Cause.TIMED_OUT]
        if timed_out == [finding.first_fail] and not finding.conflict:
            yield Check(timed_out[0], Why.LONE_TIME_OUT)
        # Whole rounds, since the results of one come in no order.
        runs = [*self._verdicts.values()]
        if len(runs) >= _LIKE_RESULTS and finding.status == "found":
            closing = {it.outcome for it in runs if it.end.round >= runs[-_LIKE_RESULTS].end.round}
            if closing == {Outcome.PASS} and finding.first_fail is not None:
                yield Check(finding.first_fail, Why.CLOSING_PASSES)
            if closing == {Outcome.FAIL} and finding.last_pass is not None:
                yield Check(finding.last_pass, Why.CLOSING_FAILURES)

        noises = [noise for noise in self._noises if noise.points]
        if noises and not any(it.has_room for it in noises) and finding.first_fail is not None:
            # Under a limit of zero errors, every pass gives 0, and only a failure can show noise.
            why = Why.REVERSAL if any(it.matters for it in noises) else Why.NOISE
            yield Check(finding.first_fail, why)
        elif any(it.matters and it.same < 2 for it in noises):
            # A riskier value measured better, and one check may have agreed only by luck.
            passes = self._plan.tally.passes
            yield Check(max(passes) if passes else min(self._verdicts), Why.REVERSAL)
        elif finding.status == "all_fail" and noises:
            yield Check(min(self._verdicts), Why.NOISE)  # There was no pass to check.

    def _due(self) -> Check | None:
        """The run to make now, in place of the stage's own round."""
        stage, parent = self._stage(), self._values.try_first
        if self._plan.unbroken_eggs() == 0:
            return None
        if parent is not None and parent not in self._plan.tally.latest:
            return Check(parent, Why.PARENT)
        if stage is self._weigher:
            return None
        can_show_noise = any(noise.has_room for noise in self._noises)
        looks_for_noise = can_show_noise and self._options.check and not self._checks
        if self._first_pass is not None and (looks_for_noise or self._lacks_a_baseline()):
            return Check(self._first_pass, Why.NOISE)
        if self._planner.next_round().indexes:
            return None
        wanted = (it for it in self._wanted_checks() if it.position not in self._checked)
        return next(wanted, None)

    def next_round(self) -> Round:
        planned = self._stage().next_round()
        # For speed: in the middle of a plan, only numbers and commits can call for a check.
        may_be_due = self._noises or self._values.ancestry or not planned.indexes
        if may_be_due and (check := self._due()):
            return Round([check.position])
        return Round([0]) if planned.indexes and self._lacks_a_baseline() else planned

    def claim(self, index: int, outcome: Outcome) -> Claim:
        is_check = (check := self._due()) and check.position == index
        return Claim() if is_check else self._stage().claim(index, outcome)

    def finding(self) -> Finding:
        finding = replace(self._stage().finding(), checks=self._checks)
        if check := self._due():
            return replace(finding, status="searching", due=check)
        parent, tally = self._values.try_first, self._plan.tally
        if finding.status == "found" and parent is not None and parent not in tally.tried:
            return replace(finding, status="inconclusive", reason=self._shortage())
        if finding.status == "all_fail" and (backwards := self._facing_backwards()):
            return replace(finding, status="inconclusive", reason="conflict", doubts=backwards)
        if self._weigher or finding.status == "searching":
            return finding
        doubts = tuple(self._doubts(finding))
        if Unchecked(Why.REVERSAL) in doubts and finding.status == "found":
            return replace(finding, status="inconclusive", reason=self._shortage(), doubts=doubts)
        return replace(finding, doubts=(*finding.doubts, *doubts))

    def _shortage(self) -> Reason:
        """Why a run that was due gave no result."""
        return "no_eggs" if self._plan.unbroken_eggs() == 0 else "skips"

    def _facing_backwards(self) -> tuple[FacesBackwards, ...]:
        """The limits that get easier to keep with risk, so that riskier values may pass."""
        backwards = (it for it in self._noises if it.improves_with_risk)
        return tuple(FacesBackwards(it.place) for it in backwards if min(it.points).excess > 0)

    def _doubts(self, finding: Finding) -> Iterator[AnyDoubt]:
        """What no check could settle."""
        for check in self._wanted_checks():
            # A search's only failure has no others to differ from.
            is_sole = check.why is Why.LONE_TIME_OUT and self._ledger.failures == 1
            is_done = self._checked.get(check.position, SKIP) is not SKIP
            if not (is_done or is_sole or check.why in (Why.NOISE, Why.NEW_RULES)):
                yield Unchecked(check.why)
        runs = (it for it in self._plan.tally.order if it[:2] == (finding.first_fail, Outcome.FAIL))
        if [it.end.seen.cause for it in runs] == [Cause.NEVER_ENDED]:
            yield Doubt.NEVER_ENDED
