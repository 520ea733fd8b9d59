"""Running a saved search to its end: the order of journal writes, trials and recoveries."""

import asyncio
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from eggsect.errors import Interrupted, Stopped
from eggsect.runner import crashes, processes
from eggsect.runner.journal import Record
from eggsect.runner.session import Session
from eggsect.runner.trial import Trial, describe_exit, describe_start
from eggsect.search.outcomes import Outcome


class Listener(Protocol):
    def trying(self, values: list[str]) -> None: ...
    def recovering(self, value: str) -> None: ...
    def ended(self, record: Record) -> None: ...
    def show_log(self, path: Path) -> None: ...


def conduct(session: Session, listener: Listener) -> None:
    """Return when the search is done, or raise Stopped with the journal ready for `resume`."""

    async def main() -> None:
        with _signal_future() as stop:
            await _Conductor(session, listener, stop).run()

    asyncio.run(main())


@contextmanager
def _signal_future() -> Iterator["asyncio.Future[int]"]:
    """The first stopping signal, as a result, so that none cuts a write or a clean-up short."""
    loop = asyncio.get_running_loop()
    stop: asyncio.Future[int] = loop.create_future()
    numbers = [signal.SIGINT, signal.SIGTERM, signal.SIGQUIT]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup ignores it on purpose.
        numbers.append(signal.SIGHUP)

    def arrived(number: int) -> None:
        if not stop.done():
            stop.set_result(number)

    for number in numbers:
        loop.add_signal_handler(number, arrived, number)
    # An inherited "ignore" would make every exit code read as 0.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        yield stop
    finally:
        for number in numbers:
            loop.remove_signal_handler(number)


def _stamp() -> dict[str, Any]:
    return {
        "mark": processes.new_mark(),
        "boot": processes.boot_id(),
        "time": round(time.time(), 3),
    }


class _Conductor:
    def __init__(self, session: Session, listener: Listener, stop: "asyncio.Future[int]") -> None:
        self._session, self._listener, self._stop = session, listener, stop

    async def run(self) -> None:
        session = self._session
        while True:
            # Recoveries wait for their round to end, so that a restart can't fail another trial.
            for failure in list(session.unrecovered.values()):
                await self._recover(failure)
            if not (indexes := session.engine.next_round()):
                return
            await self._round([session.values.at(index) for index in indexes])

    async def _round(self, values: list[str]) -> None:
        session = self._session
        for job, value in enumerate(values):
            session.workspace.prepare(job, value)
        await self._obey_signal()
        number = session.engine.rounds + 1
        begun = [
            session.write(
                "begin",
                trial=session.last_trial + 1,
                round=number,
                job=job,
                value=value,
                **_stamp(),
            )
            for job, value in enumerate(values)
        ]
        self._listener.trying(values)
        trials = (self._trial(Trial(session, record, self._stop)) for record in begun)
        # One trial's trouble must not lose the others' results.
        errors = [error for error in await asyncio.gather(*trials, return_exceptions=True) if error]
        if errors:
            raise next((error for error in errors if isinstance(error, Interrupted)), errors[0])

    async def _trial(self, trial: Trial) -> None:
        session, begun = self._session, trial.record
        name = f"the trial of {begun['value']}"
        started = time.monotonic()
        outcome, detail = await trial.run()
        seconds = time.monotonic() - started
        if outcome is None and self._stop.done():
            # Someone pressed Ctrl-C, so the trial is innocent. Any other signal may be its doing.
            if self._stop.result() == signal.SIGINT:
                session.write("cancel", trial=begun["trial"], detail=detail)
                raise Interrupted("interrupted; what was running was ended, and spent no egg")
            cause = signal.Signals(self._stop.result()).name
            raise Stopped(f"{cause} ended what was running, which stays undecided")
        if outcome is None:
            session.write("cancel", trial=begun["trial"], detail=detail)
            self._listener.show_log(trial.log)
            raise Stopped(f"{name} gave no result, and no egg was spent: {detail}")
        if outcome is not Outcome.PASS and session.folder.is_full():
            self._listener.show_log(trial.log)
            raise Stopped(
                f"the disk is full, which may be why {name} ended with {detail}, "
                f"so it stays undecided; free some space"
            )
        try:
            self._listener.ended(session.end(begun, outcome, detail, seconds))
        except Stopped as error:
            raise Stopped(
                f"{error}, then record {name} with {session.folder.command(outcome.value)}"
            ) from None
        if trial.survivors:
            pids = " ".join(map(str, trial.survivors))
            raise Stopped(f"{name} left processes that can't be ended ({pids}); end them first")

    async def _recover(self, failure: Record) -> None:
        session, number = self._session, failure["trial"]
        if "boot" in failure and (seconds := crashes.seconds_until_reboot(failure)) is not None:
            # The recovery may have been the reboot, and running it again would loop for ever.
            session.write("recovered", trial=number, ok=True, seconds=seconds)
            return
        session.workspace.prepare(failure["job"], failure["value"])
        await self._obey_signal()
        mark = session.write("recover", trial=number, **_stamp())["mark"]
        self._listener.recovering(failure["value"])
        trial, started = Trial(session, failure, self._stop), time.monotonic()
        try:
            code = await trial.hook(session.settings.recover or "", mark)
        except OSError as error:
            code, problem = 1, describe_start(error)
        else:
            problem = f"ended with {describe_exit(code or 0)}"
        if code is not None or self._stop.result() == signal.SIGINT:
            seconds = round(time.monotonic() - started, 6)
            session.write("recovered", trial=number, ok=code == 0, seconds=seconds)
        if code is None:
            await self._obey_signal()
        if code:
            self._listener.show_log(trial.log)
            raise Stopped(f"--recover {problem}; fix the cause, or give resume a new --recover")

    async def _obey_signal(self) -> None:
        for _ in range(3):  # The turns that the loop needs to deliver a waiting signal.
            await asyncio.sleep(0)
        if self._stop.done():
            number = self._stop.result()
            raise (Interrupted if number == signal.SIGINT else Stopped)(
                f"stopped by {signal.Signals(number).name}"
            )
