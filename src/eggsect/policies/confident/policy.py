"""The policy for flaky trials: it doubts every result, and stops at a stated confidence."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from eggsect.inputs.values import Values
from eggsect.policies.advised.policy import Advised
from eggsect.policies.base import OPEN_ENDED_TRIALS, USUAL_CONFIDENCE, Policy, Round
from eggsect.policies.planned import ranks
from eggsect.policies.planned.policy import Planned
from eggsect.puzzle.counts import min_drops
from eggsect.record import Ledger
from eggsect.record.findings import AnyDoubt, LikelyBoundary, NowFails, Outlook, Reason
from eggsect.record.noise import Noise

from . import choosing
from .cells import LineCells
from .crossing import Curves
from .endings import Decision, Ending, Endings
from .graph_cells import GraphCells
from .plateaus import highest_rate_of
from .posterior import Posterior
from .scale import Scale

# Without a limit from the user there is still one, so that no search runs for ever.
_SPARE_TRIALS, _TRIALS_A_BIT, _OPEN_ENDED_SIZE = 1000, 30, 2**20
_FURTHEST = 2**100  # An open range that still mixes passes and failures here has no boundary.


class Confident(Policy):
    """It weighs noisy numbers by their `Curves`, and otherwise the verdicts by their `Posterior`.

    If it takes over from a plan, that had made `earlier` runs, some of them `checks`.
    """

    def __init__(
        self, ledger: Ledger, values: Values[Any], noises: list[Noise], earlier: int, checks: int
    ) -> None:
        self._noises, self._earlier, self._checks = noises, earlier, checks
        self._ledger, self._values, self._options = ledger, values, ledger.options
        self._wanted = self._options.confidence or USUAL_CONFIDENCE
        self._tally, plan = ledger.tally(values), Planned(ledger, values, self._usable)
        self._graph = GraphCells(plan.merges, self._tally) if plan.merges else None
        # Advice leads for as long as the results agree. It steers, and adds nothing to the odds.
        self._guide = Advised(plan) if ledger.options.has_advice else None
        self._furthest = _FURTHEST if values.count or values.reach is None else values.reach + 1
        self._state: tuple[Posterior | Curves, Decision] | None = None
        self._read = 0

    def _usable(self, eggs: int) -> int:
        return choosing.eggs_to_plan_with(eggs, self._ledger.failures)

    def _now(self) -> tuple[Posterior | Curves, Decision]:
        tally = self._ledger.tally(self._values)
        if self._state is None or self._read < len(tally.order):
            odds, endings = self._weighed(), Endings(self._ledger, self._values, self._wanted)
            self._state, self._read = (odds, endings.decide(odds)), len(tally.order)
        return self._state

    @cached_property
    def _scale(self) -> Scale:
        return Scale(self._values)

    def _weighed(self) -> Posterior | Curves:
        tally, count = self._tally, self._values.count
        horizon = count or max(
            min(4 * max(0, tally.highest) + 16, self._furthest), tally.highest + 1
        )
        fitted = [noise for noise in self._noises if noise.can_be_fitted]
        if any(noise.is_usual for noise in fitted):
            return Curves(fitted, tally, self._scale, horizon, self._wanted)
        if self._graph:
            self._graph.catch_up()
        cells = self._graph or LineCells(horizon, tally, open_ended=not count)
        return Posterior(cells, tally, may_rise=not self._values.ancestry)

    @property
    def _trials_left(self) -> int:
        limit, count = self._options.max_trials, self._values.count
        is_climbing = count is None and not self._ledger.failures
        if limit is None and (is_climbing or not self._options.confidence):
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
        odds, decision = self._now()
        if decision.ending or self._shortage():
            return Round([])
        # With few eggs, only the plan is sure to reach a step.
        is_guided = isinstance(odds, Posterior) or (odds.is_a_step and self._options.eggs)
        guide = self._guide if is_guided and self._ledger.eggs_left != 1 else None
        guided = guide.next_round().indexes if guide else []
        return Round(guided or list(decision.runs) or self._choose(odds))

    def _choose(self, odds: Posterior | Curves) -> list[int]:
        free, options = self._free_eggs(), self._options
        eggs = free and self._usable(free)
        jobs = min(options.jobs, self._trials_left, max(1, (eggs or 2**30) // 2))
        if isinstance(odds, Curves):
            return choosing.best_numbers(odds, self._tally, free, jobs)
        if self._values.count is None and not self._tally.fails:
            cleared = 1 + self._tally.highest
            climb = [cleared + rank - 1 for rank in ranks.climbing(eggs, cleared, 0, jobs)]
            return climb if self._furthest == _FURTHEST else [min(climb[0], self._furthest - 1)]
        return choosing.best_runs(odds, self._tally, self._ledger.weights, free, jobs)

    def finding(self) -> LikelyBoundary:
        (odds, (ending, _, misfit, sureness)), tally = self._now(), self._tally
        sides = odds.sides(tally.tried)
        ending = ending or self._so_far(sides)
        finding = LikelyBoundary(
            *ending,
            trials=len(tally.order) - self._checks,
            left=self._outlook(ending),
            doubts=tuple(self._doubts(ending)),
            confidence=sureness,
            witnesses=tuple(
                (0, 0) if index is None else (tally.passes[index], tally.fails[index])
                for index in (ending.last_pass, ending.first_fail)
            ),
            misfit=misfit,
        )
        if isinstance(odds, Posterior):
            chances = tuple((index, bad) for index, (_, bad) in sides.items())
            return self._with_the_odds(replace(finding, bad_chances=chances), odds)
        if misfit or ending.status == "all_fail":
            return finding
        curves = None if ending.status == "searching" else odds.drawn()
        return replace(finding, crossing=odds.crossing, curves=curves)

    def _with_the_odds(self, finding: LikelyBoundary, posterior: Posterior) -> LikelyBoundary:
        if finding.last_pass is not None:
            rate = highest_rate_of(*finding.witnesses[0], self._wanted)
            finding = replace(finding, highest_rate=rate)
        if finding.misfit or not finding.bad_chances or finding.status == "gradual":
            return finding
        answers = posterior.answers(2)
        reached = answers[0].chance if answers else 0.0
        if finding.status in ("all_pass", "all_fail"):
            return replace(finding, confidence=max(reached, posterior.flat))
        likeliest = tuple((it.first_fail, it.chance) for it in answers if it.first_fail is not None)
        rates = posterior.rates() if self._tally.passes and self._tally.fails else None
        return replace(finding, confidence=reached, likeliest=likeliest, rates=rates)

    def _doubts(self, ending: Ending) -> Iterator[AnyDoubt]:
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
