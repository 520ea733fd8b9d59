"""One trial of a command: its set-up, its runs, and what their exit codes mean."""

import asyncio
import os
import signal
from typing import NamedTuple

from eggsect.runner import processes
from eggsect.runner.journal import Record
from eggsect.runner.session import Session
from eggsect.search.outcomes import Outcome

SKIP_CODE = 125


class Verdict(NamedTuple):
    """`outcome` is None if the trial says nothing about its value."""

    outcome: Outcome | None
    detail: str


def describe_exit(code: int) -> str:
    if code >= 0:
        return f"exit {code}"
    return f"signal {-code}, {signal.strsignal(-code)}"


def describe_start(error: OSError) -> str:
    return f"can't start ({os.fsdecode(error.filename or 'the command')}: {error.strerror})"


def judge(code: int, fail_codes: list[int]) -> Verdict:
    detail = describe_exit(code)
    if code in fail_codes or code < 0 or 1 <= code < SKIP_CODE or 129 <= code <= 192:
        return Verdict(Outcome.FAIL, detail)
    if code in (0, SKIP_CODE):
        return Verdict(Outcome.SKIP if code else Outcome.PASS, detail)
    advice = {
        126: "a program is not executable; fix its permissions",
        127: "a program was not found; install it, or fix the PATH",
    }.get(
        code,
        f"if that is a failure, record it with 'eggsect fail', or restart with --fail-code {code}",
    )
    return Verdict(None, f"{detail}, {advice}")


class Trial:
    """The processes of the trial that `record` names. `stop` completes when a signal arrives."""

    def __init__(self, session: Session, record: Record, stop: "asyncio.Future[int]") -> None:
        self._session, self.record, self._stop = session, record, stop
        self.log = session.folder.log(session.settings.id, record["trial"])
        self.survivors: list[int] = []
        self._cwd = session.workspace.cwd(record["job"])
        self._env = session.workspace.environment() | {
            "EGGSECT_VALUE": record["value"],
            "EGGSECT_JOB": str(record["job"]),
            "PWD": str(self._cwd),
        }

    async def run(self) -> Verdict:
        settings, mark = self._session.settings, self.record["mark"]
        try:
            if settings.setup:
                code = await self.hook(settings.setup, mark)
                if code is None or self._stop.done():
                    return Verdict(None, "interrupted")
                if code:
                    return Verdict(Outcome.SKIP, f"--setup ended with {describe_exit(code)}")
                # A new mark leaves alone whatever the set-up left running.
                mark = processes.new_mark()
                self._session.write("ready", trial=self.record["trial"], mark=mark)
            for run in range(1, settings.repeat + 1):
                outcome, detail = await self._run_command(mark)
                if outcome is not Outcome.PASS:
                    repeated = outcome and settings.repeat > 1
                    return Verdict(outcome, f"{detail} on run {run}" if repeated else detail)
        except OSError as error:
            return Verdict(None, f"{describe_start(error)}; fix that first")
        return Verdict(outcome, detail)

    async def hook(self, script: str, mark: int) -> int | None:
        """A hook's exit code, or None if it was interrupted. It may leave a server running."""
        tree = self._start(["/bin/sh", "-c", script], mark)
        code = await tree.wait(self._stop, None)
        if code is None:
            await tree.end()
        return code

    async def _run_command(self, mark: int) -> Verdict:
        if self._stop.done():
            return Verdict(None, "interrupted")
        settings = self._session.settings
        argv = [word.replace("{}", self.record["value"]) for word in settings.command or ()]
        tree = self._start(self._session.workspace.command(self.record["job"], argv), mark)
        code = await tree.wait(self._stop, settings.timeout)
        interrupted = self._stop.done()
        self.survivors = await tree.end()
        if code is not None:
            return judge(code, settings.fail_codes)
        return Verdict(None, "interrupted") if interrupted else Verdict(Outcome.FAIL, "timed out")

    def _start(self, argv: list[str], mark: int) -> processes.Tree:
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            return processes.Tree(argv, self._cwd, self._env, log, mark)
