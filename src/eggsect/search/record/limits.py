"""Judging a number that a trial gave."""

from decimal import Decimal
from fractions import Fraction
from operator import index
from typing import Any, NamedTuple

from eggsect.puzzle.checks import is_boolean
from eggsect.search.record.observations import SKIP, Outcome, as_outcome

_LARGEST = 10**300


def exact(number: Any) -> Fraction | float:
    """A float means the decimal that it prints as. Only NaN and the infinities stay floats."""
    if hasattr(number, "__index__") and not hasattr(number, "dtype"):
        return Fraction(index(number))
    if isinstance(number, Fraction):
        return number
    if not isinstance(number, Decimal):
        number = number.item() if hasattr(number, "item") else number
        number = Decimal(number if isinstance(number, int) else repr(float(number)))
    if not number.is_finite() or abs(number.adjusted()) > 10_000:
        return float("nan") if number.is_nan() else float(number)
    return Fraction(number)


def shown(number: Fraction | float) -> str:
    if -(10**15) < number < 10**15 and number == int(number):
        return str(int(number))
    return f"{float(number):.10g}" if -_LARGEST < number < _LARGEST else "a huge number"


class Limit(NamedTuple):
    """A measurement passes if it is at most, or else at least, `bound`."""

    bound: Fraction
    at_most: bool

    def allows(self, number: Fraction | float) -> bool:
        return number <= self.bound if self.at_most else number >= self.bound

    def judge(self, number: Fraction | float) -> tuple[Outcome, str, float | None]:
        """An outcome, why, and the number to keep. NaN is within no limit."""
        if number != number:
            return Outcome.FAIL, "measured NaN", None
        kept: float | None = None
        if -_LARGEST < number < _LARGEST:
            kept = int(number) if number == int(number) else float(number)
        if self.allows(number):
            return Outcome.PASS, f"measured {shown(number)}", kept
        side = "over" if self.at_most else "under"
        return Outcome.FAIL, f"measured {shown(number)}, {side} {shown(self.bound)}", kept


def read_answer(answer: Any, limit: Limit | None) -> tuple[Outcome, str | None, float | None]:
    """What a function returned, or `tell` was given."""
    if limit is None or answer is SKIP or (is_boolean(answer) and not answer):
        return as_outcome(answer), None, None
    if is_boolean(answer) or not hasattr(answer, "__float__"):
        raise TypeError(
            "with at_most or at_least, an outcome must be a number, False or eggsect.SKIP, "
            f"not {answer if is_boolean(answer) else type(answer).__name__}"
        )
    return limit.judge(exact(answer))
