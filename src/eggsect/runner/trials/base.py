"""What every way of trying a value has in common."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import NamedTuple, Protocol, TypeVar

from eggsect.search.record.events import Begin
from eggsect.search.record.ledger import Owed
from eggsect.search.record.observations import Outcome

T = TypeVar("T")


class Verdict(NamedTuple):
    """How a trial came out. `outcome` is None if it says nothing about its value.

    `error` ends the search once the round is over. An `undecided` trial may have done harm, so
    it is left for an on-crash choice to settle. A skip that `went_wrong` was a failure of another
    kind, so the rig needs its recovery too.
    """

    outcome: Outcome | None
    detail: str
    seconds: float | None = None
    measured: float | None = None
    error: BaseException | None = None
    undecided: bool = False
    went_wrong: bool = False


# A pass that nobody timed: it may have taken longer than the time-out.
PAUSED = Verdict(None, "eggsect kept being paused, so the run could not be timed")
_MOST_PAUSES = 3


class Trials(Protocol):
    def run(self, begun: list[Begin]) -> Iterable[tuple[Begin, Verdict]]:
        """Run one round side by side, and give each verdict as soon as it is known."""

    def prepare(self, indexes: list[int]) -> None:
        """Do whatever must come before a round is on record."""
        return None

    def recover(self, owed: Owed) -> None:
        """Put things right after a failure, or raise."""
        return None


def repeated(run_once: Callable[[], Verdict], repeat: int, started: float) -> Verdict:
    """A value passes only after `repeat` passes in a row. `started` is by `time.perf_counter`."""
    run, pauses, verdict = 1, 0, run_once()
    while (verdict.outcome is Outcome.PASS and run < repeat) or (
        verdict is PAUSED and (pauses := pauses + 1) <= _MOST_PAUSES
    ):
        run, verdict = run + (verdict is not PAUSED), run_once()
    detail = verdict.detail
    if repeat > 1 and verdict.outcome not in (None, Outcome.PASS):
        detail += f" on run {run}"
    return Verdict(verdict.outcome, detail, time.perf_counter() - started, *verdict[3:])


def as_finished(futures: dict[Future[T], Begin]) -> Iterator[tuple[Begin, Future[T]]]:
    """Unlike `as_completed`, this sees a future that was cancelled behind its executor's back."""
    pending = list(futures)
    while pending:
        wait(pending, timeout=0.1, return_when=FIRST_COMPLETED)
        for future in [future for future in pending if future.done()]:
            pending.remove(future)
            yield futures[future], future


def in_threads(
    trial: Callable[[Begin], Verdict], begun: list[Begin], give_up: Callable[[], None]
) -> Iterator[tuple[Begin, Verdict]]:
    """`give_up` makes the trials end soon, if the wait for them is cut short."""
    if len(begun) == 1:
        yield begun[0], trial(begun[0])
        return
    with ThreadPoolExecutor(len(begun)) as pool:
        try:
            for begin, future in as_finished({pool.submit(trial, it): it for it in begun}):
                yield begin, future.result()
        except BaseException:
            give_up()
            raise
