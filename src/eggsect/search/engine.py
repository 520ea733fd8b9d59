"""The state machine behind `Search`, `find` and every search command. It works in indexes."""

from typing import Generic, NamedTuple, SupportsIndex, TypeVar

from eggsect.errors import InputError
from eggsect.puzzle.checks import count, egg_count
from eggsect.puzzle.costs import EQUAL, Cost, Weights, exact_cost
from eggsect.puzzle.nodes import dearest_node, depth_bound
from eggsect.puzzle.rounds import fewest_rounds
from eggsect.search.outcomes import Outcome, Result, Status
from eggsect.search.policies import ranks as strategy
from eggsect.search.spaces.graph import CommitGraph
from eggsect.search.spaces.line import Line
from eggsect.search.timings import Timings
from eggsect.search.values.base import Values

T = TypeVar("T")

OPEN_ENDED_TRIALS = 200


class Observation(NamedTuple):
    position: int
    outcome: Outcome
    seconds: float | None
    round: int


class Outlook(NamedTuple):
    """The most that is still to come, if nothing is skipped and the values stand in a row."""

    trials: int
    failures: int
    rounds: int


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
        jobs: SupportsIndex = 1,
    ) -> None:
        self.values = values
        self.eggs = egg_count(eggs, floors=1)
        self.jobs = count("jobs", jobs, least=1)
        given = Weights.of(exact_cost("pass_cost", pass_cost), exact_cost("fail_cost", fail_cost))
        # Several jobs minimise rounds, and costs play no part.
        self._given = given if self.jobs == 1 else EQUAL
        self.learn_costs = learn_costs and self.jobs == 1
        if max_trials is None and values.count is None:
            max_trials = OPEN_ENDED_TRIALS
        self.max_trials = None if max_trials is None else count("max_trials", max_trials, least=1)
        self.window = CommitGraph(values.parents) if values.parents else Line(values.count)
        self.timings = Timings()
        self.outcomes: dict[int, Outcome] = {}
        self.failures = 0
        self.rounds = 0
        self.conflict: tuple[int, int] | None = None  # A failure, and a pass beyond it.
        self._bounds_before_round: tuple[int | None, int | None] = None, None
        self._held: list[int] = []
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
    def trials_left(self) -> int | None:
        return None if self.max_trials is None else max(0, self.max_trials - self.trials)

    @property
    def done(self) -> bool:
        exhausted = self.window.untried == 0 and self.window.unverified is None
        return exhausted or self.eggs_left == 0 or self.trials_left == 0 or bool(self.conflict)

    def next_round(self) -> list[int]:
        """The indexes to try now, safest first; none once the search is done."""
        if self._next is None:
            window = self.window
            if self.done:
                self._next = []
            elif window.untried == 0 and window.unverified is not None:
                self._next = [window.unverified]
            else:
                self._next = window.pick(self._ranks()[: self.trials_left])
        return self._next

    def _ranks(self) -> list[int]:
        window, free = self.window, self._free_eggs()
        if isinstance(window, Line) and window.untried is None:
            jobs = min(self.jobs, self.trials_left or 1)
            return strategy.climbing(free, window.start, window.skip_count, jobs)
        untried = window.untried or 0
        eggs = free or untried
        if eggs > 1 and window.skip_count in strategy.STRETCH:
            return strategy.clear_of_skips(
                eggs, untried, self.weights, self.jobs, window.skip_ranks()
            )
        return strategy.planned(eggs, untried, self.weights, self.jobs)

    def _free_eggs(self) -> int | None:
        """The eggs that no lost trial holds. One is always free, or nothing could go on."""
        if self.eggs_left is None:
            return None
        held = sum(self.window.contradiction(index, Outcome.FAIL) is None for index in self._held)
        return max(1, self.eggs_left - held)

    def hold(self, index: int) -> None:
        """A trial was lost in another's crash. It keeps its egg until it is known to pass."""
        self._held.append(index)
        self._next = None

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

    def round_when_told(self, index: int) -> int:
        """A value that was skipped and is now settled is still one trial, and one round."""
        return self.rounds + (index not in self.outcomes)

    def record(self, observation: Observation) -> None:
        """Take in a fact. One that contradicts another ends the search, and voids its round."""
        index, outcome, seconds, round_number = observation
        window = self.window
        if round_number != self.rounds:
            self._bounds_before_round = window.last_pass, window.first_fail
        self.rounds = round_number
        self.outcomes[index] = outcome
        self.failures += outcome is Outcome.FAIL
        if seconds is not None:
            self.timings.add(outcome, seconds)
        if (other := window.contradiction(index, outcome)) is None:
            window.narrow(index, outcome)
        else:
            self.conflict = (index, other) if outcome is Outcome.FAIL else (other, index)
        self._next = None

    def add_recovery(self, seconds: float) -> None:
        self.timings.add_recovery(seconds)
        self._next = None

    @property
    def status(self) -> Status:
        if not self.done:
            return "searching"
        if self.conflict or self.window.untried != 0 or self.window.skip_count:
            return "inconclusive"
        if self.window.first_fail is None:
            return "all_pass"
        return "all_fail" if self.window.last_pass is None else "found"

    def result(self) -> Result[T]:
        window, at = self.window, self.values.at
        bounds = (
            self._bounds_before_round if self.conflict else (window.last_pass, window.first_fail)
        )
        last_pass, first_fail = (None if index is None else at(index) for index in bounds)
        return Result(
            self.status,
            last_pass,
            first_fail,
            self.trials,
            self.failures,
            self.rounds,
            skipped=tuple(map(at, window.skipped)),
            conflict=tuple(map(at, self.conflict or ())),
        )

    def outlook(self) -> Outlook | None:
        """By the present costs; None while the values have no end."""
        untried = self.window.untried
        if untried is None:
            return None
        eggs, weights = self._free_eggs() or untried, strategy.usable(self.weights, untried)
        if not untried:
            trials = failures = rounds = 0
        elif self.jobs > 1:
            rounds = fewest_rounds(eggs, untried, self.jobs)
            trials = failures = min(untried, rounds * min(self.jobs, eggs))
        else:
            cost = dearest_node(eggs, untried, weights)
            trials = rounds = depth_bound(eggs, cost, weights)
            failures = cost // weights.breaks + 1
        check = self.window.unverified is not None
        trials = min(trials + check, self.trials_left or trials + check)
        return Outlook(
            trials,
            min(failures + check, trials, self.eggs_left or trials),
            min(rounds + check, trials),
        )
