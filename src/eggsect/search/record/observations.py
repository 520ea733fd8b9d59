"""How a trial can come out, and how a search can."""

from enum import Enum
from typing import Final, Literal

from eggsect.puzzle.checks import is_boolean


class Outcome(Enum):
    PASS = "pass"
    FAIL = "fail"
    SKIP = "skip"

    __hash__ = object.__hash__  # Enum's own is Python code, and every trial needs it.

    def __repr__(self) -> str:
        return self.name


SKIP: Final = Outcome.SKIP
Status = Literal["searching", "found", "all_pass", "all_fail", "inconclusive", "gradual"]
Reason = Literal["skips", "trial_limit", "no_eggs", "conflict"]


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
