"""Taking one number from all that a pattern matches in a run's output."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING, Protocol

from eggsect.errors import InputError, quoted
from eggsect.inputs.amounts import Amount
from eggsect.inputs.printed import number_in
from eggsect.search.record.limits import Limit, Reading, differ_in_unit

if TYPE_CHECKING:
    from regex import Match

# Reading a number is far slower than matching it, and these keep the time and the memory small.
_MOST_COMPARED = 10_000
_MOST_SAMPLES = 100_000
NO_LIMIT = Limit(Fraction(0), at_most=False)  # For a number that is only wanted, in any unit.


class Printed(Protocol):
    """What a run printed."""

    def matches(self, pattern: str) -> "Iterator[Match[str]]": ...


def first_match(patterns: tuple[str, ...], output: Printed) -> str | None:
    return next((match[0] for pattern in patterns for match in output.matches(pattern)), None)


def measure(output: Printed, pattern: str, limit: Limit, take: str | None) -> Reading:
    """Raises an InputError if there is no number that the limit can judge."""
    if take in ("min", "max", "median"):
        return limit.judge(_of_all(output, pattern, limit, take))
    matches, verdicts, match = output.matches(pattern), set(), None
    for match in islice(matches, 1 if take == "first" else _MOST_COMPARED):
        with suppress(InputError):
            verdicts.add(limit.allows(number_in(match)))
    if take != "first":
        match = next(iter(deque(matches, maxlen=1)), match)
    if match is None:
        raise _no_match(pattern)
    reading = limit.judge(number_in(match))
    return reading._replace(disputed=take is None and bool(reading.missed) in verdicts)


def _no_match(pattern: str) -> InputError:
    return InputError(f"nothing in its output matches --measure {quoted(pattern)}")


def _of_all(output: Printed, pattern: str, limit: Limit, take: str) -> Amount:
    if take == "median" and next(islice(output.matches(pattern), _MOST_SAMPLES, None), None):
        raise InputError(f"--take median reads at most {_MOST_SAMPLES:,} matches; print fewer")
    kept: list[Amount] = []
    for amount in map(number_in, output.matches(pattern)):
        if amount.number != amount.number:
            return amount
        if kept and limit is NO_LIMIT:
            amount = amount.converted(kept[0].unit)
        if kept and not limit.unit and differ_in_unit(kept[-1], amount):
            raise InputError("its matches are in different units; give the limit a unit")
        kept.append(amount)
        if take != "median":
            kept = [(min if take == "min" else max)(kept, key=limit.number)]
    if not kept:
        raise _no_match(pattern)
    kept.sort(key=limit.number)
    low, high = kept[(len(kept) - 1) // 2], kept[len(kept) // 2]
    middle = (limit.number(low) + limit.number(high)) / 2
    return low if low == high else Amount(middle, limit.unit or high.unit)
