"""Reasons to doubt the measurements."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from typing import Any

from eggsect.inputs.printed import names_unit
from eggsect.inputs.units import CLOCK
from eggsect.inputs.values import Values
from eggsect.search.record.findings import Scatter, UnitAssumed
from eggsect.search.record.ledger import Ledger
from eggsect.search.record.limits import Limit
from eggsect.search.record.tally import Tally

# The largest scatter among a few runs understates the noise, and more so its spikes. Set by
# benchmarks/noise.py: a larger one catches little more, and warns of clear steps.
_TIMES_THE_SCATTER = 5
_LATEST = 64  # Pairs of results are compared, and a long climb has too many.


def scatter(tally: Tally, limits: tuple[Limit, ...], values: Values[Any]) -> Iterator[Scatter]:
    """Where a riskier value measured better than a safer one, by enough to turn a verdict."""
    for place, limit in enumerate(limits):
        numbers = sorted(
            (index, number)
            for index, _, end in tally.order[-_LATEST:]
            if (number := end.seen.measured(limits, place)) is not None
        )
        is_safer = values.order_among([index for index, _ in numbers])
        gains = (
            one - other if limit.at_most else other - one
            for (safer, one), (riskier, other) in combinations(numbers, 2)
            if is_safer(safer, riskier)
        )
        if (gain := max(gains, default=0)) > 0:
            distance = min(abs(Fraction(number) - limit.bound) for _, number in numbers)
            if distance < _TIMES_THE_SCATTER * gain:
                steps = _is_like_a_step([number for _, number in numbers], gain)
                yield Scatter(gain, float(distance), limit.unit, steps)


def _is_like_a_step(numbers: list[float], scatter: float) -> bool:
    """Whether they fall into two levels, each as flat as the scatter lets one tell."""
    return any(
        all(max(level) - min(level) <= _TIMES_THE_SCATTER * scatter for level in levels)
        for cut in range(1, len(numbers))
        for levels in [(numbers[:cut], numbers[cut:])]
    )


def assumed_units(ledger: Ledger) -> Iterator[UnitAssumed]:
    """The plain limits whose latest number has a unit that their pattern doesn't name."""
    options, readings = ledger.options, ledger.results[-1].seen.numbers if ledger.results else ()
    for pattern, limit, reading in zip(options.measure, options.limits, readings, strict=False):
        unit = reading and reading.amount.unit
        if unit and limit.bound and not (limit.unit or names_unit(pattern, unit)):
            yield UnitAssumed(limit._replace(unit="s" if unit == CLOCK else unit))
