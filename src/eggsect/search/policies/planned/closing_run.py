"""The failures that a search has had since its latest pass."""

from eggsect.search.record.observations import Outcome


class ClosingRun:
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
        1 in n + 1. The limits keep false alarms under 5%, as benchmarks/search.py shows.
        """
        rounds = list(self._left_after.values())
        long_from_far = len(rounds) >= 5 and self._left_before >= 29
        return self._failures if rounds and (rounds[0] >= 25 or long_from_far) else 0
