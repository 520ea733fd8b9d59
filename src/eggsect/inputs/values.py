"""One face for every kind of values: how many, which is where, and where is which."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from heapq import heappop, heappush
from operator import gt, lt
from typing import Any, NamedTuple

from eggsect.errors import InputError

# What an event calls a value: its text in a saved search, and otherwise its index.
Key = int | str


class Ancestry(NamedTuple):
    """Commits by index, parents first. Index 0 is the oldest end, which is taken on trust.

    A commit in `forks` has a parent from before that end, which is not listed. If `mirrored`,
    the search is for a fix, and its own indexes count back from the newest commit. The commits
    that are set `aside` can't be to blame, and their results count as skips.
    """

    parents: list[list[int]]
    forks: frozenset[int] = frozenset()
    mirrored: bool = False
    aside: frozenset[int] = frozenset()

    def flip(self, index: int) -> int:
        """From a search's index to its commit, or back again. They differ only if `mirrored`."""
        return len(self.parents) - 1 - index if self.mirrored else index

    def walk(
        self, commits: Sequence[int], within: Callable[[int], bool] = lambda _: True
    ) -> Iterator[tuple[int, int]]:
        """`commits` and their ancestors, children first, as far as they are `within`.

        Each comes with a bit for each of `commits` that it is, or is an ancestor of.
        """
        reached: dict[int, int] = {}
        for bit, commit in enumerate(commits):
            reached[commit] = reached.get(commit, 0) | 1 << bit
        newest_first = sorted(-commit for commit in reached if within(commit))
        while newest_first:
            bits = reached.pop(commit := -heappop(newest_first))
            yield commit, bits
            for parent in self.parents[commit]:
                if parent in reached:
                    reached[parent] |= bits
                elif within(parent):
                    reached[parent] = bits
                    heappush(newest_first, -parent)

    @property
    def is_linear(self) -> bool:
        return all(own == [child - 1] for child, own in enumerate(self.parents) if child > 1)


class Values:
    """Values by index, safest first. `count` is None if they never end."""

    count: int | None
    reach: int | None = None  # If they never end, the last index that can be worked out.
    ancestry: Ancestry | None = None
    has_gaps = False  # Whether some were left out, so that an egg must be kept to try those.
    awaited_parent: int | None = None  # It must be tried before its child is blamed.

    def at(self, index: int) -> Any:
        raise NotImplementedError

    def index(self, value: Any) -> int | None:
        raise NotImplementedError

    def key(self, index: int) -> Key:
        return index

    def position(self, key: Key) -> int:
        return int(key)

    def number(self, index: int) -> Any:
        """The value as a finite number, or None if it is not one."""
        value = self.at(index)
        with suppress(ArithmeticError, TypeError, ValueError):
            number = Decimal(value if isinstance(value, str | int | Decimal) else float(value))
            return number if number.is_finite() else None
        return None

    def near(self, value: Any) -> int | None:
        """The index of `value`, or in a range, of the last step before it."""
        return self.index(value)

    def about(self, values: list[str]) -> dict[str, dict[str, str]]:
        """More facts about each of these, such as a commit's subject."""
        return {}

    def is_as_safe(self, index: int, other: int) -> bool:
        """Or safer. Of commits on two branches, neither is."""
        if not (ancestry := self.ancestry):
            return index <= other
        older, newer = sorted(map(ancestry.flip, (index, other)))
        return index <= other and (older == 0 or older in dict(ancestry.walk([newer])))

    def up_to(self, number: Any) -> int | None:
        """For numbers in order: the last index that is not beyond `number`."""
        indexes = range(self.count or 0)
        is_beyond = lt if self.number(0) > self.number(indexes[-1]) else gt
        beyond = bisect_left(indexes, True, key=lambda it: is_beyond(self.number(it), number))
        return beyond - 1 if beyond else None

    def within(self, number: Any) -> int | None:
        """`up_to`, for a number between the ends."""
        index = self.up_to(number)
        past_the_end = self.count and index == self.count - 1 and self.number(index) != number
        return None if past_the_end else index


class Texts(Values):
    """The values of a saved search, exactly as a command receives them."""

    def key(self, index: int) -> Key:
        return str(self.at(index))

    def named(self, text: str) -> int | None:
        """The index of the value that a person means, as by a branch's name."""
        return self.index(text)

    def position(self, key: Key) -> int:
        if (index := self.index(key)) is None:
            raise InputError(f"{key!r} is not one of this search's values")
        return index


class Items(Values):
    def __init__(self, items: Sequence[Any], ancestry: Ancestry | None = None) -> None:
        self.items, self.count, self.ancestry = items, len(items), ancestry

    def at(self, index: int) -> Any:
        return self.items[index]

    def index(self, value: Any) -> int | None:
        for index, item in enumerate(self.items):
            with suppress(ValueError):  # Comparing two NumPy arrays has no single answer.
                if item is value or item == value:
                    return index
        return None


class HashableItems(Items):
    @cached_property
    def indexes(self) -> dict[Any, int]:
        return {item: index for index, item in enumerate(self.items)}

    def index(self, value: Any) -> int | None:
        return self.indexes.get(value)


class TextList(HashableItems, Texts):
    """The lines of a list, or commits."""
