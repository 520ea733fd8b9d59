"""The life of a search for a limit. Its stage follows from the results, so a replay agrees.

    plan --> check --both ends agree--> found
               |
       they disagree, or the numbers have noise
               v
             weigh --a sharp step--> found
               |
       a slope, a plateau, or --reliability
               v
             earn --wins--> the last pass
               |
             loses: step back, and try again

The *plan* believes every result. Its answer is then *checked*, by the rule in `ends.py`. If any
value disagrees with itself, or a confidence was asked for, all of the runs are *weighed*. Where
that finds no sharp step, it only proposes a last pass, which must *earn* the name by its own runs.
"""

from dataclasses import replace

from eggsect.inputs.values import Values
from eggsect.policies.advised.policy import Advised
from eggsect.policies.base import Claim, Policy, Round
from eggsect.policies.earned.policy import Earning
from eggsect.policies.planned.policy import Planned
from eggsect.record import SKIP, Discount, Ledger, Outcome, Propose, Tried
from eggsect.record.findings import Check, FacesBackwards, Finding, Leap, Reason
from eggsect.record.noise import Noise

from .ends import Ends, is_an_answer
from .scales import Leaps

BASELINE_RUNS = 5  # Of a noisy first value. Their median is good to about half the noise.


class Life(Policy):
    def __init__(self, ledger: Ledger, values: Values) -> None:
        self._ledger, self._values, self._options = ledger, values, ledger.options
        self._plan = Planned(ledger, values, self._eggs_to_plan_with)
        self._planner = Advised(self._plan) if self._options.has_advice else self._plan
        self._weigher: Policy | None = None
        self._earner: Policy | None = None
        limits, in_a_row = self._options.limits, self._plan.merges is None
        self._noises = [Noise(limits, place, in_a_row=in_a_row) for place in range(len(limits))]
        self._leaps = [Leaps(limits, place, values) for place in range(len(limits))]
        self._first_runs: dict[int, Tried] = {}  # Each index's first pass or failure.
        self._first_pass: int | None = None
        self._read = self._checks = self._baseline_runs = 0
        self._disagrees = self._old_result_disagrees = False
        self._weigh_if_in_doubt()

    def _eggs_to_plan_with(self, left: int) -> int:
        """A bet can't begin without an egg, so the plan keeps one back for it."""
        return max(1, left - 1) if self._options.reliability else left

    # What a session asks.

    def next_round(self) -> Round:
        self._catch_up()
        if self._ledger.outdated and (self._weigher or self._old_result_disagrees):
            # Drop results judged before an option changed, or they would be taken for flakiness.
            return Round([], revision=Discount(tuple(sorted(self._ledger.outdated))))
        if self._leaps and self._shown_leaps():
            return Round([])
        planned = self._stage.next_round()
        if planned.indexes and not (self._noises or self._values.ancestry):
            return planned  # For speed: in mid-plan, only numbers and commits call for other runs.
        if check := self._due(planned):
            return Round([check.position])
        if self._options.reliability and planned.is_the_end and not self._earner:
            return Round([], revision=self._proposal())
        return planned

    def claim(self, index: int, outcome: Outcome) -> Claim:
        self._catch_up()
        check = self._due(self._stage.next_round())
        return Claim() if check and check.position == index else self._stage.claim(index, outcome)

    def finding(self) -> Finding:
        self._catch_up()
        finding = replace(self._stage.finding(), checks=self._checks)
        if leaps := self._shown_leaps():
            finding = replace(self._planner.finding(), checks=self._checks, conflict=())
            finding = replace(finding, last_pass=None, first_fail=None, doubts=leaps)
            return replace(finding, status="inconclusive", reason="conflict")
        if self._earner:
            models = self._weigher.finding() if self._weigher else finding
            return replace(finding, crossing=models.crossing)
        if check := self._due(self._stage.next_round()):
            return replace(finding, status="searching", reason=None, due=check)
        if finding.status == "all_fail" and (backwards := self._facing_backwards()):
            return replace(finding, status="inconclusive", reason="conflict", doubts=backwards)
        return finding if finding.status == "searching" else self._without_unproved_ends(finding)

    # From one stage to the next.

    @property
    def _stage(self) -> Policy:
        return self._earner or self._weigher or self._planner

    def _catch_up(self) -> None:
        proposals = self._ledger.proposals
        while self._read < len(self._ledger.results):
            run = self._ledger.tally(self._values).order[self._read]
            self._read += 1
            for noise in self._noises:
                noise.add(run)
            if self._leaps and run.end.trial not in self._ledger.outdated:
                self._baseline_runs += run.position == 0 and any(run.end.seen.numbers)
                for leaps in self._leaps:
                    leaps.add(run)
            if not (self._weigher or (proposals and run.end.trial > proposals[0].after)):
                self._take_in(run)
                self._weigh_if_in_doubt()
        if proposals and not self._earner:
            self._earner = Earning(self._ledger, self._values, self._checks)

    def _take_in(self, run: Tried) -> None:
        if first := self._first_runs.get(run.position):
            self._checks += 1
            if run.outcome is not first.outcome:
                self._disagrees |= run.outcome is not SKIP
                self._old_result_disagrees |= first.end.trial in self._ledger.outdated
        elif run.outcome is not SKIP:
            self._first_runs[run.position] = run
            if run.outcome is Outcome.PASS and self._first_pass is None:
                self._first_pass = run.position

    def _weigh_if_in_doubt(self) -> None:
        is_noisy = self._noises and any(it.varied and it.matters for it in self._noises)
        if (self._options.confidence or self._disagrees or is_noisy) and self._has_its_baseline():
            from eggsect.policies.confident.policy import Confident  # It loads NumPy.

            earlier = self._read, self._checks
            self._weigher = Confident(self._ledger, self._values, self._noises, *earlier)

    def _proposal(self) -> Propose | None:
        """The last pass of a sharp answer, to be put to the test."""
        finding = self.finding()
        if finding.status not in ("found", "all_pass") or finding.last_pass is None:
            return None
        value = self._values.key(finding.last_pass)
        return Propose(value, value, self._ledger.last_trial, finding.status)

    # The runs that come before the stage's own.

    def _due(self, planned: Round) -> Check | None:
        if self._earner or (eggs := self._plan.unbroken_eggs()) == 0:
            return None
        parent = self._values.awaited_parent
        if parent is not None and parent not in self._plan.tally.latest:
            return Check(parent, "parent")
        if not self._has_its_baseline():
            return Check(0, "baseline")
        if (index := self._to_settle_the_unit(planned)) is not None:
            return Check(index, "unit")
        return self._due_check(planned, eggs) if self._options.check else None

    def _due_check(self, planned: Round, eggs: int | None) -> Check | None:
        for leaps in self._leaps:
            if leaps.unrepeated is not None:
                return Check(leaps.unrepeated, "leap")
        if self._weigher:
            return None
        # Repeat a pass before the plan wastes eggs on noise. 0 against a limit of 0 shows none.
        can_show_noise = any(it.best or it.limit.bound for it in self._noises)
        if can_show_noise and not self._checks and self._first_pass is not None:
            return Check(self._first_pass, "noise")
        if planned.indexes or not is_an_answer(finding := self._planner.finding()):
            return None
        egg_is_for_a_bet = eggs == 1 and self._options.reliability
        if egg_is_for_a_bet and self._without_unproved_ends(finding) == finding:
            return None  # The bet will check the last pass.
        return self._ends(finding).due(eggs)

    def _has_its_baseline(self) -> bool:
        """Whether the first value has run enough for a limit that is a share of its number."""
        tally = self._plan.tally
        if not self._options.has_baseline or tally.fails[0] > self._baseline_runs + 1:
            return True  # It has no such limit, or its first value keeps failing with no number.
        if self._baseline_runs and 0 in tally.skipped:
            return True  # It can't be run again.
        is_noisy = any(noise.varied for noise in self._noises)
        wanted = BASELINE_RUNS if is_noisy else 2
        return self._baseline_runs >= (wanted if self._options.check else 1)

    def _to_settle_the_unit(self, planned: Round) -> int | None:
        """A safe value that must run, since the riskier ones may print another unit."""
        limits, tally = self._options.limits if self._options.measure else (), self._plan.tally
        # The first run decides the values' unit, and an overloaded one could be 1000 times off.
        if not self._first_runs and any(it.share_of == "{}" for it in limits):
            index = 1 if self._values.number(0) == 0 and self._values.count != 1 else 0
            return None if index in tally.latest else index
        # If all passed, run the safest too: its 80 ms exposes a 1.3 s that passed a limit of 900.
        has_a_plain_limit = any(it.bound and not (it.unit or it.share_of) for it in limits)
        all_passed = planned.is_the_end and not tally.fails and self._plan.trials_left != 0
        return 0 if has_a_plain_limit and all_passed and 0 not in tally.latest else None

    def _ends(self, finding: Finding) -> Ends:
        return Ends(finding, self._ledger, self._values, self._noises)

    # Making a finding inconclusive if a run that it needs is missing, or its numbers look wrong.

    def _without_unproved_ends(self, finding: Finding) -> Finding:
        reason: Reason = "no_eggs" if self._plan.unbroken_eggs() == 0 else "skips"
        unsure = replace(finding, status="inconclusive", reason=finding.reason or reason)
        parent = self._values.awaited_parent
        lacks_the_parent = parent is not None and parent not in self._plan.tally.tried
        if finding.status == "found" and lacks_the_parent:
            return unsure
        if self._weigher or not self._options.check:
            return finding
        ends = self._ends(finding)
        last_pass = finding.last_pass if ends.seen[finding.last_pass, Outcome.PASS] else None
        first_fail = finding.first_fail if ends.seen[finding.first_fail, Outcome.FAIL] else None
        if (last_pass, first_fail) != (finding.last_pass, finding.first_fail):
            unsure = replace(unsure, doubts=("other_rules",))
            return replace(unsure, last_pass=last_pass, first_fail=first_fail)
        may_be_luck = any(noise.matters for noise in self._noises) and any(ends.excuses().values())
        return unsure if finding.status == "found" and may_be_luck else finding

    def _shown_leaps(self) -> tuple[Leap, ...]:
        return tuple(it.suspect for it in self._leaps if it.suspect and it.unrepeated is None)

    def _facing_backwards(self) -> tuple[FacesBackwards, ...]:
        """The limits that get easier to keep with risk, so that riskier values may pass."""
        backwards = (it for it in self._noises if it.improves_with_risk)
        return tuple(FacesBackwards(it.place) for it in backwards if min(it.points).excess > 0)
