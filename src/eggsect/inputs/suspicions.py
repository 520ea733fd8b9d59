"""Signs that the values are not what their author meant."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from eggsect.inputs import ordering
from eggsect.inputs.ranges import TextRange
from eggsect.inputs.sources import Listed, Range, Source
from eggsect.numerals import counted


def suspicions(source: Source | None) -> Iterator[str]:
    if isinstance(source, Listed) and (problem := ordering.disorder(source.items)):
        yield (
            f"{problem}. A search takes the list as safest first, so it may blame the wrong "
            "value; if the lowest is the safest, add --sort."
        )
    elif (
        isinstance(source, Range) and source.last is not None and not (source.ratio or source.unit)
    ):
        yield from _of_range(source, source.first, source.last)


def _of_range(source: Range, first: str, last: str) -> Iterator[str]:
    low, high, step = (Fraction(Decimal(text)) for text in (first, last, source.step))
    (whole, _, minor), (last_whole, _, last_minor) = first.partition("."), last.partition(".")
    values = TextRange(source)
    finest = step == Fraction(1, 10 ** max(len(minor), len(last_minor)))
    could_be_versions = whole == last_whole and minor and last_minor and last_minor[0] != "0"
    if finest and could_be_versions and len(minor) < len(last_minor) and high <= low:
        yield (
            f"{first}..{last} is read as decimals, so it falls from {first} in steps of "
            f"{source.step}. If these are versions, list them in a file for --values; if they are "
            f"decimals, write {values.at(0)}..{last}."
        )
    elif finest and step < 1 and min(low, high) == step and max(low, high) >= 1000 * step:
        yield (
            f"{first}..{last} spans several powers of ten in {counted(values.count, 'value')}, "
            f"all {source.step} apart; for a multiple at each step, use --step x10 or --step 5%."
        )
    elif step > 1 and abs(low) == 1 and high % step == 0 and abs(high) > 2 * step:
        yield (
            f"The steps start from {first}, so the values are {values.at(0)}, {values.at(1)} and "
            f"so on; for multiples of {source.step}, write --range {source.step}..{last}."
        )
