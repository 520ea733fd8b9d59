"""A number that a trial gave, and the limit that it must keep to."""

from fractions import Fraction
from typing import NamedTuple

from eggsect.inputs.amounts import Amount


class Limit(NamedTuple):
    """A measurement passes if it is at most, or else at least, `bound`. NaN is within no limit."""

    bound: Fraction
    at_most: bool

    def allows(self, amount: Amount) -> bool:
        return amount.number <= self.bound if self.at_most else amount.number >= self.bound

    def judge(self, amount: Amount) -> "Reading":
        return Reading(amount, None if self.allows(amount) else self)


class Reading(NamedTuple):
    amount: Amount
    missed: Limit | None = None
