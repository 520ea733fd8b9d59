"""Trials of a command: its set-up, its runs, and the recovery after a failure."""

import os
import signal
import time
from collections.abc import Iterator

from eggsect.errors import Interrupted, Stopped
from eggsect.runner import processes
from eggsect.runner.saved import SavedSearch
from eggsect.runner.trials.base import Trials, Verdict, in_threads, repeated
from eggsect.runner.trials.judging import exit_code, judge
from eggsect.search.events import Begin, End, Ready, Recover, Recovered
from eggsect.search.ledger import Owed
from eggsect.search.outcomes import Outcome

_INTERRUPTED = Verdict(None, "interrupted")
_CAUSES = {126: "a program is not executable", 127: "a program was not found"}


def _describe_start(error: OSError) -> str:
    return f"can't start ({os.fsdecode(error.filename or 'the command')}: {error.strerror})"


class CommandTrials(Trials):
    def __init__(self, search: SavedSearch, stop: processes.Stop) -> None:
        self._search, self._options, self._stop = search, search.options, stop
        self._workspace, self._folder = search.workspace, search.folder
        self._environment = self._workspace.environment()

    def count_new_fail_codes(self) -> list[End]:
        """A trial that stopped the search with what is now a --fail-code need not fail twice."""
        search = self._search
        return [
            search.end(begin, Outcome.FAIL, f"exit {exit_code(detail)}")
            for begin, detail in search.stopped_trials()
            if exit_code(detail) in self._options.fail_codes and search.ledger.eggs_left != 0
        ]

    def prepare(self, indexes: list[int]) -> None:
        for job, index in enumerate(indexes):
            self._workspace.prepare(job, self._search.values.at(index))
        self._obey_signal()

    def run(self, begun: list[Begin]) -> Iterator[tuple[Begin, Verdict]]:
        return in_threads(self._trial, begun, self._give_up)

    def _give_up(self) -> None:
        self._stop.signal = self._stop.signal or signal.SIGTERM

    def _obey_signal(self) -> None:
        if number := self._stop.signal:
            kind = Interrupted if number == signal.SIGINT else Stopped
            raise kind(f"stopped by {signal.Signals(number).name}")

    def _trial(self, begin: Begin) -> Verdict:
        try:
            verdict = self._set_up_and_run(begin)
        except OSError as error:
            verdict = Verdict(None, _describe_start(error))
        except Stopped as error:  # The journal can't be written.
            return Verdict(None, "", error=error, undecided=True)
        if verdict.outcome is None and self._stop.signal:
            return self._interrupted()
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

    def _interrupted(self) -> Verdict:
        # Someone pressed Ctrl-C, so the trial is innocent. Any other signal may be its doing.
        if self._stop.signal == signal.SIGINT:
            message = "interrupted; what was running was ended, and spent no egg"
            return _INTERRUPTED._replace(error=Interrupted(message))
        cause = signal.Signals(self._stop.signal or 0).name
        error = Stopped(f"{cause} ended what was running, which stays undecided")
        return _INTERRUPTED._replace(error=error, undecided=True)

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
            code = self._hook(options.setup, begin, mark)
            if self._stop.signal:
                return _INTERRUPTED
            if code is None:
                return Verdict(None, "--setup took longer than --hook-timeout")
            if code:
                detail = f"--setup ended with {processes.describe_exit(code)}"
                return Verdict(Outcome.SKIP, detail, time.perf_counter() - started)
            mark = processes.new_mark()
            self._search.write(Ready(begin.trial, mark))
        return repeated(lambda: self._run_command(begin, mark), options.repeat, started)

    def _run_command(self, begin: Begin, mark: int) -> Verdict:
        if self._stop.signal:
            return _INTERRUPTED
        argv = [word.replace("{}", str(begin.value)) for word in self._options.command or ()]
        family = self._start(self._workspace.command(begin.job, argv), begin, mark)
        code = family.wait(self._stop, self._options.timeout)
        verdict = _INTERRUPTED if code is None and self._stop.signal else judge(code, self._options)
        if pids := " ".join(map(str, family.end())):
            message = f"the trial of {begin.value} left processes that can't be ended ({pids})"
            return verdict._replace(error=Stopped(f"{message}; end them first"))
        return verdict

    def _hook(self, script: str, trial: Begin | End, mark: int) -> int | None:
        """A hook's exit code, or None if it was cut short. It may leave a server running."""
        family = self._start(["/bin/sh", "-c", script], trial, mark)
        code = family.wait(self._stop, self._options.hook_timeout)
        if code is None:
            family.end()
        return code

    def _start(self, argv: list[str], trial: Begin | End, mark: int) -> processes.Family:
        cwd, path = self._workspace.cwd(trial.job), self._search.log(trial.trial)
        environment = self._environment | {
            "EGGSECT_VALUE": str(trial.value),
            "EGGSECT_JOB": str(trial.job),
            "PWD": str(cwd),
        }
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as log:
            return processes.start(argv, cwd, environment, log, mark)

    def recover(self, owed: Owed) -> None:
        search, (failure, attempt) = self._search, owed
        seconds = attempt and processes.seconds_until_reboot(attempt.boot, attempt.time)
        if seconds is not None:
            # The recovery may have been the reboot, and running it again would loop for ever.
            return search.write(Recovered(failure.trial, True, seconds))
        self._workspace.prepare(failure.job, str(failure.value))
        self._obey_signal()
        search.write(attempt := Recover(failure.trial, *search.store.stamp()))
        started, problem = time.monotonic(), "took longer than --hook-timeout"
        try:
            code = self._hook(self._options.recover or "", failure, attempt.mark)
        except OSError as error:
            code, problem = 1, _describe_start(error)
        else:
            problem = f"ended with {processes.describe_exit(code)}" if code else problem
        # After any other signal it stays open, since the recovery may be a reboot under way.
        if code is not None or self._stop.signal in (None, signal.SIGINT):
            seconds = round(time.monotonic() - started, 6)
            search.write(Recovered(failure.trial, code == 0, seconds))
        if code is None:
            self._obey_signal()
        if code != 0:
            raise Stopped(
                f"--recover {problem}; fix the cause, or give resume a new --recover",
                str(search.log(failure.trial)),
            )
