"""One face for every kind of values: how many, which is where, and where is which."""

from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from heapq import heappop, heappush
from operator import le
from typing import Any, Generic, NamedTuple, TypeVar

from eggsect.errors import InputError
from eggsect.puzzle.nodes import least

from .amounts import exact
from .steps import Steps

T = TypeVar("T")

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


class Values(Generic[T]):
    """Values by index, safest first. `count` is None if they never end."""

    count: int | None
    ancestry: Ancestry | None = None
    has_gaps = False  # Whether some were left out, so that an egg must be kept to try those.
    try_first: int | None = None

    def at(self, index: int) -> T:
        raise NotImplementedError

    def index(self, value: Any) -> int | None:
        raise NotImplementedError

    def key(self, index: int) -> Key:
        return index

    def position(self, key: Key) -> int:
        return int(key)

    @property
    def reach(self) -> int | None:
        """The last index that can be worked out, if the values have no end but do have that."""
        return None

    def number(self, index: int) -> Any:
        """The value as a finite number, or None if it is not one."""
        value = self.at(index)
        with suppress(ArithmeticError, TypeError, ValueError):
            number = Decimal(value if isinstance(value, str | int | Decimal) else float(value))  # type: ignore[arg-type]
            return number if number.is_finite() else None
        return None

    def near(self, value: Any) -> int | None:
        """The index of `value`, or in a range, of the last step before it."""
        return self.index(value)

    def guessed(self, key: Key) -> int | None:
        return self.position(key)

    def about(self, values: list[str]) -> dict[str, dict[str, str]]:
        """More facts about each of these, such as a commit's subject."""
        return {}

    def order_among(self, indexes: list[int]) -> Callable[[int, int], bool]:
        """Whether one of these is as safe as another, or safer. Between branches, neither is."""
        if not (ancestry := self.ancestry):
            return le
        commits = [*dict.fromkeys(map(ancestry.flip, indexes))]
        heirs = dict(ancestry.walk(commits)) | {0: -1}  # The oldest end comes before them all.

        def is_as_safe(*pair: int) -> bool:
            older, newer = map(ancestry.flip, reversed(pair) if ancestry.mirrored else pair)
            return bool(heirs[older] >> commits.index(newer) & 1)

        return is_as_safe

    def up_to(self, number: Any) -> int | None:
        """For numbers in order: the last index that is not beyond `number`."""
        last = self.count - 1 if self.count else self.reach
        falls = bool(self.count) and self.number(0) > self.number(last or 0)

        def beyond(index: int) -> bool:
            if last is not None and index > last:
                return True
            return bool(self.number(index) < number if falls else self.number(index) > number)

        return None if beyond(0) else least(beyond) - 1

    def within(self, number: Any) -> int | None:
        """`up_to`, for a number between the ends."""
        index = None if number is None else self.up_to(number)
        past_the_end = self.count and index == self.count - 1 and self.number(index) != number
        return None if past_the_end else index


class Texts(Values[str]):
    """The values of a saved search, exactly as a command receives them."""

    def key(self, index: int) -> Key:
        return self.at(index)

    def guessed(self, key: Key) -> int | None:
        return self.near(key)

    def named(self, name: str, text: str) -> int | None:
        """The index of the value that a person means by `text`, typed for the argument `name`."""
        return self.index(text)

    def position(self, key: Key) -> int:
        if (index := self.index(key)) is None:
            raise InputError(f"{key!r} is not one of this search's values")
        return index


class Numbers(Values[Any]):
    def __init__(self, steps: Steps[Any]) -> None:
        self.steps, self.count = steps, steps._count

    def at(self, index: int) -> Any:
        return self.steps[index]

    def index(self, value: Any) -> int | None:
        return self.steps._position(value)

    @property
    def reach(self) -> int | None:
        return self.steps._reach

    def up_to(self, number: Any) -> int | None:
        return self.steps._up_to(number)

    def near(self, value: Any) -> int | None:
        if not hasattr(value, "__float__") or not isinstance(number := exact(value), Fraction):
            return None
        return self.within(number)


class Items(Values[T]):
    """A sequence. Without `positions`, a value is found by comparing it with each item."""

    def __init__(self, items: Sequence[T], positions: dict[T, int] | None = None) -> None:
        self._items, self._positions, self.count = items, positions, len(items)

    def at(self, index: int) -> T:
        return self._items[index]

    def index(self, value: Any) -> int | None:
        return _scan(self._items, value) if self._positions is None else self._positions.get(value)


class TextList(Texts):
    """Most searches look up a few of the values, so a long list gets its dictionary only late."""

    _MOST_SCANS = 20

    def __init__(self, items: Sequence[str], ancestry: Ancestry | None = None) -> None:
        self._items, self.count, self.ancestry = items, len(items), ancestry
        self._positions: dict[str, int] = {}
        self._scans = 0

    def at(self, index: int) -> str:
        self._positions[self._items[index]] = index
        return self._items[index]

    def index(self, value: Any) -> int | None:
        if value not in self._positions:
            self._scans += 1
            if self._scans < self._MOST_SCANS:
                with suppress(ValueError):
                    self._positions[value] = self._items.index(value)
            elif self._scans == self._MOST_SCANS:
                self._positions = {item: index for index, item in enumerate(self._items)}
        return self._positions.get(value)


def values_of(source: "Sequence[T] | Steps[Any]") -> Values[T]:
    if isinstance(source, Steps):
        return Numbers(source)
    if isinstance(source, Mapping) or not (
        hasattr(source, "__getitem__") and hasattr(source, "__len__")
    ):
        raise TypeError(
            f"values must be a sequence or Steps, not {type(source).__name__}; "
            "put them in a list, safest first"
        )
    if isinstance(source, range) and source:
        return Numbers(Steps(source[0], source[-1], abs(source.step)))  # len() can overflow.
    if not len(source):
        raise InputError("there are no values to search; give at least one")
    if not isinstance(source, list | tuple | array | deque) and not hasattr(source, "__array__"):
        # Perhaps computed on demand, so it is neither copied nor checked for duplicates.
        return Items(source)
    items = tuple(source)
    positions: dict[T, int] = {}
    try:
        for position, item in enumerate(items):
            if positions.setdefault(item, position) != position:
                raise InputError(f"the value {item!r} is listed twice; remove one")
    except TypeError:  # Unhashable values.
        return Items(items)
    return Items(items, positions)


def _scan(items: Iterable[object], value: object) -> int | None:
    for position, item in enumerate(items):
        with suppress(ValueError):  # Comparing two NumPy arrays has no single answer.
            if item is value or item == value:
                return position
    return None
