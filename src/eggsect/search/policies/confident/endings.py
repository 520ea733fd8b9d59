"""When a search with a confidence may end, and which runs must witness the ending first."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from eggsect.puzzle.nodes import least
from eggsect.search.policies.base import Standing
from eggsect.search.policies.confident.cells import Runs
from eggsect.search.policies.confident.posterior import Posterior
from eggsect.search.record.ledger import Ledger
from eggsect.search.record.observations import Outcome, Status

_RANDOM_BEYOND_DOUBT = 0.995
_MOST_RISK_ON_A_RISE = 0.1
# Failures in a row that call for a check of the rig, and that then show it to be dead.
_UPSETS, _DEAD = 5, 6


class Decision(NamedTuple):
    """An ending, or else the runs that must come next, or neither if the choice is free."""

    ending: Standing | None = None
    runs: tuple[int, ...] = ()
    cause: str | None = None


class Endings:
    def __init__(self, runs: Runs, count: int | None, ledger: Ledger) -> None:
        self._runs, self._count, self._wanted = runs, count, ledger.options.confidence or 1
        self._eggs_left, weights = ledger.eggs_left, ledger.weights
        self._shuns_failures = self._eggs_left is not None or weights.breaks > 3 * weights.survives

    def decide(self, posterior: Posterior) -> Decision:
        return self._check_the_rig() or self._conclude(posterior)

    def _first_not_skipped(self, index: int, direction: int) -> int | None:
        while index in self._runs.skipped:
            index += direction
        return index if 0 <= index < (self._count or index + 1) else None

    def _since_the_last_pass(self) -> Iterator[int]:
        for index, outcome, _ in reversed(self._runs.order):
            if outcome is Outcome.PASS:
                return
            if outcome is Outcome.FAIL:
                yield index

    def _check_the_rig(self) -> Decision | None:
        """When values that passed keep failing, see whether even the safest one does."""
        safest, highest_pass = self._first_not_skipped(0, 1), max(self._runs.passes, default=-1)
        upsets = [index for index in self._since_the_last_pass() if index <= highest_pass]
        if len(upsets) < _UPSETS or safest is None:
            return None
        if len(upsets) >= _UPSETS + _DEAD and upsets.count(safest) >= _DEAD:
            return Decision(Standing("inconclusive", "conflict", None, None), cause="dead")
        return Decision(runs=(safest,))

    def _conclude(self, posterior: Posterior) -> Decision:
        """An ending needs the confidence, and then runs that witness it."""
        if posterior.rise >= max(0.9, 1 - (1 - self._wanted) * 0.6):
            return self._gradual(posterior)
        if posterior.flat >= min(self._wanted, 0.9):
            return self._flat(posterior)
        for chance, last_pass, first_fail, skipped in posterior.cells.answers(posterior.steps, 1):
            if chance < self._needed(posterior, first_fail):
                break
            if first_fail is not None and self._needs_to_fail_again(posterior, first_fail):
                return Decision(runs=(first_fail,))
            if last_pass is not None and not self._has_just_passed(last_pass):
                return Decision(runs=(last_pass,))
            if skipped:
                return Decision(Standing("inconclusive", "skips", last_pass, first_fail, skipped))
            if first_fail is None:
                return Decision(Standing("all_pass", None, last_pass, None))
            status: Status = "all_fail" if last_pass is None else "found"
            return Decision(Standing(status, None, last_pass, first_fail))
        return Decision()

    def _needed(self, posterior: Posterior, first_fail: int | None) -> float:
        """The odds run high if the test errs both ways, or if one failure can't be rechecked."""
        good, bad = posterior.rates() or (0, 1)
        errs_both_ways = (good > 0.025 and bad < 0.8) or (good > 0.16 and bad < 0.95)
        share_of_doubt = 0.2 if errs_both_ways else 1
        if self._eggs_left == 1 and first_fail is not None and self._runs.fails[first_fail] < 2:
            share_of_doubt = 0.2
        return 1 - (1 - self._wanted) * share_of_doubt

    def _needs_to_fail_again(self, posterior: Posterior, first_fail: int) -> bool:
        """A stray failure at the first fail is the commonest way to a wrong answer."""
        passes, fails = self._runs.passes, self._runs.fails
        flaky = max(passes, default=-1) >= min(fails, default=self._runs.highest + 1)
        rarely = passes[first_fail] > 1 and (posterior.rates() or (0, 1))[1] < 0.75
        if self._eggs_left == 1 or not (flaky or self._shuns_failures):
            return not fails[first_fail]
        return fails[first_fail] < (3 if rarely and self._eggs_left is None else 2)

    def _has_just_passed(self, index: int) -> bool:
        """So the rig still worked after the last failure."""
        order = self._runs.order
        last_round = takewhile(lambda run: run[2] == order[-1][2], reversed(order))
        failed = any(outcome is Outcome.FAIL for _, outcome, _ in last_round)
        return bool(order) and order[-1][:2] == (index, Outcome.PASS) and not failed

    def _gradual(self, posterior: Posterior) -> Decision:
        most, count = min(1 - self._wanted, _MOST_RISK_ON_A_RISE), posterior.cells.count
        too_risky = least(lambda it: it >= count or posterior.heights([it])[0] > most)
        if (safe := self._first_not_skipped(too_risky - 1, -1)) is None:
            safest = self._first_not_skipped(0, 1) or 0
            if not self._runs.fails[safest] and self._runs.passes[safest] < 20:
                return Decision(runs=(safest,))
            return Decision(Standing("inconclusive", "conflict", None, None), cause="no safe value")
        latest = self._runs.order[-1][0]
        risk, best = posterior.heights([latest, safe])
        if not (self._has_just_passed(latest) and best / 8 <= risk <= most):
            return Decision(runs=(safe,))
        first_fail = min((index for index in self._runs.fails if index > latest), default=None)
        return Decision(Standing("gradual", None, latest, first_fail))

    def _flat(self, posterior: Posterior) -> Decision:
        """The boundary may lie very near an end, where the odds alone would never look."""
        passes, fails, count = self._runs.passes, self._runs.fails, posterior.cells.count
        safest, riskiest = self._first_not_skipped(0, 1), self._first_not_skipped(count - 1, -1)
        if safest is None or riskiest is None:
            return Decision()
        if fails and fails[safest] < 2:
            turn = passes[riskiest] + fails[riskiest] < passes[safest] + fails[safest]
            return Decision(runs=(riskiest if turn else safest,))
        if passes and passes[riskiest] < 2:
            return Decision(runs=(riskiest,))
        if passes and fails and posterior.flat >= _RANDOM_BEYOND_DOUBT:
            return Decision(Standing("inconclusive", "conflict", None, None), cause="random")
        if (passes and fails) or posterior.flat < self._wanted or not self._runs.order:
            return Decision()
        if hidden := tuple(range(safest) if fails else range(riskiest + 1, count)):
            bounds = (None, safest) if fails else (riskiest, None)
            return Decision(Standing("inconclusive", "skips", bounds[0], bounds[1], hidden))
        if fails:
            return Decision(Standing("all_fail", None, None, safest))
        return Decision(Standing("all_pass", None, riskiest, None) if self._count else None)
