"""Exact ranges of integers or decimals, of any length."""

import itertools
from collections.abc import Iterator
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from fractions import Fraction
from operator import index
from typing import Any, Generic, TypeVar, cast

from eggsect.errors import InputError
from eggsect.puzzle.checks import is_boolean

Number = TypeVar("Number", int, Decimal)

MAX_DIGITS = 10_000
_SPARE_PLACES = 1001  # The command allows the largest number as many decimal places as any other.
_TOO_LARGE = 10**MAX_DIGITS
# The caller's own context may round to 28 digits, or fewer.
EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)


def decimal_of(units: int, places: int) -> Decimal:
    """units / 10^places, exactly."""
    return EXACT.scaleb(Decimal(_checked("a range", units)), -places)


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


def _places(number: int | Decimal) -> int:
    return max(0, -int(number.as_tuple().exponent)) if isinstance(number, Decimal) else 0


class Steps(Generic[Number]):
    """The values from `start` towards `stop`, `step` apart, with both ends included.

    Without `stop` they rise for ever. They are Decimals if any argument is, and otherwise ints.

    >>> list(Steps(10, 1, 4))
    [10, 6, 2, 1]
    >>> Steps(Decimal("0.4"), step=Decimal("0.025"))[1]
    Decimal('0.425')
    """

    def __init__(
        self, start: Number, stop: Number | int | None = None, step: Number | int = 1
    ) -> None:
        self._arguments: tuple[Any, ...] = (start, stop, step)
        given = [_checked("start", start), _checked("step", step)]
        if stop is not None:
            given.append(_checked("stop", stop))
        if step <= 0:
            raise InputError(
                "the step is a size, so it must be more than 0; the ends set the direction"
            )
        self._decimal: bool = any(isinstance(number, Decimal) for number in given)
        self._places: int = max(map(_places, given))
        first, size, *last = (int(Fraction(n) * 10**self._places) for n in given)
        self._first: int = first
        self._last: int | None = last[0] if last else None
        self._stride: int = -size if last and last[0] < first else size
        self._count: int | None = -(-abs(last[0] - first) // size) + 1 if last else None

    def __getitem__(self, position: int) -> Number:
        position = index(position)
        if position < 0 and self._count:
            position += self._count
        if position < 0 or (self._count and position >= self._count):
            raise IndexError("Steps index out of range")
        units = self._first + position * self._stride
        if self._last is not None and position + 1 == self._count:
            units = self._last
        value = EXACT.scaleb(Decimal(units), -self._places) if self._decimal else units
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
        return "Steps({!r}, {!r}, {!r})".format(*self._arguments)

    def _position(self, value: object) -> int | None:
        try:
            number = _checked("value", cast(int, value))
        except (TypeError, InputError):
            return None
        top, bottom = number.as_integer_ratio()
        units, too_fine = divmod(top * 10**self._places, bottom)
        if too_fine:
            return None
        if self._count and units == self._last:
            return self._count - 1
        position, off_step = divmod(units - self._first, self._stride)
        if off_step or position < 0 or (self._count and position >= self._count - 1):
            return None
        return int(position)
