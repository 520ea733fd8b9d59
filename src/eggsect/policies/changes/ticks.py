"""How fine a change the numbers could show."""

import math
from fractions import Fraction


def tick(logs: list[float]) -> float:
    """The largest step that the numbers may be rounded to, as a share of the least."""
    # Nine digits leave out the errors of floats, as in 0.07 - 0.03.
    numbers = {Fraction(f"{math.exp(it):.9g}") for it in logs}
    least = min(numbers)
    if len(numbers) == 1:
        numbers.add(Fraction(1))  # A whole number that never varies is taken for an exact count.
    tops, bottoms = zip(*(it.as_integer_ratio() for it in numbers), strict=True)
    return float(Fraction(math.gcd(*tops), math.lcm(*bottoms)) / least)
