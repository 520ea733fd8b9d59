"""The values that a Python program gives."""

from array import array
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from eggsect.errors import InputError

from .steps import Numbers, Steps
from .values import HashableItems, Items, T, Values


def values_of(source: "Sequence[T] | Steps[Any]") -> Values[T]:
    if isinstance(source, Steps):
        return source._numbers
    if isinstance(source, Mapping) or not (
        hasattr(source, "__getitem__") and hasattr(source, "__len__")
    ):
        raise TypeError(
            f"values must be a sequence or Steps, not {type(source).__name__}; "
            "put them in a list, safest first"
        )
    if isinstance(source, range) and source:
        return Numbers(source[0], source[-1], abs(source.step))  # len() can overflow.
    if not len(source):
        raise InputError("there are no values to search; give at least one")
    if not isinstance(source, list | tuple | array | deque) and not hasattr(source, "__array__"):
        # Perhaps computed on demand, so it is neither copied nor checked for duplicates.
        return Items(source)
    values = HashableItems(tuple(source))
    with suppress(TypeError):  # They may not be hashable.
        for index, item in enumerate(values.items):
            if values.indexes[item] != index:
                raise InputError(f"the value {item!r} is listed twice; remove one")
        return values
    return Items(values.items)
