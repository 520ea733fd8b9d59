"""The policy for flaky trials: it doubts every result, and stops at a stated confidence."""

from typing import Any

from eggsect.inputs.values import Values
from eggsect.puzzle.counts import min_drops
from eggsect.search.policies.advised.policy import Advised
from eggsect.search.policies.base import OPEN_ENDED_TRIALS, Belief, Outlook, Standing
from eggsect.search.policies.confident import choosing
from eggsect.search.policies.confident.cells import Cells, LineCells, Runs
from eggsect.search.policies.confident.endings import Decision, Endings
from eggsect.search.policies.confident.graph_cells import GraphCells, MirroredCells
from eggsect.search.policies.confident.posterior import Posterior
from eggsect.search.policies.planned import ranks
from eggsect.search.record.ledger import Ledger
from eggsect.search.record.observations import Outcome, Reason

SPARE_TRIALS = 1000
_FURTHEST = 2**100  # An open range that still mixes passes and failures here has no boundary.


class Confident:
    def __init__(self, ledger: Ledger, values: Values[Any]) -> None:
        self._ledger, self._values, self._options = ledger, values, ledger.options
        self._wanted = self._options.confidence or 1
        ancestry = values.ancestry
        self._graph: GraphCells | MirroredCells | None = None
        if ancestry and not ancestry.is_linear:
            self._graph = MirroredCells(ancestry) if ancestry.mirrored else GraphCells(ancestry)
        # Advice leads for as long as the results agree. It steers, and adds nothing to the odds.
        self._guide = Advised(ledger, values, self._usable) if ledger.options.has_advice else None
        self._furthest = _FURTHEST if values.count or values.reach is None else values.reach + 1
        self._runs = Runs()
        self._state: tuple[Posterior, Decision] | None = None
        self._next: list[int] | None = None

    def _usable(self, eggs: int) -> int:
        return choosing.eggs_to_plan_with(eggs, self._ledger.failures)

    def _now(self) -> tuple[Posterior, Decision]:
        runs = self._runs
        for end in self._ledger.results[len(runs.order) :]:
            runs.add(self._values.position(end.value), end.outcome, end.round)
            self._state = self._next = None
        if self._state is None:
            posterior = Posterior(self._cells(), runs, may_rise=not self._values.ancestry)
            endings = Endings(runs, self._values.count, self._ledger)
            self._state = posterior, endings.decide(posterior)
        return self._state

    def _cells(self) -> Cells:
        if self._graph:
            self._graph.catch_up(self._runs)
            return self._graph
        if self._values.count:
            return LineCells(self._values.count, self._runs)
        highest = max(0, self._runs.highest)
        horizon = max(min(4 * highest + 16, self._furthest), highest + 1)
        return LineCells(horizon, self._runs, open_ended=True)

    @property
    def trials(self) -> int:
        return len(self._ledger.results)

    @property
    def _trials_left(self) -> int:
        """Without a limit from the user there is still one, so that no search runs for ever."""
        limit, count = self._options.max_trials, self._values.count
        if limit is None and count is None and not self._ledger.failures:
            limit = OPEN_ENDED_TRIALS
        elif limit is None:
            size, eggs = count or 2**20, self._options.eggs
            planned = min_drops(eggs and choosing.eggs_to_plan_with(eggs, 0), size)
            limit = SPARE_TRIALS + 2 * planned + 30 * size.bit_length()
        return max(0, limit - self.trials)

    def _shortage(self) -> Reason | None:
        if self._ledger.eggs_left == 0:
            return "no_eggs"
        if len(self._runs.skipped) == self._values.count:
            return "skips"
        return None if self._trials_left else "trial_limit"

    @property
    def done(self) -> bool:
        return bool(self._now()[1].ending or self._shortage())

    def _free_eggs(self) -> int | None:
        """A trial that was lost in a crash holds its egg until a value as risky passes."""
        if (left := self._ledger.eggs_left) is None:
            return None
        highest_pass, index = max(self._runs.passes, default=-1), self._values.index
        return max(1, left - sum((index(key) or 0) > highest_pass for key in self._ledger.held))

    def next_round(self) -> list[int]:
        posterior, decision = self._now()
        if self._next is None:
            self._next = (
                []
                if self.done
                else self._guided() or list(decision.runs) or self._choose(posterior)
            )
        return self._next

    def _guided(self) -> list[int]:
        return self._guide.next_round() if self._guide and self._ledger.eggs_left != 1 else []

    def _choose(self, posterior: Posterior) -> list[int]:
        free, options = self._free_eggs(), self._options
        eggs = free and self._usable(free)
        jobs = min(options.jobs, self._trials_left, max(1, (eggs or 2**30) // 2))
        if self._values.count is None and not self._runs.fails:
            cleared = 1 + self._runs.highest
            climb = [cleared + rank - 1 for rank in ranks.climbing(eggs, cleared, 0, jobs)]
            return climb if self._furthest == _FURTHEST else [min(climb[0], self._furthest - 1)]
        return choosing.best_runs(posterior, self._runs, self._ledger.weights, free, jobs)

    def is_open(self, index: int) -> bool:
        return True

    def could_fail(self, index: int) -> bool:
        return True

    def is_news(self, index: int, outcome: Outcome) -> bool:
        return True

    def round_when_told(self, index: int) -> int:
        return self._ledger.rounds + 1

    def standing(self) -> Standing:
        posterior, (ending, _, cause) = self._now()
        runs, sides = self._runs, posterior.sides(self._runs.tried)
        if ending is None:
            sure = (1 + self._wanted) / 2  # Each bound may take half of the doubt.
            reason = self._shortage()
            ending = Standing(
                "inconclusive" if reason else "searching",
                reason,
                max((index for index in runs.passes if sides[index][0] >= sure), default=None),
                min((index for index in runs.fails if sides[index][1] >= sure), default=None),
                tuple(sorted(runs.skipped)) if reason == "skips" else (),
            )
        answers = [] if cause or not sides else posterior.cells.answers(posterior.steps, 2)
        reached, rates = (answers[0].chance if answers else 0.0), None
        if ending.status == "gradual":
            reached, answers = posterior.rise, []
        elif ending.status in ("all_pass", "all_fail"):
            reached, answers = max(reached, posterior.flat), []
        elif runs.passes and runs.fails and not cause:
            rates = posterior.rates()
        likeliest = tuple((it.first_fail, it.chance) for it in answers if it.first_fail is not None)
        bad_chances = tuple((index, bad) for index, (_, bad) in sides.items())
        return ending._replace(belief=Belief(reached, rates, likeliest, bad_chances, cause))

    def outlook(self) -> Outlook:
        count, standing = self._values.count, self.standing()
        limit = self._trials_left if self._options.max_trials else None
        first = 0 if standing.last_pass is None else standing.last_pass
        last = (count and count - 1) if standing.first_fail is None else standing.first_fail
        untried = None if last is None else abs(last - first) + 1
        if self._values.ancestry:
            return Outlook(untried, None, None, limit, None)
        return Outlook(untried, first, last, limit, None)
