"""`Result`: a search's report, for Python."""

from dataclasses import InitVar, dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from eggsect.record import SKIP, Outcome
from eggsect.record.findings import Crossing, Reason, Status, translated
from eggsect.search.report import Report
from eggsect.views.search.doubts import warnings
from eggsect.views.search.outcomes import why

T = TypeVar("T")

_ANSWERS: dict[Outcome | None, Any] = {Outcome.PASS: True, Outcome.FAIL: False, Outcome.SKIP: SKIP}


class Trial(NamedTuple, Generic[T]):
    """One entry of `Result.history`. What is not known is None."""

    value: T
    outcome: bool | Literal[Outcome.SKIP]
    seconds: float | None
    measured: float | None
    detail: str


class Change(NamedTuple, Generic[T]):
    """One entry of `Result.changes`. `ratio` is the typical number after it over that before."""

    before: T
    after: T
    ratio: float
    low: float
    high: float


@dataclass
class Result(Generic[T]):
    """What a search knows. `last_pass` and `first_fail` were really tried, or are None.

    `skipped` holds the skipped values between those two, which may hide the boundary.
    `conflict` is empty, or holds a value that failed and a later one that passed in its round.
    """

    status: Status
    last_pass: T | None
    first_fail: T | None
    failed_by: str | None
    crossing: Crossing[T] | None
    trials: int
    failures: int
    rounds: int
    checks: int
    checked: bool
    skipped: tuple[T, ...]
    conflict: tuple[T, ...]
    reason: Reason | None
    confidence: float | None
    reliability: float | None
    changes: list[Change[T]]
    warnings: list[str]
    report: InitVar[Report]

    def __post_init__(self, report: Report) -> None:
        self._report = report

    @property
    def history(self) -> list[Trial[T]]:
        """Every run, in order."""
        at, options = self._report.at, self._report.options
        history = []
        for index, _, end in self._report.history:
            facts = end.seen.seconds, end.seen.measured(options.limits), why(end.seen, options)
            history.append(Trial(at(index), _ANSWERS[end.seen.outcome], *facts))
        return history

    def _repr_svg_(self) -> str:
        from eggsect.views.search.account import picture

        return picture(self._report)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_report": self._report.detached()}


def result_of(report: Report) -> Result[Any]:
    answer = translated(report.finding.answer, report.at)
    answer["changes"] = [Change(it.before, it.after, *it.size) for it in answer["changes"]]
    fail = report.last_result(report.finding.answer["first_fail"], Outcome.FAIL)
    answer["failed_by"] = fail and why(fail.seen, report.options)
    return Result(**answer | report.counts, warnings=warnings(report), report=report)
