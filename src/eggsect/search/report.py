"""One account of a search, behind the text, the JSON, the picture and `Result`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from eggsect.inputs.sources import GitRange
from eggsect.inputs.values import Key
from eggsect.search.policies.base import Standing
from eggsect.search.record.events import End
from eggsect.search.record.observations import Outcome
from eggsect.search.record.options import Options
from eggsect.search.spaces.graph import GOOD


class Tried(NamedTuple):
    position: int
    end: End


@dataclass(frozen=True)
class Report:
    """A search at one moment. `at` gives the value at an index, and `count` is how many there are.

    `results` is the ledger's own list, of which the first `length` belong to this moment. Not
    copying it keeps a report cheap enough to make after every trial.
    """

    options: Options
    standing: Standing
    trials: int
    failures: int
    rounds: int
    warnings: tuple[str, ...]
    count: int | None
    are_commits: bool
    at: Callable[[int], Any]
    position: Callable[[Key], int]
    results: list[End]
    length: int
    recommended: int | None = None

    @cached_property
    def history(self) -> list[Tried]:
        return [Tried(self.position(end.value), end) for end in self.results[: self.length]]

    @property
    def eggs_left(self) -> int | None:
        return None if self.options.eggs is None else self.options.eggs - self.failures

    @property
    def finds_fix(self) -> bool:
        return isinstance(source := self.options.source, GitRange) and source.find_fix

    @property
    def paths(self) -> tuple[str, ...]:
        return source.paths if isinstance(source := self.options.source, GitRange) else ()

    @property
    def confidence(self) -> float | None:
        return self.standing.belief.confidence if self.standing.belief else None

    @property
    def culprit(self) -> int | None:
        """The index that is blamed, if the search got that far. GOOD itself is never to blame."""
        if self.finds_fix:
            return self.standing.last_pass if self.standing.status == "found" else None
        if self.standing.status not in ("found", "all_fail"):
            return None
        first_fail = self.standing.first_fail
        return None if self.are_commits and first_fail == GOOD else first_fail

    def value(self, index: int | None) -> Any:
        return None if index is None else self.at(index)

    def last_result(self, index: int | None, outcome: Outcome) -> End | None:
        ends = (end for tried, end in reversed(self.history) if tried == index)
        return next((end for end in ends if end.outcome is outcome), None)

    def detached(self) -> "Report":
        """The same account with only the values that were tried, so that it pickles with them."""
        return replace(
            self,
            options=replace(self.options, source=None),
            at={index: self.at(index) for index, _ in self.history}.__getitem__,
            position={end.value: index for index, end in self.history}.__getitem__,
            results=self.results[: self.length],
        )
