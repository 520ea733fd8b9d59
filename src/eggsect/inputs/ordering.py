"""Whether a list is in order as numbers or as versions, and putting it in order."""

import re
from array import array
from collections.abc import Callable, Sequence
from decimal import Decimal, InvalidOperation
from itertools import pairwise
from operator import gt, lt
from typing import Any, NamedTuple

from eggsect.errors import InputError, quoted
from eggsect.inputs import notation
from eggsect.inputs.schemes import keys_by_scheme

# Reading a version is slow, so a longer list is judged by its start and by evenly spaced values.
_MOST_VERSIONS_READ = 2000
_UNREAD_SHARE = 0.2  # A list of versions may hold a few names too, such as "nightly".


def as_numbers(items: Sequence[str]) -> list[Decimal] | None:
    try:
        numbers = list(map(Decimal, items))
    except InvalidOperation:
        return None
    return numbers if all(map(Decimal.is_finite, numbers)) else None


def _as_amounts(items: Sequence[str]) -> list[Decimal] | None:
    """Sizes, times, hexadecimal or dates, as a range would read them."""
    if len(items) > _MOST_VERSIONS_READ:
        return None
    try:
        unit = notation.unit_for(list(items), None, None)
        return [notation.read("", item, unit) for item in items] if unit else None
    except InputError:
        return None


class Disorder(NamedTuple):
    """`item` stands just before the lower `next_item`. If the list `falls`, so do all the rest."""

    item: str
    next_item: str
    falls: bool


def disorder(items: Sequence[str]) -> Disorder | None:
    """What looks wrong with the order. Falling numbers are fine: a lower voltage is the riskier."""
    try:  # Floats are close enough for a warning, and take far less memory.
        numbers = array("d", map(float, items))
    except ValueError:
        numbers = array("d", map(float, _as_amounts(items) or ()))
    if numbers and any(all(map(order, numbers, numbers[1:])) for order in (lt, gt)):
        return None
    sample = list(items[:_MOST_VERSIONS_READ])
    sample += items[len(sample) :: len(items) // _MOST_VERSIONS_READ + 1]
    if numbers and not _may_be_versions(sample):
        return _disorder(numbers, items)
    schemes = keys_by_scheme(sample).values()
    unread = min(keys.count(None) for keys in schemes)
    if unread > _UNREAD_SHARE * len(sample):
        return None
    found = [_disorder(keys, sample) for keys in schemes if keys.count(None) == unread]
    return None if None in found else max(filter(None, found), key=lambda it: it.falls)


def _disorder(keys: Sequence[Any], items: Sequence[str]) -> Disorder | None:
    known = [it for it in zip(keys, items, strict=True) if it[0] is not None]
    for (key, item), (next_key, next_item) in pairwise(known):
        if next_key < key:
            return Disorder(item, next_item, falls=_never_falls([it for it, _ in known[::-1]]))
    return None


def _never_falls(keys: Sequence[Any]) -> bool:
    return not any(map(lt, keys[1:], keys))


def in_order(
    name: str, items: Sequence[str], notify: Callable[[str], None] = lambda _: None
) -> list[str]:
    """Lowest first. `notify` is told which scheme of versions was taken, if that was in doubt."""
    if amounts := _as_amounts(items):
        return _sorted_by(amounts, items)
    numbers = as_numbers(items)
    if numbers and not _may_be_versions(items):
        return _sorted_by(numbers, items)
    ordered = _versions_in_order(name, items, notify)
    # 3.10 beside 3.9 is a version, since a number would have been written 3.1.
    is_unclear = numbers and not any(re.search(r"\.[0-9]+0$", item) for item in items)
    if is_unclear and (pair := _disorder(list(map(Decimal, ordered)), ordered)):
        raise InputError(
            f"--sort can't tell whether {name} holds numbers, where {pair.next_item} is below "
            f"{pair.item}, or versions, where it is above; use sort -g or sort -V instead"
        )
    return ordered


def _may_be_versions(numbers: Sequence[str]) -> bool:
    plain = all(re.fullmatch(r"[0-9]+(\.(0|[1-9][0-9]*))?", item) for item in numbers)
    return plain and any("." in item for item in numbers)


def _versions_in_order(name: str, items: Sequence[str], notify: Callable[[str], None]) -> list[str]:
    """By a scheme under which the list already rises or falls, or else by the likeliest."""
    tried = keys_by_scheme(items)
    if not (fitting := [scheme for scheme, keys in tried.items() if None not in keys]):
        odd = items[min(tried.values(), key=lambda keys: keys.count(None)).index(None)]
        raise InputError(
            f"--sort can't read {quoted(odd)} in {name} as a number, or as a version like the "
            "rest; give one bare value a line and remove any others, or order the list yourself"
        )
    shown = [it for way in (1, -1) for it in fitting if _never_falls(tried[it][::way])]
    # The likeliest is always a rival, since a tool may have sorted the list by the wrong scheme.
    taken, *rivals = [*shown, fitting[0]] if shown else fitting
    ordered = _sorted_by(tried[taken], items)
    for rival in rivals:
        if pair := _disorder(_sorted_by(tried[taken], tried[rival]), ordered):
            notify(
                f"Sorted {name} as {taken}, with {pair.item} before {pair.next_item}. As "
                f"{rival} it would come after; if you mean that, order the list yourself."
            )
            break
    return ordered


def _sorted_by(keys: Sequence[Any], items: Sequence[Any]) -> list[Any]:
    return [items[place] for place in sorted(range(len(items)), key=keys.__getitem__)]
