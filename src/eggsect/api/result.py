"""`Result`: a search's report, for Python."""

from dataclasses import dataclass, fields
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from eggsect.search.record.findings import Reason, Status
from eggsect.search.record.observations import SKIP, Outcome
from eggsect.search.report import Report
from eggsect.views.search.doubts import warnings

T = TypeVar("T")

_ANSWERS: dict[Outcome | None, Any] = {Outcome.PASS: True, Outcome.FAIL: False, Outcome.SKIP: SKIP}


class Trial(NamedTuple, Generic[T]):
    """One entry of `Result.history`. What is not known is None."""

    value: T
    outcome: bool | Literal[Outcome.SKIP]
    seconds: float | None
    measured: float | None


class Change(NamedTuple, Generic[T]):
    """One entry of `Result.changes`. `ratio` is the typical number after it over that before."""

    before: T
    after: T
    ratio: float
    low: float
    high: float


class _Reported:
    # A slot keeps the report out of `vars`, `asdict`, `repr` and comparisons.
    __slots__ = ("_report",)
    _report: Report


@dataclass(frozen=True)
class Result(_Reported, Generic[T]):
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

    @property
    def _account(self) -> Report | None:
        """None in a Result that a program made itself."""
        return getattr(self, "_report", None)

    @property
    def history(self) -> list[Trial[T]]:
        """Every trial, in order."""
        if (report := self._account) is None:
            return []
        return [
            Trial(
                report.at(index),
                _ANSWERS[outcome],
                end.seen.seconds,
                end.seen.measured(report.options.limits),
            )
            for index, outcome, end in report.history
        ]

    @property
    def changes(self) -> list[Change[T]]:
        """What `find_change` has confirmed, in the values' order."""
        if (report := self._account) is None:
            return []
        changes = report.finding.changes
        return [Change(report.at(it.before), report.at(it.after), *it.size) for it in changes]

    @property
    def reason(self) -> Reason | None:
        """Why the search is inconclusive, or None."""
        return self._account.finding.reason if self._account else None

    @property
    def confidence(self) -> float | None:
        """The confidence that was reached, or None if none was asked for."""
        return self._account.finding.confidence if self._account else None

    @property
    def warnings(self) -> list[str]:
        """Reasons to doubt the result."""
        return warnings(self._account) if self._account else []

    def _repr_svg_(self) -> str | None:
        from eggsect.views.search.account import picture

        return picture(self._account) if self._account else None

    def __reduce__(self) -> tuple[Any, ...]:
        given = [getattr(self, field.name) for field in fields(self)]
        return _reported, (given, self._account and self._account.detached())


def _reported(given: list[Any], report: Report | None) -> Result[Any]:
    result: Result[Any] = Result(*given)
    object.__setattr__(result, "_report", report)
    return result


def result_of(report: Report) -> Result[Any]:
    finding = report.finding
    bounds = map(report.value, (finding.last_pass, finding.first_fail))
    lists = (tuple(map(report.at, indexes)) for indexes in (finding.skipped, finding.conflict))
    counts = finding.trials, report.failures, report.rounds
    return _reported([finding.status, *bounds, *counts, *lists], report)
