"""Whether one limit's numbers have noise, and whether it is enough to turn a verdict."""

from fractions import Fraction
from math import gcd, inf, lcm, log
from typing import NamedTuple

from eggsect.inputs.amounts import exact

from .limits import Limit
from .observations import SKIP, Observation
from .tally import Tried

# Noise matters to a number that is this many times as far from its limit. One difference can be
# small by luck, so few get a wider berth. Set by the steps of benchmarks/noise.py.
_TIMES_THE_NOISE, _MORE_FOR_FEW = 5, 15
_CLEARLY = 5  # A trend is this many times the largest move against it.
_COMPARED = 8  # Of the latest numbers, with each new one. A long climb has too many for all.
_ROUNDING, _LEAST_RATIO, _LARGEST = 1e-9, 1e-30, 10**300


class Point(NamedTuple):
    """`excess` is how far a run's number was on the wrong side of the limit, as a log ratio.

    Against a limit that is zero or negative, it is a plain difference.
    """

    position: int
    excess: float


class Noise:
    """Noise shows when a value's number differs between runs, or a riskier one measures better."""

    def __init__(self, limits: tuple[Limit, ...], place: int, *, in_a_row: bool) -> None:
        self._limits, self.place, self._in_a_row = limits, place, in_a_row
        self.limit = limits[place]
        self.points: list[Point] = []
        self.matters = False  # Whether a number was so near the limit that its verdict may be luck.
        self.same = self.different = self._reversals = 0
        self._latest: dict[int, float] = {}
        self._printed: dict[int, Fraction] = {}
        self._spread = self._gain = self._loss = 0.0
        self._nearest = self._best = inf

    def excess(self, seen: Observation) -> float | None:
        number, bound = seen.compared(self._limits, self.place), self.limit.bound
        if number is None or abs(bound) > _LARGEST:
            return None
        over = (
            log(max(number / bound, _LEAST_RATIO))
            if bound > 0
            else (number - bound) / (-bound or 1)
        )
        return float(over if self.limit.at_most else -over)

    def add(self, run: Tried) -> None:
        index, excess = run.position, self.excess(run.end.seen)
        if excess is None or run.outcome is SKIP:
            return
        if index in self._latest:
            spread = abs(excess - self._latest[index])
            self.same += spread <= _ROUNDING
            self.different += spread > _ROUNDING
            self._spread = max(self._spread, spread)
        for other in self.points[-_COMPARED:] if self._in_a_row else ():
            if other.position != index:
                gain = (other.excess - excess) * (1 if other.position < index else -1)
                self._reversals += gain > _ROUNDING
                self._gain, self._loss = max(self._gain, gain), max(self._loss, -gain)
        self._latest[index], self._nearest = excess, min(self._nearest, abs(excess))
        self._best = min(self._best, excess)
        self.points.append(Point(index, excess))
        self._printed[index] = Fraction(exact(run.end.seen.measured(self._limits, self.place)))
        size, signs = self._spread, self.different
        if not self.improves_with_risk:
            size, signs = max(size, self._gain), signs + self._reversals
        is_near = signs and self._nearest < size * (_TIMES_THE_NOISE + _MORE_FOR_FEW / signs)
        self.matters = bool(is_near or (self.matters and self.different))

    def may_hide_in_rounding(self, last_pass: int | None, first_fail: int | None) -> bool:
        """Whether the ends' numbers are one tick apart, on a scale that is coarser than the values.

        Two runs of a noisy 10.4 then often both print 10, and so look exact.
        """
        numbers = self._printed
        if last_pass not in numbers or first_fail not in numbers:
            return False
        tops, bottoms = zip(*(it.as_integer_ratio() for it in numbers.values()), strict=True)
        tick = Fraction(gcd(*tops), lcm(*bottoms))
        if not tick or abs(numbers[first_fail] - numbers[last_pass]) != tick:
            return False
        return any(
            abs(number - numbers[end]) < tick * abs(index - end)
            for index, number in numbers.items()
            for end in (last_pass, first_fail)
        )

    @property
    def improves_with_risk(self) -> bool:
        against = max(self._loss, self._spread, _ROUNDING)
        return len(self._latest) > 2 and self._gain > _CLEARLY * against

    @property
    def has_room(self) -> bool:
        """Whether a number can be better than the limit, as none is with one of zero errors."""
        return bool(self.limit.bound) or self._best < 0

    @property
    def can_be_fitted(self) -> bool:
        return (
            bool(self.points) and self.has_room and self._in_a_row and not self.improves_with_risk
        )

    @property
    def is_usual(self) -> bool:
        """Whether noise matters in most runs. If most numbers repeat, the rest are strays."""
        return self.matters and (self.different > self.same or not self.same)
