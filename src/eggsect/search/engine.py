"""The state machine behind `Search`, `find` and every search command. It works in indexes."""

from typing import Generic, NamedTuple, SupportsIndex, TypeVar

from eggsect.errors import InputError
from eggsect.puzzle.checks import count, egg_count
from eggsect.puzzle.costs import Cost, Weights, exact_cost
from eggsect.puzzle.nodes import dearest_node, depth_bound
from eggsect.search import strategy
from eggsect.search.learning import Timings
from eggsect.search.outcomes import Outcome, Result, Status
from eggsect.search.values import Values
from eggsect.search.window import Line

T = TypeVar("T")

OPEN_ENDED_TRIALS = 200


class Observation(NamedTuple):
    position: int
    outcome: Outcome
    seconds: float | None
    round: int


class Outlook(NamedTuple):
    """The most that is still to come, if nothing is skipped."""

    trials: int
    failures: int


class Engine(Generic[T]):
    """Everything here follows from the observations recorded, so resuming is replaying them."""

    def __init__(
        self,
        values: Values[T],
        *,
        eggs: SupportsIndex | None,
        pass_cost: Cost,
        fail_cost: Cost,
        learn_costs: bool,
        max_trials: SupportsIndex | None,
    ) -> None:
        self.values = values
        self.eggs = egg_count(eggs, floors=1)
        self.learn_costs = learn_costs
        self._given = Weights.of(
            exact_cost("pass_cost", pass_cost), exact_cost("fail_cost", fail_cost)
        )
        if max_trials is None and values.count is None:
            max_trials = OPEN_ENDED_TRIALS
        self.max_trials = None if max_trials is None else count("max_trials", max_trials, least=1)
        self.window = Line(values.count)
        self.timings = Timings()
        self.outcomes: dict[int, Outcome] = {}
        self.failures = 0
        self.rounds = 0
        self._next: list[int] | None = None

    @property
    def trials(self) -> int:
        return len(self.outcomes)

    @property
    def eggs_left(self) -> int | None:
        return None if self.eggs is None else self.eggs - self.failures

    @property
    def weights(self) -> Weights:
        return self.timings.weights(self._given) if self.learn_costs else self._given

    @property
    def at_trial_limit(self) -> bool:
        return self.max_trials is not None and self.trials >= self.max_trials

    @property
    def done(self) -> bool:
        return self.window.untried == 0 or self.eggs_left == 0 or self.at_trial_limit

    def next_round(self) -> list[int]:
        """The indexes to try now, safest first; none once the search is done."""
        if self._next is None:
            self._next = [] if self.done else self.window.pick(self._ranks())
        return self._next

    def _ranks(self) -> list[int]:
        untried, skips = self.window.untried, len(self.window.skipped)
        if untried is None:
            return strategy.climbing(self.eggs_left, self.window.start, skips)
        eggs = self.eggs_left or untried
        if eggs > 1 and skips in strategy.STRETCH:
            return strategy.clear_of_skips(eggs, untried, self.weights, self.window.skip_ranks())
        return strategy.planned(eggs, untried, self.weights)

    def is_news(self, index: int, outcome: Outcome) -> bool:
        """Whether a caller's claim should be recorded. Raises if it can't be true or afforded."""
        known = self.outcomes.get(index)
        if known is outcome:
            return False
        value = self.values.at(index)
        if known not in (None, Outcome.SKIP):
            raise InputError(f"{value!r} is already recorded as a {known.value}")
        if (other := self.window.contradiction(index, outcome)) is not None:
            raise InputError(
                f"a {outcome.value} at {value!r} contradicts the {self.outcomes[other].value} at "
                f"{self.values.at(other)!r}"
            )
        if self.done and index not in self.window:
            raise InputError(f"the search is over, and {value!r} is already settled")
        if outcome is Outcome.FAIL and self.eggs_left == 0:
            raise InputError("no egg is left for another failure")
        return True

    def record(self, observation: Observation) -> None:
        index, outcome, seconds, self.rounds = observation
        self.outcomes[index] = outcome
        self.failures += outcome is Outcome.FAIL
        if seconds is not None:
            self.timings.add(outcome, seconds)
        self.window.narrow(index, outcome)
        self._next = None

    def add_recovery(self, seconds: float) -> None:
        self.timings.add_recovery(seconds)
        self._next = None

    @property
    def status(self) -> Status:
        if not self.done:
            return "searching"
        if self.window.untried != 0 or self.window.skipped:
            return "inconclusive"
        if self.window.first_fail is None:
            return "all_pass"
        return "all_fail" if self.window.last_pass is None else "found"

    def result(self) -> Result[T]:
        last_pass, first_fail = (
            None if index is None else self.values.at(index)
            for index in (self.window.last_pass, self.window.first_fail)
        )
        skipped = tuple(map(self.values.at, self.window.skipped))
        return Result(
            self.status, last_pass, first_fail, self.trials, self.failures, self.rounds, skipped
        )

    def outlook(self) -> Outlook | None:
        """By the present costs; None while the values have no end."""
        untried = self.window.untried
        if self.done or untried is None:
            return Outlook(0, 0) if self.done else None
        eggs, weights = self.eggs_left or untried, strategy.usable(self.weights, untried)
        cost = dearest_node(eggs, untried, weights)
        trials = depth_bound(eggs, cost, weights)
        if self.max_trials is not None:
            trials = min(trials, self.max_trials - self.trials)
        return Outlook(trials, min(eggs, trials, cost // weights.breaks + 1))
