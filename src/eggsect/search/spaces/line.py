"""The values that may still hold the boundary."""

from bisect import bisect_left, bisect_right, insort

from eggsect.search.outcomes import Outcome


class Line:
    """The indexes between the last pass and the first fail, when values stand in a row.

    The untried ones are the floors of a building, and a *rank* is a floor number in it.
    """

    is_linear = True
    unverified = None

    def __init__(self, count: int | None) -> None:
        self._count = count
        self.last_pass: int | None = None
        self.first_fail: int | None = None
        self.skipped: list[int] = []

    @property
    def start(self) -> int:
        return 0 if self.last_pass is None else self.last_pass + 1

    @property
    def stop(self) -> int | None:
        return self._count if self.first_fail is None else self.first_fail

    @property
    def skip_count(self) -> int:
        return len(self.skipped)

    @property
    def untried(self) -> int | None:
        """How many there are to try, or None if they never end."""
        return None if self.stop is None else self.stop - self.start - len(self.skipped)

    def __contains__(self, index: int) -> bool:
        return self.start <= index and (self.stop is None or index < self.stop)

    def contradiction(self, index: int, outcome: Outcome) -> int | None:
        """A tried index whose outcome rules this one out."""
        if outcome is Outcome.PASS and self.first_fail is not None and index >= self.first_fail:
            return self.first_fail
        return self.last_pass if outcome is Outcome.FAIL and index < self.start else None

    def narrow(self, index: int, outcome: Outcome) -> None:
        if index not in self:
            return
        if outcome is Outcome.PASS:
            self.last_pass = index
            del self.skipped[: bisect_right(self.skipped, index)]
        elif outcome is Outcome.FAIL:
            self.first_fail = index
            del self.skipped[bisect_left(self.skipped, index) :]
        else:
            insort(self.skipped, index)

    def skip_ranks(self) -> list[int]:
        """How many untried values lie before each skipped one."""
        return [self._untried_before_skip(i) for i in range(len(self.skipped))]

    def pick(self, ranks: list[int]) -> list[int]:
        skips = range(len(self.skipped))
        return [
            self.start + rank - 1 + bisect_left(skips, rank, key=self._untried_before_skip)
            for rank in ranks
        ]

    def _untried_before_skip(self, number: int) -> int:
        return self.skipped[number] - self.start - number
