"""What a plan needs to know about the shape of the values."""

from typing import Protocol

from eggsect.inputs.values import Ancestry
from eggsect.record import Outcome


class Space(Protocol):
    """The indexes that may still hold the boundary, if every result is true.

    The untried ones are the floors of a building, and a *rank* is a floor number in it.
    """

    @property
    def merges(self) -> Ancestry | None:
        """The values' parents, unless they stand in a row."""

    @property
    def window(self) -> tuple[int | None, int | None]:
        """The first and the last of the indexes that are left, where those say which they are."""

    @property
    def last_pass(self) -> int | None: ...

    @property
    def first_fail(self) -> int | None: ...

    @property
    def skipped(self) -> list[int]: ...

    @property
    def skip_count(self) -> int: ...

    @property
    def untried(self) -> int | None:
        """How many there are to try, or None if they never end."""

    @property
    def unverified(self) -> int | None:
        """An end that was taken on trust, and may have to be tried at the last."""

    @property
    def unproved(self) -> int | None:
        """Such an end, if the result would rest on it alone."""

    def __contains__(self, index: int) -> bool: ...

    def contradiction(self, index: int, outcome: Outcome) -> int | None:
        """A tried index whose outcome rules this one out."""

    def narrow(self, index: int, outcome: Outcome) -> None: ...

    def skip_ranks(self) -> list[int]:
        """How many untried values lie before each skipped one."""

    def pick(self, ranks: list[int]) -> list[int]:
        """The indexes at, or nearest to, the rising `ranks`."""

    def nearest(self, index: int) -> tuple[int, int]:
        """The untried index nearest to `index`, and its rank."""
