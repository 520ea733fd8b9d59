"""One face for every kind of values: how many, which is where, and where is which."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from eggsect.errors import InputError
from eggsect.search.values.steps import Steps

T = TypeVar("T")


@dataclass(frozen=True)
class Values(Generic[T]):
    """Values by index, safest first. `count` is None if they never end.

    Commits also have `parents`, by index; see `CommitGraph`.
    """

    count: int | None
    at: Callable[[int], T]
    index: Callable[[Any], int | None]
    parents: list[list[int]] | None = None


def values_of(source: "Sequence[T] | Steps[Any]") -> Values[T]:
    if isinstance(source, Steps):
        return Values(source._count, source.__getitem__, source._position)
    if isinstance(source, Mapping) or not (
        hasattr(source, "__getitem__") and hasattr(source, "__len__")
    ):
        raise TypeError(
            f"values must be a sequence or Steps, not {type(source).__name__}; "
            "put them in a list, safest first"
        )
    if isinstance(source, range) and source:
        steps = Steps(source[0], source[-1], abs(source.step))  # len() overflows on a long range.
        return values_of(steps)
    if not len(source):
        raise InputError("there are no values to search; give at least one")
    if not isinstance(source, list | tuple) and not hasattr(source, "__array__"):
        # Perhaps computed on demand, so it is neither copied nor checked for duplicates.
        return Values(len(source), source.__getitem__, lambda value: _scan(source, value))
    items = tuple(source)
    positions: dict[T, int] = {}
    try:
        for position, item in enumerate(items):
            if positions.setdefault(item, position) != position:
                raise InputError(f"the value {item!r} is listed twice; remove one")
    except TypeError:  # Unhashable values.
        return Values(len(items), items.__getitem__, lambda value: _scan(items, value))
    return Values(len(items), items.__getitem__, positions.get)


def _scan(items: Iterable[object], value: object) -> int | None:
    for position, item in enumerate(items):
        with suppress(ValueError):  # Comparing two NumPy arrays has no single answer.
            if item is value or item == value:
                return position
    return None
