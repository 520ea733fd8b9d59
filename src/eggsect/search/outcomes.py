"""How a trial can come out, and how a search can."""

from dataclasses import dataclass
from enum import Enum
from typing import Final, Generic, Literal, TypeVar

from eggsect.puzzle.checks import is_boolean

T = TypeVar("T")


class Outcome(Enum):
    PASS = "pass"
    FAIL = "fail"
    SKIP = "skip"

    def __repr__(self) -> str:
        return self.name


SKIP: Final = Outcome.SKIP
Status = Literal["searching", "found", "all_pass", "all_fail", "inconclusive"]


def as_outcome(answer: object) -> Outcome:
    """Only True, False and SKIP are answers: a truthy exit code of 1 must not read as a pass."""
    if answer is SKIP:
        return SKIP
    if is_boolean(answer):
        return Outcome.PASS if answer else Outcome.FAIL
    remedy = "; if failing raises an exception, give find fails_on" if answer is None else ""
    raise TypeError(
        f"an outcome must be True, False or eggsect.SKIP, not {type(answer).__name__}{remedy}"
    )


@dataclass(frozen=True)
class Result(Generic[T]):
    """What a search knows. `last_pass` and `first_fail` were really tried, or are None.

    `skipped` holds the skipped values between those two, which may hide the boundary.
    `conflict` is empty, or holds a value that failed and a later one that passed in its round.
    """

    status: Status
    last_pass: T | None
    first_fail: T | None
    trials: int
    failures: int
    rounds: int
    skipped: tuple[T, ...] = ()
    conflict: tuple[T, ...] = ()
