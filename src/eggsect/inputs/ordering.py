"""Whether a list is in order as numbers or as versions, and putting it in order."""

import re
from array import array
from collections.abc import Callable, Sequence
from decimal import Decimal, InvalidOperation
from itertools import islice, pairwise
from operator import gt, lt
from typing import Any, NamedTuple

from eggsect.errors import InputError, quoted
from eggsect.inputs import notation
from eggsect.inputs.schemes import Reading, readings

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
    if numbers and not (any("." in item for item in sample) and _are_versions(sample)):
        return _disorder(numbers, items)
    versions = []
    for reading in readings(sample):
        if not reading.unread and _never_falls(reading.keys):
            return None  # Before any other scheme's library is loaded.
        versions.append(reading)
    unread = min(it.unread for it in versions)
    if unread > _UNREAD_SHARE * len(sample):
        return None
    found = [_disorder(it.keys, sample) for it in versions if it.unread == unread]
    return None if None in found else max(filter(None, found), key=lambda it: it.falls)


def _are_versions(items: Sequence[str]) -> bool:
    return any(not reading.unread for reading in readings(items))


def _disorder(keys: Sequence[Any], items: Sequence[str]) -> Disorder | None:
    known = [it for it in zip(keys, items, strict=True) if it[0] is not None]
    for (key, item), (next_key, next_item) in pairwise(known):
        if next_key < key:
            return Disorder(item, next_item, falls=_never_falls([it for it, _ in known[::-1]]))
    return None


def _never_falls(keys: Sequence[Any]) -> bool:
    return not any(map(lt, islice(keys, 1, None), keys))


def in_order(
    name: str, items: Sequence[str], notify: Callable[[str], None] = lambda _: None
) -> list[str]:
    """Lowest first. It is an error if numbers and versions differ and either could be meant.

    `notify` is told which scheme of versions was taken, if that was in doubt.
    """
    if amounts := _as_amounts(items):
        return _sorted_by(amounts, items)
    numbers = as_numbers(items)
    if numbers and not all(re.fullmatch(r"[0-9]+(\.(0|[1-9][0-9]*))?", item) for item in items):
        return _sorted_by(numbers, items)
    if numbers and not any("." in item for item in items):
        return _sorted_by(numbers, items)
    ordered = _versions_in_order(name, items, notify)
    # 3.10 beside 3.9 is a version, since a number would have been written 3.1.
    if numbers and not any(re.search(r"\.[0-9]+0$", item) for item in items):
        for as_number, as_version in zip(_sorted_by(numbers, items), ordered, strict=True):
            if as_number != as_version:
                raise InputError(
                    f"--sort can't tell whether {name} holds numbers, where {as_number} is below "
                    f"{as_version}, or versions, where it is above; use sort -g or sort -V instead"
                )
    return ordered


def _versions_in_order(name: str, items: Sequence[str], notify: Callable[[str], None]) -> list[str]:
    """By a scheme under which the list already rises or falls, or else by the likeliest."""
    tried = list(readings(items))
    if not (fitting := [it for it in tried if not it.unread]):
        keys = min(tried, key=lambda it: it.unread).keys
        odd = next(item for key, item in zip(keys, items, strict=True) if key is None)
        raise InputError(
            f"--sort can't read {quoted(odd)} in {name} as a number, or as a version like the "
            "rest; give one bare value a line and remove any others, or order the list yourself"
        )
    shown = [it for it in fitting if _never_falls(it.keys)]
    shown += [it for it in fitting if _never_falls(it.keys[::-1])]
    # The likeliest is always a rival, since `git tag` puts rc10 before rc2 just as SemVer does.
    taken, *rivals = {it.scheme: it for it in [*shown, fitting[0]]}.values() if shown else fitting
    places = _places(taken, items)
    disputes = (
        f"Sorted {name} as {taken.scheme.name}, with {items[low]} before {items[high]}. As "
        f"{rival.scheme.name} it would come after; if you mean that, order the list yourself."
        for rival in rivals
        for low, high in pairwise(places)
        if rival.keys[high] < rival.keys[low]
    )
    if dispute := next(disputes, None):
        notify(dispute)
    return [items[place] for place in places]


def _places(reading: Reading, items: Sequence[str]) -> list[int]:
    places = list(range(len(items)))
    if reading.scheme.compares_slowly:  # A list that is nearly in order takes few comparisons.
        places.sort(key=lambda place: list(map(int, re.findall("[0-9]+", items[place]))))
    return sorted(places, key=reading.keys.__getitem__)


def _sorted_by(keys: Sequence[Any], items: Sequence[str]) -> list[str]:
    return [items[place] for place in sorted(range(len(items)), key=keys.__getitem__)]
