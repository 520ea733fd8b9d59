"""What a user asks about the last pass: a margin back from it, and whether it is far enough."""

from fractions import Fraction

from eggsect.errors import InputError
from eggsect.inputs import notation, ordering
from eggsect.inputs.sources import Listed, Range
from eggsect.inputs.values import Values
from eggsect.record import Options
from eggsect.record.findings import Crossing, Finding


def check_margin(options: Options) -> None:
    source = options.source
    if options.margin is None or (isinstance(source, Range) and source.unit != notation.DATE):
        return
    numbers = ordering.as_numbers(source.items) if isinstance(source, Listed) else None
    if not numbers or sorted(numbers) not in (numbers, numbers[::-1]):
        raise InputError(
            "--margin is a share of a number, so it can't go with commits, dates, or a list that "
            "is not of numbers in order; leave it out"
        )


def recommended(values: Values, last_pass: int | None, margin: Fraction | None) -> int | None:
    """The riskiest index that is at least `margin` of the last pass back from it."""
    if margin is None or not last_pass:
        return None
    number = Fraction(values.number(last_pass))
    back = abs(number) * margin
    return values.up_to(number + back if values.number(0) > number else number - back)


def crossing_to_expect(finding: Finding) -> Crossing[int] | None:
    """With no failure beyond the last pass, a crossing is only the model's word."""
    is_shown = finding.first_fail is not None and finding.status != "inconclusive"
    return finding.crossing if is_shown else None


def as_expected(values: Values, finding: Finding, expected: str | None) -> bool | None:
    """Whether the crossing, or else the last pass, is `expected` or riskier, once that is known."""
    if expected is None or finding.status == "searching":
        return None
    index, last_pass = values.near(expected), finding.last_pass
    if crossing := crossing_to_expect(finding):
        last_pass = crossing.value
    if index is None or last_pass is None or finding.reason == "conflict":
        return False
    index += values.index(expected) is None  # New steps may have left it between two.
    return values.is_as_safe(index, last_pass)
