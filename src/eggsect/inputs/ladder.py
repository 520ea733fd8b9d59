"""Whole numbers that grow or shrink by a ratio, without listing them."""

from bisect import bisect_right
from collections.abc import Iterator
from fractions import Fraction

LARGEST = 10**1000
_STRETCHES_PER_FOLD = 64


class Ladder:
    """From `first` to `last`, both positive. Each is within `ratio` of the one before, or 1 away.

    Rounding makes each rung depend on the last. So that a fine ratio doesn't take a long walk,
    rungs come in *stretches* with one stride, and only the start of each stretch is kept.
    """

    def __init__(self, first: int, last: int, ratio: Fraction) -> None:
        self._last = last
        self._positions: list[int] = []
        self._stretches: list[tuple[int, int]] = []
        self._coming = self._walk(first, last, ratio)
        self._known = 0  # The rungs in the stretches so far.

    @staticmethod
    def _walk(rung: int, last: int, ratio: Fraction) -> Iterator[tuple[int, int, int]]:
        """Each stretch's first rung, stride and length."""
        top, bottom = ratio.as_integer_ratio()
        gain, rises = top - bottom, rung < last
        length = max(1, bottom // (_STRETCHES_PER_FOLD * gain))
        # On the way down, the stride must suit the stretch's lowest rung too.
        divisor = bottom if rises else top + (length - 1) * gain
        while rung != last:
            size = rung * gain // divisor or 1
            stride = size if rises else -size
            end = rung + length * stride
            if end >= last if rises else end <= last:
                # Only here, since dividing two huge numbers costs more than all the rest.
                yield rung, stride, -((rung - last) // stride)
                break
            yield rung, stride, length
            rung = end
        yield last, 0, 1

    def _extend(self, position: int | None) -> None:
        while position is None or position >= self._known:
            if (stretch := next(self._coming, None)) is None:
                return
            self._positions.append(self._known)
            self._stretches.append(stretch[:2])
            self._known += stretch[2]

    @property
    def count(self) -> int:
        self._extend(None)
        return self._known

    def at(self, position: int) -> int:
        self._extend(position)
        if position >= self._known:
            raise IndexError("Steps index out of range")
        number = bisect_right(self._positions, position) - 1
        rung, stride = self._stretches[number]
        return rung + (position - self._positions[number]) * stride

    def up_to(self, number: int) -> int:
        """The position of the last rung that is not beyond `number`, or -1."""
        self._extend(0)
        sign = 1 if self._stretches[0][0] <= self._last else -1
        while sign * self._stretches[-1][0] < sign * number and self._stretches[-1][1]:
            self._extend(self._known)
        place = bisect_right(self._stretches, sign * number, key=lambda it: sign * it[0]) - 1
        if place < 0:
            return -1
        start, stride = self._stretches[place]
        return self._positions[place] + ((number - start) // stride if stride else 0)
