"""Exact ranges of integers or decimals, of any length."""

import itertools
from collections.abc import Iterator
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import partial
from math import ceil, floor
from operator import index
from typing import Any, Generic, TypeVar, cast

from eggsect.errors import InputError
from eggsect.numerals import digits
from eggsect.puzzle.checks import is_boolean

from .ladder import LARGEST, Ladder

Number = TypeVar("Number", int, Decimal)

MAX_DIGITS = 10_000
_SPARE_PLACES = 1001  # So that even the largest number may have 1,000 decimal places.
_TOO_LARGE = 10**MAX_DIGITS
# The caller's own context may round to 28 digits, or fewer.
EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)


def decimal_of(units: int, places: int) -> Decimal:
    """units / 10^places, exactly."""
    _checked("a range", units)
    return _decimal(units, places)


def _decimal(units: int, places: int) -> Decimal:
    return EXACT.scaleb(Decimal(digits(units)), -places)  # Decimal is slow to read a huge int.


def _checked(name: str, number: int | Decimal) -> int | Decimal:
    if isinstance(number, Decimal):
        fits = number.is_finite() and abs(number.adjusted()) <= MAX_DIGITS
        fits = fits and len(number.as_tuple().digits) <= MAX_DIGITS + _SPARE_PLACES
    elif is_boolean(number) or not hasattr(number, "__index__"):
        raise TypeError(
            f"{name} must be an int or a Decimal such as Decimal('0.1'), "
            f"not {type(number).__name__}"
        )
    else:
        number = index(number)
        fits = abs(number) <= _TOO_LARGE
    if not fits:
        raise InputError(f"{name} takes finite numbers of at most {MAX_DIGITS} digits")
    return number


def places_of(number: int | Decimal) -> int:
    return max(0, -int(number.as_tuple().exponent)) if isinstance(number, Decimal) else 0


def _checked_ratio(ratio: int | Decimal | Fraction, step: object) -> Fraction:
    exact = ratio if isinstance(ratio, Fraction) else Fraction(_checked("ratio", ratio))
    if step != 1:
        raise InputError("give Steps a step or a ratio, not both")
    if exact <= 1 or exact.denominator > 10**30:
        raise InputError(
            "the ratio must be more than 1, with at most 30 decimal places; the ends set the "
            "direction, and Decimal('1.05') is 5%"
        )
    return exact


def _ladder(first: int, last: int | None, ratio: Fraction) -> Ladder:
    end = LARGEST if last is None else last
    if first * end <= 0:
        raise InputError(
            "relative steps can't start at, reach or cross zero; keep the range to one side of "
            "it, as in 1..100, or use a fixed step"
        )
    if max(abs(first), abs(end)) > LARGEST or (last is None and first * ratio**2 > LARGEST):
        raise InputError("relative steps take numbers of at most 1000 digits; use smaller ends")
    return Ladder(abs(first), abs(end), ratio)


class Steps(Generic[Number]):
    """The values from `start` towards `stop`, `step` apart, with both ends included.

    Without `stop` they rise for ever. They are Decimals if any of those three is, and otherwise
    ints. With a `ratio` in place of a step, each is at most that many times the one before, or 1
    more where the ends are whole.

    >>> list(Steps(10, 1, 4))
    [10, 6, 2, 1]
    >>> Steps(Decimal("0.4"), step=Decimal("0.025"))[1]
    Decimal('0.425')
    >>> list(Steps(1, 100, ratio=3))
    [1, 3, 9, 27, 81, 100]
    """

    def __init__(
        self,
        start: Number,
        stop: Number | int | None = None,
        step: Number | int = 1,
        *,
        ratio: int | Decimal | Fraction | None = None,
    ) -> None:
        self._arguments: tuple[Any, ...] = (start, stop, step)
        given: list[int | Decimal] = [_checked("start", start), _checked("step", step)]
        if stop is not None:
            given.append(_checked("stop", stop))
        if step <= 0:
            raise InputError(
                "the step is a size, so it must be more than 0; the ends set the direction"
            )
        self._decimal: bool = any(isinstance(number, Decimal) for number in given)
        self._places: int = max(map(places_of, given))
        self._ratio: Fraction | None = None if ratio is None else _checked_ratio(ratio, step)
        if self._ratio and self._places:
            # Enough places for the smallest step to be close to the ratio.
            ends = [abs(Fraction(end)) for end in (given[0], *given[2:])]
            fine = 1 if self._ratio.denominator == 1 else 10
            while 0 < min(ends) * (self._ratio - 1) * 10**self._places < fine:
                self._places += 1
        first, size, *rest = (int(Fraction(number) * 10**self._places) for number in given)
        last = rest[0] if rest else None
        # These count in units of the last decimal place.
        self._first: int = first
        self._last: int | None = last
        self._stride: int = size if last is None or last >= first else -size
        self._count: int | None = None if last is None else -(-abs(last - first) // size) + 1
        self._ladder: Ladder | None = None
        self._reach: int | None = None  # The last usable index, where an open range gets too large.
        if self._ratio:
            self._ladder = _ladder(first, last, self._ratio)
            self._count = self._ladder.count if last else None
            self._reach = None if last else self._ladder.count - 2

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), ratio=self._ratio), self._arguments

    def __getitem__(self, position: int) -> Number:
        position = index(position)
        if position < 0 and self._count:
            position += self._count
        if position < 0 or (self._count and position >= self._count):
            raise IndexError("Steps index out of range")
        units = self._first + position * self._stride
        if self._ladder:
            units = self._ladder.at(position) * (1 if self._first > 0 else -1)
        elif self._last is not None and position + 1 == self._count:
            units = self._last
        value = _decimal(units, self._places) if self._decimal else units
        return cast(Number, value)

    def __iter__(self) -> Iterator[Number]:
        return map(self.__getitem__, range(self._count) if self._count else itertools.count())

    def __len__(self) -> int:
        if self._count is None:
            raise TypeError("open-ended Steps have no length")
        return self._count

    def __bool__(self) -> bool:
        return True

    def __contains__(self, value: object) -> bool:
        return self._position(value) is not None

    def __repr__(self) -> str:
        if self._ratio:
            return "Steps({!r}, {!r}, ratio={!r})".format(*self._arguments[:2], self._ratio)
        return "Steps({!r}, {!r}, {!r})".format(*self._arguments)

    def _position(self, value: object) -> int | None:
        try:
            number = _checked("value", cast(int, value))
        except (TypeError, InputError):
            return None
        position = self._up_to(number)
        return position if position is not None and self[position] == number else None

    def _up_to(self, number: int | Decimal | Fraction) -> int | None:
        """The position of the last value that is not beyond `number`, if there is one."""
        scaled = Fraction(number) * 10**self._places
        units: int = floor(scaled) if self._stride > 0 else ceil(scaled)
        if (units - self._first) * self._stride < 0:
            return None
        if self._count and self._last is not None and (units - self._last) * self._stride >= 0:
            return self._count - 1
        if self._ladder:
            position = self._ladder.up_to(abs(units))
            return position if self._reach is None else min(position, self._reach)
        return (units - self._first) // self._stride
