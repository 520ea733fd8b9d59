"""Taking one number from a run's output. If its verdict would rest on a guess, that is an error."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from operator import attrgetter
from typing import TYPE_CHECKING, Protocol

from eggsect.errors import InputError, quoted
from eggsect.inputs.amounts import Amount
from eggsect.inputs.printed import Number, number_in
from eggsect.record import Limit, Reading, differ_in_unit

if TYPE_CHECKING:
    from regex import Match

_MOST_MATCHES = 100_000  # Reading a number is far slower than matching it.
_HALFWAY = 32  # On a log scale, between the two readings of 1,100.


class Printed(Protocol):
    """What a run printed."""

    def matches(self, pattern: str) -> "Iterator[Match[str]]": ...


def first_match(patterns: tuple[str, ...], output: Printed) -> str | None:
    return next((match[0] for pattern in patterns for match in output.matches(pattern)), None)


def measure(
    output: Printed, pattern: str, take: str | None, limit: Limit | None, base: Amount | None = None
) -> Reading:
    """Without a `limit`, the number is only read."""

    def judged(number: Number) -> Reading:
        reading = limit.judge(number.amount, base) if limit else Reading(number.amount)
        return reading._replace(words=number.words)

    matches = output.matches(pattern)
    taken = (
        deque(matches, 1)
        if take == "last"
        else [*islice(matches, 1 if take == "first" else _MOST_MATCHES)]
    )
    if not taken:
        raise InputError(f"nothing in its output matches --measure {quoted(pattern)}")
    if take != "first" and next(matches, None):
        raise InputError(f"it has over {_MOST_MATCHES:,} matches; print fewer, or give --take last")
    if take in ("min", "max", "median"):
        number = _of_all([*map(number_in, taken)], take, limit)
    else:
        number = number_in(taken[-1])
    reading = judged(number)
    if limit and number.may_be_decimal:
        _refuse_a_decimal_comma(reading, limit)
    others = set()
    for match in () if take else taken:
        with suppress(InputError):  # Only the last has to be a number.
            others.add(bool(judged(number_in(match)).missed))
    if len(others) > 1:
        raise InputError(
            f"--measure {quoted(pattern)} matches numbers on both sides of its limit; choose one "
            "with --take max, min, median, first or last"
        )
    return reading._replace(matches=0 if take else len(taken))


def _refuse_a_decimal_comma(reading: Reading, limit: Limit) -> None:
    """1,100 is taken for 1100 only if that is nearer to the limit than 1.1, or has its verdict."""
    if reading.base is not None:
        limit = Limit(limit.bound * reading.base, limit.at_most)
    if limit.bound and _HALFWAY < limit.number(reading.amount) / limit.bound <= 1000:
        raise InputError(
            f"the comma in {int(reading.amount.number):,} may mark decimals or thousands; have the "
            "program print no commas, as with 'env LC_ALL=C' before it or '| tr -d ,' after it"
        )


def _of_all(numbers: list[Number], take: str, limit: Limit | None) -> Number:
    first, amounts = numbers[0], [number.amount for number in numbers]
    if nans := [number for number in numbers if number.amount.number != number.amount.number]:
        return nans[0]
    if limit is None or limit.share_of:
        amounts = [amount.converted(first.amount.unit) for amount in amounts]
    elif not limit.unit and any(map(differ_in_unit, amounts, amounts[1:])):
        raise InputError("its matches are in different units; give the limit a unit")
    for number in numbers:
        refuse_other_words(first, number)
    size = limit.number if limit else attrgetter("number")
    order = sorted(range(len(amounts)), key=lambda place: size(amounts[place]))
    middle = order[(len(order) - 1) // 2], order[len(order) // 2]
    low, high = {"min": order[:1] * 2, "max": order[-1:] * 2}.get(take, middle)
    if amounts[low] == amounts[high]:
        return numbers[low]._replace(amount=amounts[low])
    mean = (size(amounts[low]) + size(amounts[high])) / 2
    return numbers[high]._replace(amount=Amount(mean, (limit and limit.unit) or amounts[high].unit))


def refuse_other_words(one: Number | Reading, other: Number | Reading) -> None:
    """Words that eggsect can't convert must stay the same, since they may be units."""
    if (
        one.words is None
        or other.words is None
        or not (one.amount.has_size and other.amount.has_size)
    ):
        return
    # So that 1 error is like 2 errors, and 1 query like 2 queries.
    if (
        len({tuple(word.rstrip("eisy") for word in it.split()) for it in (one.words, other.words)})
        > 1
    ):
        raise InputError(
            f"its number comes with {quoted(other.words)}, but an earlier one with "
            f"{quoted(one.words)}; have the program print one unit, or if that is no unit, end "
            "the pattern with the space before it"
        )
