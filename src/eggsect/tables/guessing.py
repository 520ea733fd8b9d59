"""Guessing a row's limit from the rows already done. A bad guess costs at most two trials.

Several rules are kept, and each is tried on the latest rows as if they were still to come. The one
that would have done best makes the guess, unless none would have beaten searching afresh.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from heapq import nsmallest
from typing import Any, NamedTuple

from eggsect.inputs.values import Values
from eggsect.search.findings import Finding
from eggsect.tables import rows

# These were set on the first four tables of benchmarks/tables.py.
_WEIGHTS = (8, 4, 2, 1)  # Of the latest rows in a rule's record, newest first.
_UNPROVED_MISS = 3  # In bits: a rule with no record beats one that has been more than 7 values off.
_USELESS_MISS = 0.7  # As a share of the bits that searching afresh takes.


class Done(NamedTuple):
    """`limit` lies between the last pass and the first fail, or is None if it lacks one."""

    row: float
    last_pass: int
    limit: float | None


@dataclass(frozen=True)
class Curve:
    """A polynomial through the nearest `points` rows, on these scales for rows and for limits."""

    points: int
    across: Callable[[float], float]
    up: Callable[[float], float]
    back: Callable[[float], float]

    def __call__(self, row: float, nearest: list[Done]) -> float:
        known = [(self.across(it.row), self.up(it.limit)) for it in nearest if it.limit is not None]
        known, x = [known[place] for place in range(self.points)], self.across(row)
        return self.back(
            sum(
                y * math.prod((x - other) / (own - other) for other, _ in known if other != own)
                for own, y in known
            )
        )


def _reciprocal(number: float) -> float:
    return 1 / number


def _in_inverse_proportion(row: float, nearest: list[Done]) -> float:
    return next(it.limit * it.row / row for it in nearest if it.limit is not None)


# Among rules with equal records the earliest wins. None takes the limit of the nearest row. A
# reciprocal suits a budget: the limit times a polynomial of the row is constant.
_RULES: list[Callable[[float, list[Done]], float] | None] = [
    _in_inverse_proportion,
    None,
    Curve(2, math.log, math.log, math.exp),
    Curve(3, float, _reciprocal, _reciprocal),
    Curve(3, math.log, math.log, math.exp),
    Curve(2, float, _reciprocal, _reciprocal),
    Curve(2, float, float, float),
]


class Guesser:
    """Rows go by their place in the table. Among named rows, the nearest is the one before."""

    def __init__(self, table: Sequence[Any], values: Values[Any]) -> None:
        numbers, self._values = rows.numbers(table), values
        self._rows = numbers or [*map(float, range(len(table)))]
        self._rules = _RULES if numbers else [None]
        self._in_numbers = not values.ancestry and values.number(0) is not None
        self._done: list[Done] = []

    def learn(self, place: int, finding: Finding) -> None:
        if finding.status == "all_fail":
            self._done.append(Done(self._rows[place], 0, None))
        elif finding.status != "inconclusive" and finding.last_pass is not None:
            limit = None
            with suppress(ArithmeticError, TypeError):
                limit = (self._number(finding.last_pass) + self._number(finding.first_fail)) / 2
            self._done.append(Done(self._rows[place], finding.last_pass, limit))

    def _number(self, index: Any) -> float:
        return float(self._values.number(index) if self._in_numbers else index + 1)

    def _by(self, rule: Any, row: float, done: list[Done]) -> int | None:
        nearest = nsmallest(4, reversed(done), key=lambda it: abs(it.row - row))
        # A rule has no answer where it lacks rows, or meets a zero or a value that is no number.
        with suppress(ArithmeticError, LookupError, StopIteration, TypeError, ValueError):
            if rule is None:
                return nearest[0].last_pass
            limit, count = rule(row, nearest), self._values.count
            if self._in_numbers:
                return self._values.up_to(Decimal(limit)) or 0
            return max(0, min(int(limit), count or int(limit)) - 1)
        return None

    def _record(self, rule: Any) -> float:
        """By how many bits it has lately missed."""
        misses = []
        for weight, place in zip(_WEIGHTS, reversed(range(len(self._done))), strict=False):
            row, last_pass, _ = self._done[place]
            if (guess := self._by(rule, row, self._done[:place])) is not None:
                misses.append((weight, math.log2(1 + abs(guess - last_pass))))
        if not misses:
            return _UNPROVED_MISS
        return sum(weight * miss for weight, miss in misses) / sum(weight for weight, _ in misses)

    def guess(self, place: int) -> int | None:
        """The index of the row's likely last pass."""
        guesses = {rule: self._by(rule, self._rows[place], self._done) for rule in self._rules}
        records = {rule: self._record(rule) for rule, index in guesses.items() if index is not None}
        if not records:
            return None
        best = min(records, key=records.__getitem__)
        afresh = math.log2(self._values.count or 2 + self._done[-1].last_pass ** 2)
        return (
            guesses[best] if records[best] <= max(_UNPROVED_MISS, _USELESS_MISS * afresh) else None
        )
