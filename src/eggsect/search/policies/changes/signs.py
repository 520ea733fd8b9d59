"""Signs that the numbers of a search for a change say less than they seem to."""

from collections.abc import Iterator
from fractions import Fraction

from eggsect.search.record.findings import AnyDoubt, Doubt, FailedRuns, Status
from eggsect.search.record.tally import Tally

_MOST_DECIMALS = 30


def signs(tally: Tally, status: Status, min_change: float) -> Iterator[AnyDoubt]:
    results = [tried.end.seen for tried in tally.order]
    readings = [reading for seen in results for reading in seen.numbers if reading]
    if failed := sum(seen.went_wrong for seen in results):
        yield FailedRuns(failed)
    if any(reading.disputed for reading in readings):
        yield Doubt.DISPUTED_UNITS
    if status == "no_change":
        numbers = [Fraction(reading.amount.number) for reading in readings]
        if min(map(_last_digit, numbers)) > min_change * min(numbers):
            yield Doubt.COARSE_NUMBERS


def _last_digit(number: Fraction) -> Fraction:
    """What one step in its last decimal place is worth."""
    steps = (Fraction(1, 10**places) for places in range(_MOST_DECIMALS))
    return next((step for step in steps if number % step == 0), Fraction(0))
