"""Trials of a command: its set-up, its runs, and the recovery after a failure."""

import os
import re
import signal
import time
from collections.abc import Callable, Iterator

from eggsect.errors import InputError, Stopped
from eggsect.record import Begin, Cause, End, Observation, Outcome, no_result
from eggsect.runner.processes.family import SHUTDOWN_CODES, Family, Stop
from eggsect.runner.processes.tracing import Orphans
from eggsect.runner.saved.search import SavedSearch

from .base import (
    INTERRUPTED,
    Halt,
    OnReady,
    Trials,
    Verdict,
    checked,
    in_threads,
    repeated,
)
from .launcher import Launcher
from .output import Output

_SUDO_REFUSED = re.compile(
    r"^sudo(-rs)?: .*(terminal is required|(password|authentication) is required|no tty present)",
    re.MULTILINE | re.IGNORECASE,
)


def _stopped_by_sudo(code: int | None, output: Output) -> Observation | None:
    """sudo exits 1, as a real failure does, so only its words can show that nothing was tried."""
    why = "sudo wants a password, and a trial has no terminal; allow the command with NOPASSWD"
    return no_result(why) if code and _SUDO_REFUSED.search(output.tail()) else None


def _failed_setup(code: int | None, output: Output) -> Observation | None:
    if code is None:
        return no_result("--setup took longer than --hook-timeout")
    skip = Observation(Outcome.SKIP, Cause.SETUP_FAILED, code) if code else None
    return _stopped_by_sudo(code, output) or skip


def _cannot_start(error: OSError) -> Observation:
    name = os.fsdecode(error.filename or "the command")
    hint = "; for a line of shell, give resume -- sh -c 'LINE'" * (" " in name)
    return no_result(f"can't start ({name}: {error.strerror}{hint})")


class CommandTrials(Trials):
    """`notify` is told what the user should know about how the trials run."""

    def __init__(
        self, search: SavedSearch, stop: Stop, orphans: Orphans, notify: Callable[[str], None]
    ) -> None:
        self._options, self._stop = search.options, stop
        self._workspace, self._folder, self._orphans = search.workspace, search.folder, orphans
        self._workspace.notify = self._folder.notify = notify
        self._launcher, self._search = Launcher(search, stop, orphans, notify), search
        self.programs = self._launcher.programs

    def prepare(self, job: int, index: int) -> None:
        self._workspace.prepare(job, self._search.values.at(index))
        self._orphans.spare()
        self._stop.obey()

    def run(self, begun: list[Begin], ready: OnReady) -> Iterator[tuple[Begin, Verdict]]:
        return in_threads(lambda begin: self._trial(begin, ready), begun, self._give_up)

    def _give_up(self) -> None:
        self._stop.signal = self._stop.signal or signal.SIGTERM

    def _trial(self, begin: Begin, ready: OnReady) -> Verdict:
        try:
            verdict = self._set_up_and_run(begin, ready)
        except OSError as error:
            verdict = Verdict(_cannot_start(error))
        except Stopped as error:  # The journal can't be written.
            return INTERRUPTED._replace(error=error, undecided=True)
        seen = verdict.seen
        if seen.outcome is None and self._stop.signal:
            # Ctrl-C came from the user. Any other signal may be a shutdown that the trial caused.
            undecided = verdict.undecided or self._stop.signal != signal.SIGINT
            fate = "stays undecided" if undecided else "spent no egg"
            stop = self._stop.error(f"; what was running was ended, and {fate}")
            return INTERRUPTED._replace(error=stop, undecided=undecided)
        options = self._options
        needs_its_log = seen.outcome is not Outcome.PASS or options.measure or options.forbid
        if needs_its_log and self._folder.is_full(options.jobs):
            message = (
                f"the disk is full, which may have decided how the trial of {begin.value} came "
                "out, so it stays undecided; free some space"
            )
            return INTERRUPTED._replace(error=Halt(message, begin), undecided=True)
        if seen.outcome is None and not verdict.error:
            message = f"the trial of {begin.value} gave no result, and no egg was spent"
            return verdict._replace(error=Halt(message, begin, seen))
        return verdict

    def _set_up_and_run(self, begin: Begin, ready: OnReady) -> Verdict:
        options, mark, started = self._options, begin.mark, time.perf_counter()
        if options.setup and not self._workspace.is_set_up():
            argv = ["/bin/sh", "-c", options.setup]
            with self._launcher.running(argv, begin, mark) as (family, output):
                seen = _failed_setup(self._await_hook(family), output)
            if self._stop.signal:
                return INTERRUPTED
            if seen:
                return Verdict(seen._replace(seconds=time.perf_counter() - started))
            self._workspace.note_set_up()
            mark = ready(begin)
        return repeated(lambda: self._run_command(begin, mark), options.repeat, started)

    def _run_command(self, begin: Begin, mark: int) -> Verdict:
        if self._stop.signal:
            return INTERRUPTED
        options, value = self._options, str(begin.value)
        words = [word.replace(options.placeholder, value) for word in options.command or ()]
        argv = self._workspace.command(begin.job, words)
        with self._launcher.running(argv, begin, mark) as (family, output):
            code = family.wait(self._stop, options.timeout)
            interrupted = code is None and self._stop.signal
            survivors = family.end()
            verdict = (
                INTERRUPTED if interrupted else self._judged(value, code, family.seconds, output)
            )
        return checked(verdict, survivors, family.may_have_overrun)

    def _judged(self, value: str, code: int | None, seconds: float, output: Output) -> Verdict:
        """A run that went wrong, and whose output can't be judged, may still have done harm."""
        try:
            refusal = _stopped_by_sudo(code, output)
            question = self._search.question
            bases = question.bases(value, self._search.ledger, self._search.values)
            return Verdict(refusal or question.judge_exit(code, seconds, output, bases))
        except (InputError, Stopped) as error:
            return Verdict(no_result(str(error)), undecided=code != 0)

    def _await_hook(self, family: Family) -> int | None:
        """A hook's exit code, or None if it was cut short. It may leave a server running."""
        code = family.wait(self._stop, self._options.hook_timeout)
        if code is None:
            family.end()
        else:
            family.leave()
        return code

    def recover(self, failure: End, mark: int) -> Verdict:
        argv, started = ["/bin/sh", "-c", self._options.recover or ""], time.monotonic()
        try:
            with self._launcher.running(argv, failure, mark) as (family, _):
                code = self._await_hook(family)
            seen = Observation(Outcome.FAIL, Cause.EXITED, code)
            if code is None:
                seen = no_result("it took longer than --hook-timeout")
        except OSError as error:
            seen = _cannot_start(error)
        seen = seen._replace(seconds=round(time.monotonic() - started, 6))
        # A recovery that a shutdown ended may be a reboot, and counts as done after the boot.
        undecided = seen.code in SHUTDOWN_CODES or self._stop.signal not in (None, signal.SIGINT)
        if self._stop.signal:
            return Verdict(seen, self._stop.error(), undecided)
        halt = Halt("--recover must be mended, or resume given a new one", failure, seen)
        return Verdict(seen, None if seen.code == 0 else halt, undecided)
