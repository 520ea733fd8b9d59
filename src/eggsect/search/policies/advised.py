"""The policy that takes advice from a guess or a measurement, under a guard.

Advice only proposes. The search may cost two trials more than the plan's worst case, and a proposal
is moved to the nearest value that keeps that promise. So no advice can make the answer wrong.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from eggsect.puzzle.costs import Weights
from eggsect.puzzle.nodes import depth_bound, least, node_count, worst_cost
from eggsect.puzzle.rounds import fewest_rounds
from eggsect.search.events import End
from eggsect.search.ledger import Ledger
from eggsect.search.outcomes import Outcome
from eggsect.search.policies import fitting, hunch, ranks
from eggsect.search.policies.base import Bound
from eggsect.search.policies.planned import Planned
from eggsect.search.values.base import Values

SPARE_TRIALS = 2
_POINTS_KEPT = 12


class Advised(Planned):
    """`usable` says how many of the eggs left the plan may count on."""

    def __init__(
        self, ledger: Ledger, values: Values[Any], usable: Callable[[int], int] = int
    ) -> None:
        super().__init__(ledger, values)
        self._usable, self._limit = usable, self._options.limit
        guess = self._options.guess
        self._guess = None if guess is None else values.guessed(guess)
        self._points: list[fitting.Point] = []
        # The eggs and the values when those first had an end, and the results since.
        self._outset = None if values.count is None else (self._options.eggs, self._space.untried)
        self._since = dict.fromkeys(Outcome, 0)

    def _take_in(self, index: int, end: End) -> None:
        super()._take_in(index, end)
        if self._outset:
            self._since[end.outcome] += 1
        elif self._space.untried is not None:
            self._outset = self._options.eggs and self._options.eggs - 1, self._space.untried
        passed = end.outcome is Outcome.PASS
        # A number that doesn't explain its trial's outcome would mislead.
        if self._limit and end.measured is not None and self._limit.allows(end.measured) == passed:
            self._points.append(fitting.Point(self._place(index), end.measured, passed))
            del self._points[:-_POINTS_KEPT]

    def _place(self, index: int) -> float:
        number = self._values.number(index)
        return float(max(-(10**300), min(10**300, index if number is None else number)))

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
        if (wanted := self._proposal(eggs, weights)) is None:
            return super()._pick()
        index, rank = space.nearest(wanted)
        if self._options.jobs > 1:
            return self._pair(rank, eggs, untried) or super()._pick()
        allowed = _guarded(rank, eggs, untried, self._allowance(eggs, untried, weights), weights)
        return [index] if allowed == rank else space.pick([allowed])

    def _window(self) -> tuple[int, int]:
        """The least and the most that the first failing index can be."""
        space, count = self._space, self._values.count or 0
        assert space.untried
        [low], [high] = space.pick([1]), space.pick([space.untried])
        return (
            (low, high + 1) if space.is_linear else (min(low, high), min(count, max(low, high) + 1))
        )

    def _proposal(self, eggs: int, weights: Weights) -> int | None:
        low, high = self._window()
        if (fitted := self._fitted(low, high)) is not None:
            # A far fit may overshoot by a little, and spend one of few eggs on next to nothing.
            return fitted - max(0, fitted - low) // 100 if eggs <= 3 else fitted
        if self._guess is None:
            return None
        for index in (self._guess, self._guess + 1):
            if index in self._space and index not in self._outcomes:
                return index
        total = self._values.count or high
        return hunch.split(self._guess + 1, low, high, total + 1, eggs, weights)

    def _fitted(self, low: int, high: int) -> int | None:
        """The last index on the good side of the limit, unless the results already rule it out."""
        if not self._limit or abs(self._limit.bound) > 10**300:
            return None
        limit = float(self._limit.bound)
        if (crossing := fitting.crossing(self._points, limit)) is None:
            return self._for_a_second_point(low, high, limit)
        last = (self._values.count or high + 1) - 1
        first, stop = max(0, low - 2), min(high + 1, last)
        sign = 1 if self._place(first) <= self._place(stop) else -1
        slack = abs(crossing) * 1e-9  # So that a value exactly at the limit counts as good.
        good = (
            first
            + _count_while(
                lambda n: sign * self._place(first + n) <= sign * crossing + slack, stop - first + 1
            )
            - 1
        )
        ruled_out = (good < low - 2 and low > 0) or (
            good > high and self._space.first_fail is not None
        )
        return None if ruled_out else good

    def _for_a_second_point(self, low: int, high: int, limit: float) -> int | None:
        """Until there is a slope, look on the side that gives useful numbers."""
        if self._guess is not None or self._options.jobs > 1 or len(self._points) > 3:
            return None
        if self._since[Outcome.FAIL] and all(point.passed for point in self._points):
            return (
                low + (high - low) // 8
                if len(self._points) < 2 and self._since[Outcome.FAIL] <= 2
                else None
            )
        cheap = self._options.eggs is None and self._ledger.weights.breaks == 1
        is_loss = self._options.at_most == 0 and not self._outcomes
        return (
            high - 1
            if cheap and (is_loss or fitting.wants_a_failure(self._points, limit))
            else None
        )

    def _allowance(self, eggs: int, untried: int, weights: Weights) -> int:
        """What the rest may cost: never less than the plan needs, whatever a caller has told."""
        first_eggs, first_untried = self._outset_for_the_plan()
        weights_then = ranks.usable(weights, first_untried)
        needed = worst_cost(eggs, untried, weights)
        if weights_then != weights:
            return needed
        spent = self._since[Outcome.PASS] * weights[0] + self._since[Outcome.FAIL] * weights[1]
        promised = worst_cost(first_eggs, first_untried, weights) + SPARE_TRIALS * max(weights)
        return max(promised - spent, needed)

    def _outset_for_the_plan(self) -> tuple[int, int]:
        assert self._outset
        eggs, untried = self._outset[0], self._outset[1] or 1
        return (self._usable(eggs) if eggs else untried), untried

    def _trials_allowed(self) -> int:
        """With jobs, the plan's worst case is its rounds times the trials that each can hold."""
        eggs, untried = self._outset_for_the_plan()
        promised = _most_trials(eggs, untried, self._options.jobs) + SPARE_TRIALS
        return promised - self._since[Outcome.PASS] - self._since[Outcome.FAIL]

    def _pair(self, rank: int, eggs: int, untried: int) -> list[int]:
        """The proposal and its neighbour as a round, if the guard can afford what may follow."""
        chosen = list(range(rank, min(rank + 1, untried) + 1))[: self._trials_left]
        left = self._trials_allowed() - len(chosen)
        gaps = [high - low - 1 for low, high in pairwise([0, *chosen, untried + 1])]
        for broken, gap in enumerate(reversed(gaps)):
            if gap and (
                eggs == broken or _most_trials(eggs - broken, gap, self._options.jobs) > left
            ):
                return []
        return self._space.pick(chosen) if left >= 0 else []

    def _climb(self, eggs: int | None) -> list[int]:
        """With no top there is no worst case, so guard as if the top were at twice the guess."""
        space, guess = self._space, self._guess
        start = 0 if space.last_pass is None else space.last_pass + 1
        if guess is None or space.skip_count:
            return super()._pick()
        if start > guess:
            return space.pick(ranks.climbing(eggs, start - guess - 1, 0, 1))
        floors = 2 * guess + 2 - start
        allowed = worst_cost(eggs or floors, floors, Weights()) + SPARE_TRIALS
        return space.pick([_guarded(guess - start + 1, eggs or floors, floors, allowed, Weights())])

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
        rounds = (
            min(trials, bound.rounds + trials - bound.trials) if self._options.jobs == 1 else trials
        )
        return Bound(
            trials,
            min(failures + check, trials, self._ledger.eggs_left or trials),
            rounds,
            bound.exact,
        )


def _guarded(rank: int, eggs: int, floors: int, allowed: int, weights: Weights) -> int:
    """The rank nearest to `rank` from which either outcome can be finished within `allowed`."""
    eggs, nodes_up_to = min(eggs, floors), allowed - max(weights)
    lowest = floors - node_count(eggs, nodes_up_to - weights.survives, weights)
    highest = 1 + node_count(eggs - 1, nodes_up_to - weights.breaks, weights)
    return max(1, lowest, min(rank, highest, floors))


def _most_trials(eggs: int, floors: int, jobs: int) -> int:
    return min(floors, fewest_rounds(eggs, floors, jobs) * min(jobs, eggs))


def _count_while(holds: Callable[[int], bool], most: int) -> int:
    return least(lambda number: number >= most or not holds(number))
