"""Whether a list is in order as numbers or as versions, and putting it in order."""

import re
from array import array
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from itertools import pairwise
from operator import gt, lt
from typing import Any

from eggsect.errors import InputError, quoted

from . import notation
from .schemes import keys_by_scheme
from .values import HashableItems, Values

_MOST_READ = 10_000  # Reading a version is slow, so a longer list is judged by a sample.
_UNREAD_SHARE = 0.2  # A list of versions may hold a few odd tags too.
_PLAIN_DECIMAL = re.compile(r"[0-9]+(\.(0|[1-9][0-9]*))?")


def as_numbers(items: Sequence[str]) -> list[Decimal] | None:
    with suppress(InvalidOperation):
        numbers = list(map(Decimal, items))
        return numbers if all(map(Decimal.is_finite, numbers)) else None
    return None


def _readings(items: Sequence[str]) -> list[list[Any]]:
    """The keys of the items, for each way to read them."""
    if not (numbers := as_numbers(items)):
        with suppress(InputError):  # Sizes, times, hexadecimal or dates, as a range reads them.
            if unit := notation.unit_for(list(items), None, None):
                return [[notation.read("", item, unit) for item in items]]
        return keys_by_scheme(items)
    decimals = {item.partition(".")[2] for item in items} - {""}
    if not (decimals and all(map(_PLAIN_DECIMAL.fullmatch, items))):
        return [numbers]
    # 3.10 beside 3.9 is a version, since a number would have been written 3.1.
    are_versions = 1 in map(len, decimals) and any(it[1:].endswith("0") for it in decimals)
    return keys_by_scheme(items) if are_versions else [numbers, *keys_by_scheme(items)]


def disorder(items: Sequence[str]) -> str | None:
    """Where numbers or versions turn back, if they neither rise nor fall. Names have no order."""
    with suppress(OverflowError, ValueError):  # Whole numbers are quick enough to read them all.
        return _turn(array("q", map(int, items)), items)
    sample = [it for it in items[:: len(items) // _MOST_READ + 1] if re.search("[0-9]", it)]
    if not sample:
        return None
    readings = _readings(sample)
    unread = min(keys.count(None) for keys in readings)
    turns = [_turn(keys, sample) for keys in readings if keys.count(None) == unread]
    return turns[0] if all(turns) and unread <= _UNREAD_SHARE * len(sample) else None


def _turn(keys: Sequence[Any], items: Sequence[str]) -> str | None:
    if (rise := _first(lt, keys, items)) and (fall := _first(gt, keys, items)):
        return f"it rises from {rise[0]} to {rise[1]}, but falls from {fall[0]} to {fall[1]}"
    return None


def _first(order: Any, keys: Sequence[Any], items: Sequence[str]) -> tuple[str, str] | None:
    """The first neighbours whose keys are in that `order`."""
    known = pairwise(it for it in zip(keys, items, strict=True) if it[0] is not None)
    return next(((a, b) for (key, a), (next_key, b) in known if order(key, next_key)), None)


def refuse_text_order(values: Values[Any]) -> None:
    """In Python the order is the caller's, but this one comes from a careless `sorted`."""
    items = values.items if isinstance(values, HashableItems) else ()
    if not all(isinstance(it, str) for it in items):
        return
    if not _turn(items, items) and (turn := disorder(items)):
        raise InputError(
            f"the list is sorted as text, so {turn}; sort it with a key such as "
            "packaging.version.Version or float"
        )


def in_order(name: str, items: Sequence[str]) -> list[str]:
    """Lowest first, by every reading that fits."""
    readings = _readings(items)
    if not (fitting := [keys for keys in readings if None not in keys]):
        odd = items[min(readings, key=lambda keys: keys.count(None)).index(None)]
        raise InputError(
            f"--sort can't read {quoted(odd)} in {name} as a number, or as a version like the "
            "rest; remove it, or order the list yourself"
        )
    *sorted_keys, ordered = zip(*sorted(zip(*fitting, items, strict=True)), strict=True)
    for keys in sorted_keys:
        if pair := _first(gt, keys, ordered):
            raise InputError(
                f"--sort can't tell whether {pair[0]} or {pair[1]} comes first in {name}, since "
                "the rules for numbers or versions differ; order the list yourself"
            )
    return list(ordered)
