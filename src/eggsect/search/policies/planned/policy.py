"""The policy that believes every result, and follows the optimal plan."""

from typing import Any

from eggsect.errors import InputError
from eggsect.inputs.values import Values
from eggsect.puzzle.nodes import dearest_node, depth_bound
from eggsect.puzzle.rounds import fewest_rounds
from eggsect.search.policies.base import OPEN_ENDED_TRIALS, Bound, Outlook, Standing
from eggsect.search.policies.planned import ranks
from eggsect.search.policies.planned.closing_run import ClosingRun
from eggsect.search.record.events import End
from eggsect.search.record.ledger import Ledger
from eggsect.search.record.observations import Outcome, Reason, Status
from eggsect.search.spaces.base import Space
from eggsect.search.spaces.graph import CommitGraph
from eggsect.search.spaces.line import Line
from eggsect.search.spaces.mirror import Mirror


class Planned:
    def __init__(self, ledger: Ledger, values: Values[Any]) -> None:
        self._ledger, self._values, self._options = ledger, values, ledger.options
        self._reach = None if values.count else values.reach
        self._space: Space = Line(values.count, self._reach)
        if ancestry := values.ancestry:
            self._space = Mirror(ancestry) if ancestry.mirrored else CommitGraph(ancestry)
        self._max_trials = self._options.max_trials or (None if values.count else OPEN_ENDED_TRIALS)
        self._outcomes: dict[int, Outcome] = {}
        self._conflict: tuple[int, ...] = ()
        self._bounds_before_round: tuple[int | None, int | None] = None, None
        self._read = self._round = 0
        self._closing_run = ClosingRun()

    def _catch_up(self) -> Space:
        """Take in the ledger's newest results. Returns the space as it then is."""
        results = self._ledger.results
        while self._read < len(results):
            end = results[self._read]
            self._read += 1
            self._take_in(self._values.position(end.value), end)
        return self._space

    def _take_in(self, index: int, end: End) -> None:
        """A result that contradicts another ends the search, and voids its round."""
        space, outcome, round_number = self._space, end.outcome, end.round
        if round_number != self._round and not self._conflict:
            self._bounds_before_round = space.last_pass, space.first_fail
        self._round = round_number
        self._outcomes[index] = outcome
        if (other := space.contradiction(index, outcome)) is None:
            space.narrow(index, outcome)
            self._closing_run.add(outcome, round_number, space.untried or 0)
        else:
            self._conflict = (index, other) if outcome is Outcome.FAIL else (other, index)

    @property
    def trials(self) -> int:
        """A value that was skipped and is now settled is still one trial."""
        self._catch_up()
        return len(self._outcomes)

    @property
    def _trials_left(self) -> int | None:
        return None if self._max_trials is None else max(0, self._max_trials - self.trials)

    @property
    def done(self) -> bool:
        space = self._catch_up()
        exhausted = space.untried == 0 and space.unverified is None
        spent = self._ledger.eggs_left == 0 or self._trials_left == 0
        return exhausted or spent or bool(self._conflict)

    def _free_eggs(self) -> int | None:
        """The eggs that no lost trial holds. One is always free, or nothing could go on."""
        left, held = self._ledger.eggs_left, self._ledger.held
        if left is None or not held:
            return left if left is None else max(1, left)
        indexes = (self._values.index(key) for key in held)
        return max(1, left - sum(index is not None and self.could_fail(index) for index in indexes))

    def next_round(self) -> list[int]:
        if self.done:
            return []
        space = self._space
        if space.untried == 0 and space.unverified is not None:
            return [space.unverified]
        if space.untried is None and self._reach is not None:
            return sorted({min(index, self._reach) for index in self._pick()})
        return self._pick()

    def _pick(self) -> list[int]:
        return self._space.pick(self._ranks()[: self._trials_left])

    def _ranks(self) -> list[int]:
        space, free, jobs = self._space, self._free_eggs(), self._options.jobs
        if (untried := space.untried) is None:
            cleared = 0 if space.last_pass is None else space.last_pass + 1
            jobs = min(jobs, self._trials_left or 1)
            return ranks.climbing(free, cleared, space.skip_count, jobs)
        eggs = free or untried
        if eggs == 1:
            return [1]
        if space.skip_count in ranks.STRETCH:
            return ranks.clear_of_skips(
                eggs, untried, self._ledger.weights, jobs, space.skip_ranks()
            )
        return ranks.planned(eggs, untried, self._ledger.weights, jobs)

    def is_open(self, index: int) -> bool:
        return index in self._catch_up()

    def could_fail(self, index: int) -> bool:
        return self._catch_up().contradiction(index, Outcome.FAIL) is None

    def is_news(self, index: int, outcome: Outcome) -> bool:
        space, at, known = self._catch_up(), self._values.at, self._outcomes.get(index)
        if known is outcome:
            return False
        if known not in (None, Outcome.SKIP):
            raise InputError(f"{at(index)!r} is already recorded as a {known.value}")
        if (other := space.contradiction(index, outcome)) is not None:
            raise InputError(
                f"a {outcome.value} at {at(index)!r} contradicts the "
                f"{self._outcomes[other].value} at {at(other)!r}"
            )
        if index not in space and self.done:
            raise InputError(f"the search is over, and {at(index)!r} is already settled")
        return True

    def round_when_told(self, index: int) -> int:
        self._catch_up()
        return self._ledger.rounds + (index not in self._outcomes)

    def standing(self) -> Standing:
        space = self._catch_up()
        bounds = (space.last_pass, space.first_fail)
        narrowed = bounds[0] is not None and not space.untried and not self._conflict
        return Standing(
            *self._status(),
            *(self._bounds_before_round if self._conflict else bounds),
            tuple(space.skipped),
            self._conflict,
            self._closing_run.length_if_unlikely() if narrowed else 0,
        )

    def _status(self) -> tuple[Status, Reason | None]:
        space = self._space
        if not self.done:
            return "searching", None
        if self._conflict:
            return "inconclusive", "conflict"
        unproved = space.unproved is not None
        if space.untried != 0 or (unproved and space.unverified is not None):
            return "inconclusive", "no_eggs" if self._ledger.eggs_left == 0 else "trial_limit"
        if space.skip_count or unproved:
            return "inconclusive", "skips"
        if space.first_fail is None:
            return "all_pass", None
        return "all_fail" if space.last_pass is None else "found", None

    def outlook(self) -> Outlook:
        space, first, last = self._catch_up(), None, None
        if isinstance(space, Line):
            first, last = space.start, None if space.stop is None else space.stop - 1
        bound = None if space.untried is None else self._bound(space.untried)
        return Outlook(space.untried, first, last, self._trials_left, bound)

    def _bound(self, untried: int) -> Bound:
        space, jobs = self._space, self._options.jobs
        eggs, weights = self._free_eggs() or untried, ranks.usable(self._ledger.weights, untried)
        if not untried or self.done:
            trials = failures = rounds = 0
        elif jobs > 1:
            rounds = fewest_rounds(eggs, untried, jobs)
            trials = failures = min(untried, rounds * min(jobs, eggs))
        else:
            cost = dearest_node(eggs, untried, weights)
            trials = rounds = depth_bound(eggs, cost, weights)
            failures = cost // weights.breaks + 1
        check = space.unverified is not None
        trials = min(trials + check, self._trials_left or trials + check)
        learning = self._options.learn_costs and jobs == 1
        return Bound(
            trials,
            min(failures + check, trials, self._ledger.eggs_left or trials),
            min(rounds + check, trials),
            exact=space.is_linear and not (learning or space.skip_count),
        )
