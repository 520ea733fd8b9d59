"""A range as it is typed, saved and handed to a command."""

from bisect import bisect_left
from decimal import Decimal, InvalidOperation
from typing import Any

from eggsect.errors import InputError, quoted
from eggsect.puzzle.nodes import least
from eggsect.reading import read_number
from eggsect.search.values.base import Texts
from eggsect.search.values.sources import Range
from eggsect.search.values.steps import EXACT, Steps, decimal_of


def read_range(text: str, step: str | None) -> Range:
    ends = text.split("..")
    if len(ends) != 2 or not ends[0].strip() or "..." in text:
        raise InputError(
            f"--range can't read {quoted(text)}; write FIRST..LAST, or FIRST.. for no end"
        )
    first = decimal_text("--range", ends[0])
    last = decimal_text("--range", ends[1]) if ends[1].strip() else None
    if step is None:
        step = f"1e-{max(len((end or '').partition('.')[2]) for end in (first, last))}"
    source = Range(first, last, decimal_text("--step", step))
    TextRange(source)  # Refuses what is past the limits.
    return source


def decimal_text(name: str, text: str) -> str:
    return f"{decimal_of(*read_number(name, text)):f}"


def typed(source: Range) -> tuple[str, str]:
    """What --range and --step would be given to make `source`."""
    return f"{source.first}..{source.last or ''}", source.step


def widened(source: Range) -> str | None:
    """A --range that goes on in the same direction, if there is a plain way to."""
    if source.last is None:
        return None
    first, last = Decimal(source.first), Decimal(source.last)
    if last < first:
        return f"{source.first}..0" if last > 0 else None
    further = EXACT.multiply(last, 16) if last > 0 else EXACT.subtract(1, first)
    return f"{source.first}..{further:f}"


class TextRange(Texts):
    def __init__(self, source: Range) -> None:
        last = None if source.last is None else Decimal(source.last)
        self._steps = Steps(Decimal(source.first), last, Decimal(source.step))
        self._falls = last is not None and last < self._steps[0]
        # The values off the steps, and the index of each among all the values.
        self._extras = sorted(map(Decimal, source.also), reverse=self._falls)
        self._extra_indexes = [
            self._steps_before(extra) + place for place, extra in enumerate(self._extras)
        ]
        self.count = self._steps._count and self._steps._count + len(self._extras)

    def named(self, name: str, text: str) -> int | None:
        return self.index(decimal_text(name, text))

    def spans(self, number: Decimal) -> bool:
        """Whether `number` lies between the ends."""
        if self.count is None:
            return number >= self._steps[0]
        low, high = sorted((self._steps[0], self._steps[-1]))
        return low <= number <= high

    def _steps_before(self, number: Decimal) -> int:
        def reached(index: int) -> bool:
            if index >= (self._steps._count or index + 1):
                return True
            return self._steps[index] <= number if self._falls else self._steps[index] >= number

        return least(reached)

    def number(self, index: int) -> Decimal:
        place = bisect_left(self._extra_indexes, index)
        if self._extra_indexes[place : place + 1] == [index]:
            return self._extras[place]
        return self._steps[index - place]

    def at(self, index: int) -> str:
        return f"{self.number(index):f}"

    def index(self, value: Any) -> int | None:
        try:
            number = Decimal(value)
        except InvalidOperation:
            return None
        if number in self._extras:
            return self._extra_indexes[self._extras.index(number)]
        if (position := self._steps._position(number)) is None:
            return None
        return position + sum((extra > number) == self._falls for extra in self._extras)
