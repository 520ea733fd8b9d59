"""Noticing a number that is not on one scale, as when a tool goes from 9000 usec to 12 msec.

Such a number seems to get many times better as the risk rises, and then everything passes. A spike
or a cold start looks the same once, so both values must show it twice.
"""

from collections import defaultdict
from itertools import islice

from eggsect.inputs.values import Values
from eggsect.record import SKIP, Limit, Outcome, Tried
from eggsect.record.findings import Leap

_MANY_TIMES = 5  # Not 1000, since real growth between two values can hide most of a unit's leap.
_COMPARED = 8  # Of the latest values, with each run. A long climb has too many for all.


class Leaps:
    """It keeps each value's numbers for one limit, turned so that larger is worse."""

    def __init__(self, limits: tuple[Limit, ...], place: int, values: Values) -> None:
        self._limits, self._place, self._values = limits, place, values
        self._numbers: dict[int, list[float]] = defaultdict(list)
        self._passed: set[int] = set()
        self.suspect: Leap | None = None

    def add(self, run: Tried) -> None:
        index, number = run.position, run.end.seen.compared(self._limits, self._place)
        if run.outcome is SKIP or number is None or number <= 0:
            if self.suspect and index in self.suspect[1:]:  # It can't be shown again.
                self.suspect = None
            return
        self._numbers[index].append(number if self._limits[self._place].at_most else 1 / number)
        if run.outcome is Outcome.PASS:
            self._passed.add(index)
        pairs = [self.suspect[1:]] if self.suspect else []
        others = [index, *islice(reversed(self._numbers), _COMPARED)]
        firsts = [self._numbers[other][0] for other in others]
        if max(firsts) >= _MANY_TIMES * min(firsts):  # For speed: else no pair of them can leap.
            pairs += [(min(index, other), max(index, other)) for other in others]
        self.suspect = next((Leap(self._place, *it) for it in pairs if self._leaps(*it)), None)

    def _leaps(self, safer: int, riskier: int) -> bool:
        gain = min(self._numbers[safer]) / max(self._numbers[riskier])
        if gain < _MANY_TIMES or riskier not in self._passed:
            return False
        low, high = self._values.number(safer), self._values.number(riskier)
        if low and high and not self._limits[self._place].at_most:  # A rate may grow with the load.
            return bool(gain >= _MANY_TIMES * high / low)
        return self._values.is_as_safe(safer, riskier)

    @property
    def unrepeated(self) -> int | None:
        """The index that must run again before the suspect is believed."""
        pair = self.suspect[1:] if self.suspect else ()
        return next((index for index in pair if len(self._numbers[index]) < 2), None)
