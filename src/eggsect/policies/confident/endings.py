"""When a search with a confidence may end, and which runs must witness the ending first."""

from math import inf
from typing import Any, NamedTuple

from eggsect.inputs.values import Values
from eggsect.puzzle.nodes import least
from eggsect.record import Ledger
from eggsect.record.findings import Misfit, Reason, Status

from . import rig
from .cells import Answer
from .choosing import first_not_skipped
from .crossing import Curves
from .plateaus import Plateau
from .posterior import Posterior

# benchmarks/flaky.py set all of these; its docstring says with which rows.
_SURE_OF_A_RISE, _DOUBT_LEFT_TO_A_RISE = 0.9, 0.6
_MOST_RISK_ON_A_RISE = 0.1
_MOST_CAUTION = 8  # A rise's last pass may be this many times safer than it need be.
_PASSES_AT_THE_FOOT = 20
_LOOKS_FLAT, _RANDOM_BEYOND_DOUBT = 0.9, 0.995
# A test errs both ways if good values fail more often, and bad ones less, than one of these pairs.
_ERRING_RATES = ((0.025, 0.8), (0.16, 0.95))
_DOUBT_LEFT_TO_HIGH_ODDS = 0.2
_RARELY_FAILS = 0.75
# Passes of a last pass that let a plateau show. A rise is often a plateau's edge, so it gets more.
_PASSES_AT_A_STEP, _PASSES_ON_A_RISE = 5, 8
# With noisy numbers, by benchmarks/noise.py. Fewer runs leave the model overconfident. After many,
# an interval that is a few times as wide will do.
_FEWEST_RUNS, _MANY_RUNS, _WIDE = 18, 40, 3
_LEAST_PASSING = 0.75


class Ending(NamedTuple):
    status: Status
    reason: Reason | None
    last_pass: int | None = None
    first_fail: int | None = None
    skipped: tuple[int, ...] = ()


class Decision(NamedTuple):
    """An ending, or else the runs that must come next, or neither if the choice is free."""

    ending: Ending | None = None
    runs: tuple[int, ...] = ()
    misfit: Misfit | None = None
    sureness: float = 0  # Of an ending that is not the posterior's likeliest step.


def _ending(last_pass: int | None, first_fail: int | None, skipped: tuple[int, ...]) -> Ending:
    if skipped:
        return Ending("inconclusive", "skips", last_pass, first_fail, skipped)
    if first_fail is None:
        return Ending("all_pass", None, last_pass, None)
    return Ending("all_fail" if last_pass is None else "found", None, last_pass, first_fail)


def _no_boundary(misfit: Misfit) -> Decision:
    return Decision(Ending("inconclusive", "conflict"), misfit=misfit)


class Endings:
    def __init__(self, ledger: Ledger, values: Values[Any], wanted: float) -> None:
        self._tally, self._count, self._wanted = ledger.tally(values), values.count, wanted
        self._are_commits = values.ancestry is not None
        self._eggs_left = ledger.eggs_left

    def decide(self, odds: Posterior | Curves) -> Decision:
        if decision := self._check_the_rig():
            return decision
        return self._conclude(odds) if isinstance(odds, Posterior) else self._by_numbers(odds)

    def _first_not_skipped(self, index: int, direction: int) -> int | None:
        index = first_not_skipped(self._tally, index, direction)
        return index if 0 <= index < (self._count or index + 1) else None

    def _witnessed(self, ending: Ending, sureness: float = 0, passes: int = 2) -> Decision:
        """The ending, once its last pass has so many `passes`, one of them in the last run."""
        tally, last = self._tally, ending.last_pass
        if last is None or (tally.passes[last] >= passes and tally.has_just_passed(last)):
            return Decision(ending, sureness=sureness)
        return Decision(runs=(last,))

    def _gradual_at(self, safe: int) -> Ending:
        return Ending("gradual", None, safe, self._tally.next_failure(safe))

    def _check_the_rig(self) -> Decision | None:
        for sign in (
            rig.death(self._tally, self._first_not_skipped(0, 1)),
            rig.carry_over(self._tally),
        ):
            if sign is not None:
                return _no_boundary(sign) if isinstance(sign, Misfit) else Decision(runs=(sign,))
        return None

    def _conclude(self, posterior: Posterior) -> Decision:
        """An ending needs the confidence, and then runs that witness it."""
        for answer in posterior.answers(1):
            if answer.chance >= self._needed(posterior, answer.first_fail):
                return self._step(posterior, answer)
        if posterior.rise >= max(_SURE_OF_A_RISE, 1 - (1 - self._wanted) * _DOUBT_LEFT_TO_A_RISE):
            return self._gradual(posterior)
        if posterior.flat >= min(self._wanted, _LOOKS_FLAT):
            return self._flat(posterior)
        return Decision()

    def _by_numbers(self, curves: Curves) -> Decision:
        tally, middle, runs = self._tally, curves.crossing.value, len(self._tally.order)
        safest = self._first_not_skipped(0, 1) or 0
        if curves.passing(safest) < _LEAST_PASSING:
            sure = curves.chance_between(None, safest)
            if sure >= 1 - curves.doubt and tally.fails[safest] > 1:
                return Decision(_ending(None, safest, tuple(range(safest))), sureness=sure)
            if runs >= _FEWEST_RUNS and tally.fails[safest] > 2:
                return _no_boundary(Misfit.NO_SAFE_VALUE)
            return Decision(runs=(safest,) if middle <= safest else ())
        below, above = self._first_not_skipped(middle, -1), self._first_not_skipped(middle + 1, 1)
        safe, sure = self._first_not_skipped(curves.safe, -1), curves.chance_between(below, above)
        if safe is None:
            return Decision(runs=(safest,))
        if sure >= 1 - 2 * curves.doubt and safe == below and (above or self._count):
            if above is not None and tally.fails[above] < (1 if self._eggs_left == 1 else 2):
                return Decision(runs=(above,))
            skipped = tuple(range(safe + 1, above or self._count or 0))
            return self._witnessed(_ending(safe, above, skipped), sure, passes=2)
        # A last egg that broke with a number leaves no further run, but shows a rig that works.
        is_spent = self._eggs_left == 0 and bool(tally.order[-1].end.seen.numbers)
        widest = _WIDE if is_spent or runs >= _MANY_RUNS else 1
        if curves.is_a_step or curves.width > widest or (runs < _FEWEST_RUNS - 1 and not is_spent):
            return Decision()
        latest = tally.order[-1].position
        if is_spent:
            latest = max((index for index in tally.passes if index <= safe), default=latest)
        elif not tally.has_just_passed(latest):
            return Decision(runs=(safe,))
        is_near = latest == safe or curves.is_near_the_safe_value(latest)
        if not is_near or tally.passes[latest] <= 3 * tally.fails[latest]:
            return Decision(runs=(safe,))
        return Decision(self._gradual_at(latest), sureness=self._wanted)

    def _step(self, posterior: Posterior, answer: Answer) -> Decision:
        _, last_pass, first_fail, skipped = answer
        if first_fail is not None and self._needs_to_fail_again(posterior, first_fail):
            return Decision(runs=(first_fail,))
        ending = _ending(last_pass, first_fail, skipped)
        return self._settle_a_plateau(last_pass) or self._tested(ending, 0, _PASSES_AT_A_STEP)

    def _needed(self, posterior: Posterior, first_fail: int | None) -> float:
        """The odds run high if the test errs both ways, or if one failure can't be rechecked."""
        good, bad = posterior.rates() or (0, 1)
        errs_both_ways = any(good > low and bad < high for low, high in _ERRING_RATES)
        failed_once = first_fail is not None and self._tally.fails[first_fail] < 2
        if errs_both_ways or (failed_once and self._eggs_left == 1):
            return 1 - (1 - self._wanted) * _DOUBT_LEFT_TO_HIGH_ODDS
        return self._wanted

    def _needs_to_fail_again(self, posterior: Posterior, first_fail: int) -> bool:
        """A stray failure at the first fail is the commonest way to a wrong answer."""
        passes, fails = self._tally.passes, self._tally.fails
        rarely = passes[first_fail] > 1 and (posterior.rates() or (0, 1))[1] < _RARELY_FAILS
        if self._eggs_left == 1:
            return not fails[first_fail]
        return fails[first_fail] < (3 if rarely and self._eggs_left is None else 2)

    def _settle_a_plateau(self, last_pass: int | None) -> Decision | None:
        """None if the last pass is as safe as the values before it, or no good value has failed."""
        tally = self._tally
        if last_pass is None or self._are_commits or min(tally.fails, default=inf) > last_pass:
            return None
        plateau = Plateau(tally, last_pass, self._wanted)
        if plateau.is_ruled_out:
            return None
        if (safe := plateau.last_before()) is None:
            return Decision(runs=(plateau.most_telling(),))
        return self._witnessed(self._gradual_at(safe), plateau.chance)

    def _tested(self, ending: Ending, sureness: float, passes: int) -> Decision:
        """If no good value has failed, a few more `passes` give a plateau the chance to show."""
        looks_clean = min(self._tally.fails, default=inf) > (ending.last_pass or 0)
        return self._witnessed(ending, sureness, passes if looks_clean else 2)

    def _gradual(self, posterior: Posterior) -> Decision:
        most, count = min(1 - self._wanted, _MOST_RISK_ON_A_RISE), posterior.cells.count
        too_risky = least(lambda it: it >= count or posterior.heights([it])[0] > most)
        if (safe := self._first_not_skipped(too_risky - 1, -1)) is None:
            safest = self._first_not_skipped(0, 1) or 0
            if not self._tally.fails[safest] and self._tally.passes[safest] < _PASSES_AT_THE_FOOT:
                return Decision(runs=(safest,))
            plateau = self._settle_a_plateau(max(self._tally.passes, default=None))
            return plateau or _no_boundary(Misfit.NO_SAFE_VALUE)
        if decision := self._settle_a_plateau(safe):
            return decision
        latest = self._tally.order[-1].position
        risk, best = posterior.heights([latest, safe])
        if not (self._tally.has_just_passed(latest) and best / _MOST_CAUTION <= risk <= most):
            return Decision(runs=(safe,))
        return self._tested(self._gradual_at(latest), posterior.rise, _PASSES_ON_A_RISE)

    def _flat(self, posterior: Posterior) -> Decision:
        """The boundary may lie very near an end, where the odds alone would never look."""
        passes, fails, count = self._tally.passes, self._tally.fails, posterior.cells.count
        safest, riskiest = self._first_not_skipped(0, 1), self._first_not_skipped(count - 1, -1)
        if safest is None or riskiest is None:
            return Decision()
        if fails and fails[safest] < 2:
            turn = passes[riskiest] + fails[riskiest] < passes[safest] + fails[safest]
            return Decision(runs=(riskiest if turn else safest,))
        if passes and passes[riskiest] < 2:
            return Decision(runs=(riskiest,))
        if passes and fails and posterior.flat >= _RANDOM_BEYOND_DOUBT:
            return _no_boundary(Misfit.RANDOM)
        if (passes and fails) or posterior.flat < self._wanted or not self._tally.order:
            return Decision()
        if fails:
            return Decision(_ending(None, safest, tuple(range(safest))))
        hidden = tuple(range(riskiest + 1, count))
        return Decision(_ending(riskiest, None, hidden) if hidden or self._count else None)
