"""The policy that takes advice from a guess or a measurement, under a guard.

Advice only proposes. The search may cost two trials more than the plan's worst case, and a proposal
is moved to the nearest value that keeps that promise. So no advice can make the answer wrong.
"""

from collections.abc import Callable
from typing import Any

from eggsect.inputs.values import Values
from eggsect.puzzle.costs import Weights
from eggsect.puzzle.nodes import depth_bound, worst_cost
from eggsect.search.policies.advised import guard
from eggsect.search.policies.advised.adviser import Adviser
from eggsect.search.policies.base import Bound
from eggsect.search.policies.planned import ranks
from eggsect.search.policies.planned.policy import Planned
from eggsect.search.record.events import End
from eggsect.search.record.ledger import Ledger
from eggsect.search.record.observations import Outcome


class Advised(Planned):
    """`usable` says how many of the eggs left the plan may count on."""

    def __init__(
        self, ledger: Ledger, values: Values[Any], usable: Callable[[int], int] = int
    ) -> None:
        super().__init__(ledger, values)
        self._usable, self._adviser = usable, Adviser(self._options, values, self._space)
        # The eggs and the values when those first had an end, and the results since.
        self._outset = None if values.count is None else (self._options.eggs, self._space.untried)
        self._since = dict.fromkeys(Outcome, 0)

    def _take_in(self, index: int, end: End) -> None:
        super()._take_in(index, end)
        if self._outset:
            self._since[end.outcome] += 1
        elif self._space.untried is not None:
            self._outset = self._options.eggs and self._options.eggs - 1, self._space.untried
        self._adviser.take_in(index, end)

    def _free_eggs(self) -> int | None:
        free = super()._free_eggs()
        return free and self._usable(free)

    def _pick(self) -> list[int]:
        space, untried = self._space, self._space.untried
        eggs = self._free_eggs() or untried
        if eggs == 1 or space.skip_count in ranks.STRETCH:
            return super()._pick()
        if untried is None:
            return self._climb(eggs)
        assert eggs
        weights = ranks.usable(self._ledger.weights, untried)
        if (wanted := self._adviser.proposal(untried, eggs, weights)) is None:
            return super()._pick()
        index, rank = space.nearest(wanted)
        if self._options.jobs > 1:
            return self._pair(rank, eggs, untried) or super()._pick()
        allowed = guard.nearest_allowed(
            rank, eggs, untried, self._allowance(eggs, untried, weights), weights
        )
        return [index] if allowed == rank else space.pick([allowed])

    def _allowance(self, eggs: int, untried: int, weights: Weights) -> int:
        """What the rest may cost: never less than the plan needs, whatever a caller has told."""
        first_eggs, first_untried = self._outset_for_the_plan()
        weights_then = ranks.usable(weights, first_untried)
        needed = worst_cost(eggs, untried, weights)
        if weights_then != weights:
            return needed
        spent = self._since[Outcome.PASS] * weights[0] + self._since[Outcome.FAIL] * weights[1]
        spare = guard.SPARE_TRIALS * max(weights)
        return max(worst_cost(first_eggs, first_untried, weights) + spare - spent, needed)

    def _outset_for_the_plan(self) -> tuple[int, int]:
        assert self._outset
        eggs, untried = self._outset[0], self._outset[1] or 1
        return (self._usable(eggs) if eggs else untried), untried

    def _trials_allowed(self) -> int:
        eggs, untried = self._outset_for_the_plan()
        promised = guard.most_trials(eggs, untried, self._options.jobs) + guard.SPARE_TRIALS
        return promised - self._since[Outcome.PASS] - self._since[Outcome.FAIL]

    def _pair(self, rank: int, eggs: int, untried: int) -> list[int]:
        """The proposal and its neighbour as a round, if the guard can afford what may follow."""
        chosen = list(range(rank, min(rank + 1, untried) + 1))[: self._trials_left]
        affordable = guard.can_afford(
            chosen, eggs, untried, self._options.jobs, self._trials_allowed()
        )
        return self._space.pick(chosen) if affordable else []

    def _climb(self, eggs: int | None) -> list[int]:
        """With no top there is no worst case, so guard as if the top were at twice the guess."""
        space, guess = self._space, self._adviser.guess
        start = 0 if space.last_pass is None else space.last_pass + 1
        if guess is None or space.skip_count:
            return super()._pick()
        if start > guess:
            return space.pick(ranks.climbing(eggs, start - guess - 1, 0, 1))
        floors = 2 * guess + 2 - start
        allowed = worst_cost(eggs or floors, floors, Weights()) + guard.SPARE_TRIALS
        return space.pick(
            [guard.nearest_allowed(guess - start + 1, eggs or floors, floors, allowed, Weights())]
        )

    def _bound(self, untried: int) -> Bound:
        bound = super()._bound(untried)
        if not bound.trials or (eggs := self._free_eggs() or untried) == 1:
            return bound
        weights = ranks.usable(self._ledger.weights, untried)
        if self._options.jobs > 1:
            trials = failures = max(bound.trials, self._trials_allowed())
        else:
            cost = self._allowance(eggs, untried, weights) - max(weights)
            trials, failures = depth_bound(eggs, cost, weights), cost // weights.breaks + 1
        check = self._space.unverified is not None
        trials = min(trials, untried) + check
        trials = min(trials, self._trials_left or trials)
        failures = min(failures + check, trials, self._ledger.eggs_left or trials)
        return Bound(trials, failures, trials, bound.exact)
