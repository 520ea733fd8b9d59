"""Reasons to doubt the measurements."""

from collections.abc import Iterator

from eggsect.inputs.printed import names_unit
from eggsect.inputs.units import CLOCK
from eggsect.search.record.findings import UnitAssumed
from eggsect.search.record.ledger import Ledger


def assumed_units(ledger: Ledger) -> Iterator[UnitAssumed]:
    """The plain limits whose latest number has a unit that their pattern doesn't name."""
    options, readings = ledger.options, ledger.results[-1].seen.numbers if ledger.results else ()
    for pattern, limit, reading in zip(options.measure, options.limits, readings, strict=False):
        unit = reading and reading.amount.unit
        if unit and limit.bound and not (limit.unit or limit.share_of or names_unit(pattern, unit)):
            yield UnitAssumed(limit._replace(unit="s" if unit == CLOCK else unit))
