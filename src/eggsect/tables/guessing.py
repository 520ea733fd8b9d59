"""Guessing a row's limit from the two rows before it. A bad guess costs at most two trials.

The limit is taken to be a power of the row: if doubling the row halved it, the next doubling will
halve it again. Where no power fits, as with named rows, it is taken to stay as it was.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from eggsect.inputs.values import Values
from eggsect.record.findings import Finding

from . import rows

_FAR_OFF = 0.7  # A far miss is the number of values to this power. Set by benchmarks/tables.py.


class Guesser:
    """Rows go by their place in the table, and values by their index."""

    def __init__(self, table: Sequence[Any], values: Values[Any]) -> None:
        self._rows = None if values.ancestry else rows.numbers(table)
        self._values = values
        self._done: list[tuple[int, int]] = []  # Each row's place and last pass.
        self._was_far_off = False

    def learn(self, place: int, finding: Finding) -> None:
        last_pass = 0 if finding.status == "all_fail" else finding.last_pass
        if finding.status == "inconclusive" or last_pass is None:
            return
        expected = self._expected(place) if len(self._done) > 1 else None  # One row is no pattern.
        if expected is not None and self._values.count:
            miss = math.log(1 + abs(expected - last_pass))
            self._was_far_off = miss > _FAR_OFF * math.log(self._values.count)
        self._done.append((place, last_pass))

    def guess(self, place: int) -> int | None:
        """The row's likely last pass. None after a far miss, as the table may have no pattern."""
        return None if self._was_far_off else self._expected(place)

    def _expected(self, place: int) -> int | None:
        if self._done and self._rows:
            # No power fits a zero, a change of sign, or a value that is no number.
            with suppress(ArithmeticError, LookupError, TypeError, ValueError):
                return self._by_a_power(self._rows, place)
        return self._done[-1][1] if self._done else None

    def _by_a_power(self, numbers: list[float], place: int) -> int:
        ends = 0, (self._values.count or 0) - 1  # There, the true limit may be far outside.
        known = [(numbers[at], self._limit(it)) for at, it in self._done[-2:] if it not in ends]
        *earlier, (row, limit) = known
        power = -1.0  # Until two rows say otherwise, as for a fixed amount of memory.
        for earlier_row, earlier_limit in earlier:
            power = math.log(limit / earlier_limit, row / earlier_row)
        limit *= math.pow(numbers[place] / row, power)
        return self._values.up_to(Decimal(limit)) or 0

    def _limit(self, last_pass: int) -> float:
        """The true limit may be anywhere up to the next value, so take the middle."""
        return float(self._values.number(last_pass) + self._values.number(last_pass + 1)) / 2
