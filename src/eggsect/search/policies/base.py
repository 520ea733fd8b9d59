"""What every policy answers. All of it is in indexes, and follows from the ledger."""

from typing import NamedTuple, Protocol

from eggsect.search.record.observations import Outcome, Reason, Status

OPEN_ENDED_TRIALS = 200


class Belief(NamedTuple):
    """What a search with a confidence believes.

    `rates` are how often good and bad values fail. `likeliest` has the best first fails, and
    `bad_chances` each tried index, with their chances. `cause` is why the runs fit no boundary.
    """

    confidence: float
    rates: tuple[float, float] | None
    likeliest: tuple[tuple[int, float], ...]
    bad_chances: tuple[tuple[int, float], ...]
    cause: str | None


class Standing(NamedTuple):
    """What is known. `conflict` is a failure and a pass beyond it.

    `unlikely_failures` is the length of a closing run of failures that is cause for doubt, or 0.
    """

    status: Status
    reason: Reason | None
    last_pass: int | None
    first_fail: int | None
    skipped: tuple[int, ...] = ()
    conflict: tuple[int, ...] = ()
    unlikely_failures: int = 0
    belief: Belief | None = None


class Bound(NamedTuple):
    """The most that is still to come if nothing is skipped; an estimate unless `exact`."""

    trials: int
    failures: int
    rounds: int
    exact: bool


class Outlook(NamedTuple):
    """What is left: `untried` values, from `first` to `last` where they stand in a row."""

    untried: int | None
    first: int | None
    last: int | None
    trials_left: int | None
    bound: Bound | None


class Policy(Protocol):
    """It reads the ledger, and keeps nothing that the events cannot rebuild."""

    @property
    def trials(self) -> int: ...

    @property
    def done(self) -> bool: ...

    def next_round(self) -> list[int]:
        """The indexes to try now, safest first; none once the search is done."""

    def standing(self) -> Standing: ...

    def outlook(self) -> Outlook: ...

    def is_open(self, index: int) -> bool:
        """Whether a trial of `index` could still tell anything."""

    def could_fail(self, index: int) -> bool:
        """Whether a failure at `index` would agree with the results."""

    def is_news(self, index: int, outcome: Outcome) -> bool:
        """Whether a caller's claim should be recorded. Raises if it can't be true or afforded."""

    def round_when_told(self, index: int) -> int: ...
