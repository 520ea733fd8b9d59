"""Trials of a command: its set-up, its runs, and the recovery after a failure."""

import os
import signal
import time
from collections.abc import Callable, Iterator

from eggsect.errors import Stopped
from eggsect.runner.processes import kernel, tracing
from eggsect.runner.processes.family import SHUTDOWN_CODES, Family, Stop, describe_exit
from eggsect.runner.saved.search import SavedSearch
from eggsect.runner.trials.base import PAUSED, Trials, Verdict, in_threads, repeated
from eggsect.runner.trials.judging import SKIP_CODE, exit_code, judge, judge_setup
from eggsect.runner.trials.launcher import Launcher
from eggsect.search.record.events import SETUP_FAILED, Begin, End, Ready, Recover, Recovered, Undo
from eggsect.search.record.ledger import Owed
from eggsect.search.record.observations import Outcome

_INTERRUPTED = Verdict(None, "interrupted")
_CAUSES = {126: "a program is not executable", 127: "a program was not found"}
_MOST_FAILED_SETUPS = 24


def _describe_start(error: OSError) -> str:
    return f"can't start ({os.fsdecode(error.filename or 'the command')}: {error.strerror})"


class CommandTrials(Trials):
    """`notify` is told what the user should know about how the trials run."""

    def __init__(
        self,
        search: SavedSearch,
        stop: Stop,
        orphans: tracing.Orphans,
        notify: Callable[[str], None],
    ) -> None:
        self._search, self._options, self._stop = search, search.options, stop
        self._workspace, self._folder, self._orphans = search.workspace, search.folder, orphans
        self._launcher = Launcher(search, orphans)
        self._workspace.notify = self._folder.notify = notify
        for notice in self._launcher.notices:
            notify(notice)
        search.programs = self._launcher.programs

    def count_new_fail_codes(self) -> list[End]:
        """A trial that stopped the search with what is now a --fail-code need not fail twice."""
        search, codes = self._search, () if self._options.fail_on else self._options.fail_codes
        return [
            search.end(begin, Outcome.FAIL, f"exit {exit_code(detail)}")
            for begin, detail in search.stopped_trials()
            if exit_code(detail) in codes and search.ledger.eggs_left != 0
        ]

    def prepare(self, indexes: list[int]) -> None:
        self._stop_if_setup_never_works(len(indexes))
        for job, index in enumerate(indexes):
            self._workspace.prepare(job, self._search.values.at(index))
        self._orphans.spare()
        self._stop.obey()

    def _stop_if_setup_never_works(self, coming: int) -> None:
        """Its skips are taken back, so that they can't hide the boundary once it is mended."""
        results = self._search.ledger.results
        if not results or len(results) + coming <= _MOST_FAILED_SETUPS:
            return
        meant = f"{SETUP_FAILED} exit {SKIP_CODE}"
        if all(end.detail.startswith(SETUP_FAILED) and end.detail != meant for end in results):
            for end in results:
                self._search.write(Undo(end.trial))
            raise Stopped(
                f"--setup has never worked in {len(results)} trials; mend it, or give resume a "
                f"new one. If those values are meant to be skipped, have it exit {SKIP_CODE}",
                str(self._search.log(results[-1].trial)),
            )

    def run(self, begun: list[Begin]) -> Iterator[tuple[Begin, Verdict]]:
        return in_threads(self._trial, begun, self._give_up)

    def _give_up(self) -> None:
        self._stop.signal = self._stop.signal or signal.SIGTERM

    def _trial(self, begin: Begin) -> Verdict:
        try:
            verdict = self._set_up_and_run(begin)
        except OSError as error:
            verdict = Verdict(None, _describe_start(error))
        except Stopped as error:  # The journal can't be written.
            return Verdict(None, "", error=error, undecided=True)
        if verdict.outcome is None and self._stop.signal:
            # After Ctrl-C the trial is innocent. Any other signal may be its doing.
            undecided = self._stop.signal != signal.SIGINT
            fate = "stays undecided" if undecided else "spent no egg"
            stop = self._stop.error(f"; what was running was ended, and {fate}")
            return _INTERRUPTED._replace(error=stop, undecided=undecided)
        log = str(self._search.log(begin.trial))
        if verdict.outcome is None and not verdict.error:
            return verdict._replace(error=self._no_result(begin, verdict.detail, log))
        if verdict.outcome not in (None, Outcome.PASS) and self._folder.is_full():
            message = (
                f"the disk is full, which may be why the trial of {begin.value} ended with "
                f"{verdict.detail}, so it stays undecided; free some space"
            )
            return Verdict(None, "", error=Stopped(message, log), undecided=True)
        return verdict

    def _no_result(self, begin: Begin, detail: str, log: str) -> Stopped:
        command, code = self._folder.command, exit_code(detail)
        cause = f" ({_CAUSES[code]})" if code in _CAUSES else ""
        go_on = f"Once that is fixed, go on with {command('resume')}"
        if code is not None:
            go_on = (
                f"If that is a failure, go on with {command(f'resume --fail-code {code}')}. "
                f"If not, fix the cause and use resume without that flag"
            )
        message = f"the trial of {begin.value} gave no result, and no egg was spent: {detail}"
        return Stopped(message + cause, log, go_on)

    def _set_up_and_run(self, begin: Begin) -> Verdict:
        options, mark, started = self._options, begin.mark, time.perf_counter()
        if options.setup:
            argv = ["/bin/sh", "-c", options.setup]
            with self._launcher.running(argv, begin, mark) as (family, output):
                verdict = judge_setup(self._await_hook(family), output)
            if self._stop.signal:
                return _INTERRUPTED
            if verdict:
                return verdict._replace(seconds=time.perf_counter() - started)
            mark = tracing.new_mark()
            self._search.write(Ready(begin.trial, mark))
        return repeated(lambda: self._run_command(begin, mark), options.repeat, started)

    def _run_command(self, begin: Begin, mark: int) -> Verdict:
        if self._stop.signal:
            return _INTERRUPTED
        options, value = self._options, str(begin.value)
        words = [word.replace(options.placeholder, value) for word in options.command or ()]
        argv = self._workspace.command(begin.job, words)
        with self._launcher.running(argv, begin, mark) as (family, output):
            code = family.wait(self._stop, options.timeout)
            interrupted = code is None and self._stop.signal
            survivors = family.end()
            verdict = _INTERRUPTED if interrupted else judge(code, options, output)
        if pids := " ".join(map(str, survivors)):
            message = f"the trial of {value} left processes that can't be ended ({pids})"
            return verdict._replace(error=Stopped(f"{message}; end them first"))
        return PAUSED if family.may_have_overrun and verdict.outcome is Outcome.PASS else verdict

    def _await_hook(self, family: Family) -> int | None:
        """A hook's exit code, or None if it was cut short. It may leave a server running."""
        code = family.wait(self._stop, self._options.hook_timeout)
        if code is None:
            family.end()
        else:
            family.leave()
        return code

    def recover(self, owed: Owed) -> None:
        search, (failure, attempt) = self._search, owed
        seconds = kernel.seconds_until_reboot(attempt.boot, attempt.time) if attempt else None
        if seconds is not None:
            # The recovery may have been the reboot, and running it again would loop for ever.
            return search.write(Recovered(failure.trial, True, seconds))
        self._workspace.prepare(failure.job, str(failure.value))
        self._stop.obey()
        search.write(attempt := Recover(failure.trial, *search.store.stamp()))
        argv, started = ["/bin/sh", "-c", self._options.recover or ""], time.monotonic()
        try:
            with self._launcher.running(argv, failure, attempt.mark) as (family, _):
                code = self._await_hook(family)
            problem = "took longer than --hook-timeout"
            if code is not None:
                problem = f"ended with {describe_exit(code)}"
        except OSError as error:
            code, problem = 1, _describe_start(error)
        # If this may be a reboot under way, it stays open, to count as done after the boot.
        if code not in SHUTDOWN_CODES and self._stop.signal in (None, signal.SIGINT):
            seconds = round(time.monotonic() - started, 6)
            search.write(Recovered(failure.trial, code == 0, seconds))
        self._stop.obey()
        if code != 0:
            raise Stopped(
                f"--recover {problem}; fix the cause, or give resume a new --recover",
                str(search.log(failure.trial)),
            )
