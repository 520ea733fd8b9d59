"""The policy for flaky trials: it doubts every result, and stops at a stated confidence."""

from collections.abc import Iterator
from typing import Any

from eggsect.inputs.values import Values
from eggsect.puzzle.counts import min_drops
from eggsect.search.policies.advised.policy import Advised
from eggsect.search.policies.base import OPEN_ENDED_TRIALS, USUAL_CONFIDENCE, Policy, Round
from eggsect.search.policies.confident import choosing
from eggsect.search.policies.confident.cells import Cells, LineCells
from eggsect.search.policies.confident.endings import Decision, Ending, Endings
from eggsect.search.policies.confident.graph_cells import GraphCells
from eggsect.search.policies.confident.plateaus import highest_rate_of
from eggsect.search.policies.confident.posterior import Posterior
from eggsect.search.policies.planned import ranks
from eggsect.search.policies.planned.policy import Planned
from eggsect.search.record.findings import (
    AnyDoubt,
    Doubt,
    LikelyBoundary,
    NowFails,
    Outlook,
    Reason,
)
from eggsect.search.record.ledger import Ledger
from eggsect.search.spaces.choice import space_for

# Without a limit from the user there is still one, so that no search runs for ever.
_SPARE_TRIALS, _TRIALS_A_BIT, _OPEN_ENDED_SIZE = 1000, 30, 2**20
_FURTHEST = 2**100  # An open range that still mixes passes and failures here has no boundary.


class Confident(Policy):
    """If it takes over from a plan, that had made `earlier` runs, some of them `checks`."""

    def __init__(self, ledger: Ledger, values: Values[Any], earlier: int, checks: int) -> None:
        self._earlier, self._checks = earlier, checks
        self._ledger, self._values, self._options = ledger, values, ledger.options
        self._wanted = self._options.confidence or USUAL_CONFIDENCE
        self._tally, merges = ledger.tally(values), space_for(values).merges
        self._graph = GraphCells(merges, self._tally) if merges else None
        advised = ledger.options.has_advice
        # Advice leads for as long as the results agree. It steers, and adds nothing to the odds.
        self._guide = Advised(Planned(ledger, values, self._usable)) if advised else None
        self._furthest = _FURTHEST if values.count or values.reach is None else values.reach + 1
        self._state: tuple[Posterior, Decision] | None = None
        self._read = 0

    def _usable(self, eggs: int) -> int:
        return choosing.eggs_to_plan_with(eggs, self._ledger.failures)

    def _now(self) -> tuple[Posterior, Decision]:
        tally = self._ledger.tally(self._values)
        if self._state is None or self._read < len(tally.order):
            posterior = Posterior(self._cells(), tally, may_rise=not self._values.ancestry)
            endings = Endings(self._ledger, self._values, self._wanted)
            self._state, self._read = (posterior, endings.decide(posterior)), len(tally.order)
        return self._state

    def _cells(self) -> Cells:
        if self._graph:
            self._graph.catch_up()
            return self._graph
        if self._values.count:
            return LineCells(self._values.count, self._tally)
        highest = max(0, self._tally.highest)
        horizon = max(min(4 * highest + 16, self._furthest), highest + 1)
        return LineCells(horizon, self._tally, open_ended=True)

    @property
    def _trials_left(self) -> int:
        limit, count = self._options.max_trials, self._values.count
        if limit is None and (self._earlier or (count is None and not self._ledger.failures)):
            limit = self._earlier - self._checks + OPEN_ENDED_TRIALS
        elif limit is None:
            size, eggs = count or _OPEN_ENDED_SIZE, self._options.eggs
            planned = min_drops(eggs and choosing.eggs_to_plan_with(eggs, 0), size)
            limit = _SPARE_TRIALS + 2 * planned + _TRIALS_A_BIT * size.bit_length()
        return max(0, limit + self._checks - len(self._ledger.results))

    def _shortage(self) -> Reason | None:
        if self._ledger.eggs_left == 0:
            return "no_eggs"
        if len(self._tally.skipped) == self._values.count:
            return "skips"
        return None if self._trials_left else "trial_limit"

    def _free_eggs(self) -> int | None:
        """A trial that was lost in a crash holds its egg until a value as risky passes."""
        if (left := self._ledger.eggs_left) is None:
            return None
        highest_pass, index = max(self._tally.passes, default=-1), self._values.index
        return max(1, left - sum((index(key) or 0) > highest_pass for key in self._ledger.held))

    def next_round(self) -> Round:
        posterior, decision = self._now()
        if decision.ending or self._shortage():
            return Round([])
        return Round(self._guided() or list(decision.runs) or self._choose(posterior))

    def _guided(self) -> list[int]:
        return (
            self._guide.next_round().indexes if self._guide and self._ledger.eggs_left != 1 else []
        )

    def _choose(self, posterior: Posterior) -> list[int]:
        free, options = self._free_eggs(), self._options
        eggs = free and self._usable(free)
        jobs = min(options.jobs, self._trials_left, max(1, (eggs or 2**30) // 2))
        if self._values.count is None and not self._tally.fails:
            cleared = 1 + self._tally.highest
            climb = [cleared + rank - 1 for rank in ranks.climbing(eggs, cleared, 0, jobs)]
            return climb if self._furthest == _FURTHEST else [min(climb[0], self._furthest - 1)]
        return choosing.best_runs(posterior, self._tally, self._ledger.weights, free, jobs)

    def finding(self) -> LikelyBoundary:
        posterior, (ending, _, misfit, sureness) = self._now()
        tally, sides = self._tally, posterior.sides(self._tally.tried)
        ending = ending or self._so_far(sides)
        answers = [] if misfit or not sides else posterior.answers(2)
        reached, rates = (answers[0].chance if answers else 0.0), None
        if ending.status == "gradual":
            reached, answers = sureness, []
        elif ending.status in ("all_pass", "all_fail"):
            reached, answers = max(reached, posterior.flat), []
        elif tally.passes and tally.fails and not misfit:
            rates = posterior.rates()
        witnesses = tuple(
            (0, 0) if index is None else (tally.passes[index], tally.fails[index])
            for index in (ending.last_pass, ending.first_fail)
        )
        highest_rate = None
        if ending.last_pass is not None:
            highest_rate = highest_rate_of(*witnesses[0], self._wanted)
        return LikelyBoundary(
            *ending,
            trials=len(tally.order) - self._checks,
            left=self._outlook(ending),
            doubts=tuple(self._doubts(ending)),
            confidence=reached,
            rates=rates,
            likeliest=tuple(
                (it.first_fail, it.chance) for it in answers if it.first_fail is not None
            ),
            bad_chances=tuple((index, bad) for index, (_, bad) in sides.items()),
            witnesses=witnesses,
            highest_rate=highest_rate,
            misfit=misfit,
        )

    def _doubts(self, ending: Ending) -> Iterator[AnyDoubt]:
        failed_once = ending.first_fail is not None and self._tally.fails[ending.first_fail] == 1
        if ending.status == "found" and failed_once and self._ledger.eggs_left == 1:
            yield Doubt.FAILED_ONCE
        if ending.status == "inconclusive":
            lapsed = (it for it in self._tally.since_the_last_pass() if self._tally.passes[it])
            yield from map(NowFails, sorted(lapsed)[:1])

    def _so_far(self, sides: dict[int, tuple[float, float]]) -> Ending:
        sure = (1 + self._wanted) / 2  # Each bound may take half of the doubt.
        tally, reason = self._tally, self._shortage()
        return Ending(
            "inconclusive" if reason else "searching",
            reason,
            max((index for index in tally.passes if sides[index][0] >= sure), default=None),
            min((index for index in tally.fails if sides[index][1] >= sure), default=None),
            tuple(sorted(tally.skipped)) if reason == "skips" else (),
        )

    def _outlook(self, ending: Ending) -> Outlook:
        count, limit = self._values.count, self._trials_left if self._options.max_trials else None
        first = ending.last_pass or 0
        last = (count and count - 1) if ending.first_fail is None else ending.first_fail
        untried = None if last is None else abs(last - first) + 1
        if self._values.ancestry:
            return Outlook(untried, None, None, limit)
        return Outlook(untried, first, last, limit)
