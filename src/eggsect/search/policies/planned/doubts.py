"""Reasons to doubt that a failure was its value's doing."""

from collections.abc import Iterator
from typing import Any

from eggsect.inputs.values import Key, Values
from eggsect.search.record.findings import AnyDoubt, ClosingFailures, Doubt
from eggsect.search.record.observations import Cause, Outcome
from eggsect.search.record.tally import Tally, last_result

# These keep false alarms under 5% in benchmarks/search.py.
_FAR_BELOW_THE_FIRST_FAILURE = 25
_MANY_ROUNDS, _FAR_BEYOND_THE_LAST_PASS = 5, 29
_LARGEST_ROUND = 10**27  # Decimal's arithmetic is exact below this.


def is_ordinary(tally: Tally, values: Values[Any], last_pass: int, guess: Key | None) -> bool:
    """Whether failures that close in on `last_pass` are what a real limit would give.

    Real limits are often round or next to the guess, and so are the values that are tried first.
    But a real limit is failed in one way, and a dead rig in another way than what killed it.
    """
    failures = (it.end.seen for it in tally.order if it.outcome is Outcome.FAIL)
    if len({(seen.cause, seen.code) for seen in failures}) > 1:
        return False
    if guess is not None and values.guessed(guess) == last_pass - 1:
        return True
    number = None if values.ancestry else values.number(last_pass)
    if number is None or not 0 < number < _LARGEST_ROUND or number % 1:
        return False
    wholes = int(number), int(number) + 1
    return any(whole.bit_count() == 1 or str(whole).rstrip("0") == "1" for whole in wholes)


def doubts_of_the_first_fail(
    tally: Tally, first_fail: int | None, closing_failures: int
) -> Iterator[AnyDoubt]:
    if (end := last_result(tally.order, first_fail, Outcome.FAIL)) is None:
        return
    cause = end.seen.cause
    if cause is Cause.NEVER_ENDED:
        yield Doubt.NEVER_ENDED
    others = {
        it.end.seen.cause for it in tally.order if it.outcome is Outcome.FAIL and it.end != end
    }
    if cause is Cause.TIMED_OUT and others and not others & {Cause.TIMED_OUT, Cause.NEVER_ENDED}:
        yield Doubt.LONE_TIME_OUT
    if closing_failures and cause is not Cause.MEASURED:  # A rig that gives numbers is not dead.
        yield ClosingFailures(closing_failures)


class ClosingRun:
    """The failures that a search has had since its latest pass."""

    def __init__(self) -> None:
        self._left_after: dict[int, int] = {}  # The values left after each round that only failed.
        self._left_before = self._failures = self._last_round_with_a_pass = 0

    def add(self, outcome: Outcome, round_number: int, untried: int) -> None:
        if outcome is Outcome.PASS:
            self._left_after, self._failures, self._left_before = {}, 0, untried
            self._last_round_with_a_pass = round_number
        elif outcome is Outcome.FAIL and round_number != self._last_round_with_a_pass:
            self._left_after[round_number] = untried
            self._failures += 1
        elif outcome is Outcome.FAIL:
            self._left_before = untried

    def length_if_unlikely(self) -> int:
        """Its failures, if few boundaries would give such a run, and otherwise 0.

        After a failure with n values left below it, failing all the way down has a chance of
        1 in n + 1.
        """
        rounds = list(self._left_after.values())
        from_far = bool(rounds) and rounds[0] >= _FAR_BELOW_THE_FIRST_FAILURE
        long = len(rounds) >= _MANY_ROUNDS and self._left_before >= _FAR_BEYOND_THE_LAST_PASS
        return self._failures if from_far or long else 0
