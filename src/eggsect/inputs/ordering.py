"""Whether a list is in order as numbers or as versions, and putting it in order."""

import re
from array import array
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from itertools import islice, pairwise
from operator import gt, lt
from typing import Any, NamedTuple

from eggsect.errors import InputError, quoted
from eggsect.inputs import notation

# Reading a version is slow, so a longer list is judged by its start and by evenly spaced values.
_MOST_VERSIONS_READ = 2000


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


def as_versions(items: Sequence[str]) -> list[Any]:
    """Each as a version, or None. A name before the digits is set aside, if most share it."""
    from packaging.version import InvalidVersion, Version

    middle = items[len(items) // 2]
    prefix = re.split("[0-9]", middle)[0]

    def version(item: str) -> Version | None:
        try:
            return Version(re.sub("(?<=[0-9])[-_](?=[0-9])", ".", item.removeprefix(prefix)))
        except (InvalidVersion, ValueError):
            return None

    return list(map(version, items))


def _always(relation: Any, keys: Sequence[Any]) -> bool:
    return all(map(relation, keys, islice(keys, 1, None)))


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
    if numbers and (_always(lt, numbers) or _always(gt, numbers)):
        return None
    sample = list(items[:_MOST_VERSIONS_READ])
    sample += items[len(sample) :: len(items) // _MOST_VERSIONS_READ + 1]
    keys = [it for it in zip(as_versions(sample), sample, strict=True) if it[0] is not None]
    could_be_versions = len(keys) == len(sample) and any("." in item for item in sample)
    if numbers and not could_be_versions:
        keys = list(zip(numbers, items, strict=True))
    elif 5 * len(keys) < 4 * len(sample):
        return None
    for (key, item), (next_key, next_item) in pairwise(keys):
        if next_key < key:
            return Disorder(item, next_item, falls=_always(gt, keys))
    return None


def in_order(name: str, items: Sequence[str]) -> list[str]:
    """Lowest first. It is an error if numbers and versions differ and either could be meant."""
    if amounts := _as_amounts(items):
        return _sorted_by(amounts, items)
    numbers = as_numbers(items)
    if numbers and not all(re.fullmatch(r"[0-9]+(\.(0|[1-9][0-9]*))?", item) for item in items):
        return _sorted_by(numbers, items)
    if numbers and not any("." in item for item in items):
        return _sorted_by(numbers, items)
    versions = as_versions(items)
    if None in versions:
        raise InputError(
            f"--sort can't read {quoted(items[versions.index(None)])} in {name} as a number or "
            "a version; remove it, or order the list yourself"
        )
    ordered = _sorted_by(versions, items)
    # 3.10 beside 3.9 is a version, since a number would have been written 3.1.
    if numbers and not any(re.search(r"\.[0-9]+0$", item) for item in items):
        for as_number, as_version in zip(_sorted_by(numbers, items), ordered, strict=True):
            if as_number != as_version:
                raise InputError(
                    f"--sort can't tell whether {name} holds numbers, where {as_number} is below "
                    f"{as_version}, or versions, where it is above; use sort -g or sort -V instead"
                )
    return ordered


def _sorted_by(keys: Sequence[Any], items: Sequence[str]) -> list[str]:
    return [items[place] for place in sorted(range(len(items)), key=keys.__getitem__)]
