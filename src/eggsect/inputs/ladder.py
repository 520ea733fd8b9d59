"""Whole numbers with relative steps, such as 5% or x2."""

from bisect import bisect_right
from fractions import Fraction

from eggsect.errors import InputError

LARGEST = 10**1000
_STRETCHES_PER_FOLD = 64  # A stretch changes the number by at most 1/64, so its stride stays close.


class Ladder:
    """From `first` to `last`, or to `LARGEST`. A rung is within `ratio` of the next, or 1 away.

    Rounding makes each rung depend on the last. So that a fine ratio doesn't take a long walk,
    rungs come in *stretches* with one stride, and only the start of each stretch is kept.
    """

    def __init__(self, first: int, last: int | None, ratio: Fraction) -> None:
        end = LARGEST if last is None else last
        if first * end <= 0:
            raise InputError("relative steps can't include zero; keep to one side of it")
        if max(abs(first), abs(end)) > LARGEST or (last is None and first * ratio**2 > LARGEST):
            raise InputError("relative steps take numbers of at most 1000 digits; use smaller ends")
        self._side, first, last = 1 if first > 0 else -1, abs(first), abs(end)
        top, bottom = ratio.as_integer_ratio()
        gain, rises = top - bottom, first < last
        length = max(1, bottom // (_STRETCHES_PER_FOLD * gain))
        # On the way down, the stride must suit the stretch's lowest rung too.
        divisor = bottom if rises else top + (length - 1) * gain
        self._sign = 1 if rises else -1
        self._stretches: list[tuple[int, int, int]] = []  # Position, first rung and stride.
        position, rung = 0, first
        while rung != last:
            stride = self._sign * (rung * gain // divisor or 1)
            self._stretches.append((position, rung, stride))
            end = rung + length * stride
            if end >= last if rises else end <= last:
                length, end = -((rung - last) // stride), last
            position, rung = position + length, end
        self._stretches.append((position, last, 0))
        self.count = position + 1

    def at(self, position: int) -> int:
        if position >= self.count:
            raise IndexError("Steps index out of range")
        place = bisect_right(self._stretches, position, key=lambda it: it[0]) - 1
        start, rung, stride = self._stretches[place]
        return self._side * (rung + (position - start) * stride)

    def up_to(self, number: int) -> int:
        """The position of the last rung that is not beyond `number`. There must be one."""
        sign, number = self._sign, abs(number)
        place = bisect_right(self._stretches, sign * number, key=lambda it: sign * it[1]) - 1
        start, rung, stride = self._stretches[place]
        return start + ((number - rung) // stride if stride else 0)
