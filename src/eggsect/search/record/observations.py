"""What a trial gave."""

from enum import Enum
from typing import Any, Final, NamedTuple

from eggsect.inputs.amounts import Amount, exact
from eggsect.puzzle.checks import is_boolean
from eggsect.search.record.limits import Limit, Reading

SKIP_CODE = 125


class Outcome(Enum):
    PASS = "pass"
    FAIL = "fail"
    SKIP = "skip"

    __hash__ = object.__hash__  # Enum's own is Python code, and every trial needs it.

    def __repr__(self) -> str:
        return self.name


SKIP: Final = Outcome.SKIP
OPPOSITE = {Outcome.PASS: Outcome.FAIL, Outcome.FAIL: Outcome.PASS, SKIP: SKIP}


class Cause(Enum):
    """What decided a trial. The values are the journal's."""

    EXITED = "exited"
    MEASURED = "measured"
    FORBIDDEN = "forbidden"
    TIMED_OUT = "timed_out"
    SETUP_FAILED = "setup_failed"
    NEVER_ENDED = "never_ended"
    RETURNED = "returned"
    TOLD = "told"
    OTHER = "other"


_CHOSEN = (Cause.SETUP_FAILED, Cause.NEVER_ENDED, Cause.RETURNED, Cause.TOLD)  # Causes of skips.


class Observation(NamedTuple):
    """`outcome` is None if the trial neither passed nor failed nor was skipped.

    `code` is an exit code, or minus a signal. An `unmatched` failure lacks the output that
    --fail-on asks for. `run` says which repeat ended the trial. Nothing decides on the `note`.
    """

    outcome: Outcome | None
    cause: Cause
    code: int | None = None
    numbers: tuple[Reading | None, ...] = ()
    unmatched: bool = False
    note: str = ""
    run: int | None = None
    seconds: float | None = None

    def measured(self, limits: tuple[Limit, ...], place: int = 0) -> float | None:
        """One of its numbers, in its limit's unit."""
        if place >= len(self.numbers) or not (reading := self.numbers[place]):
            return None
        amount = reading.amount
        return (Amount(limits[place].number(amount)) if place < len(limits) else amount).for_json

    def judged_by(self, limits: tuple[Limit, ...]) -> "Observation":
        """As it would have come out under other limits."""
        readings = tuple(
            reading and limit.judge(reading.amount)
            for reading, limit in zip(self.numbers, limits, strict=False)
        )
        outcome = by_numbers(readings).outcome if self.cause is Cause.MEASURED else self.outcome
        return self._replace(outcome=outcome, numbers=readings)

    @property
    def went_wrong(self) -> bool:
        """Some skips are failures of another kind, after which the rig needs its recovery too."""
        chosen = (self.code == SKIP_CODE and not self.unmatched) or self.cause in _CHOSEN
        return self.outcome is Outcome.FAIL or (self.outcome is SKIP and not chosen)


def no_result(why: str) -> Observation:
    return Observation(None, Cause.OTHER, note=why)


def by_numbers(readings: tuple[Reading | None, ...]) -> Observation:
    missed = any(reading and reading.missed for reading in readings)
    return Observation(Outcome.FAIL if missed else Outcome.PASS, Cause.MEASURED, numbers=readings)


def observe_number(answer: Any) -> Observation:
    """What a function returned in a search for a change."""
    if answer is SKIP:
        return Observation(SKIP, Cause.RETURNED)
    if is_boolean(answer) or not hasattr(answer, "__float__"):
        raise TypeError(
            f"measure must return a number or eggsect.SKIP, not {type(answer).__name__}"
        )
    return by_numbers((Reading(Amount(exact(answer))),))


def observe(answer: Any, limits: tuple[Limit, ...], cause: Cause) -> Observation:
    """What a function returned, or `tell` was given. A truthy exit code must not read as a pass."""
    if answer is SKIP:
        return Observation(SKIP, cause)
    if is_boolean(answer) and not (answer and limits):
        return Observation(Outcome.PASS if answer else Outcome.FAIL, cause)
    if not limits:
        remedy = "; if failing raises an exception, give find fails_on" if answer is None else ""
        raise TypeError(
            f"an outcome must be True, False or eggsect.SKIP, not {type(answer).__name__}{remedy}"
        )
    if is_boolean(answer) or not hasattr(answer, "__float__"):
        raise TypeError(
            "with at_most or at_least, an outcome must be a number, False or eggsect.SKIP, "
            f"not {answer if is_boolean(answer) else type(answer).__name__}"
        )
    return by_numbers((limits[0].judge(Amount(exact(answer))),))
