"""Trials of a Python function, each run in a child process so that its death is one failure.

The child is a fork, which needs nothing pickled or imported again. If a fork would lose threads,
it is a fresh interpreter that is sent the test. If the test can't be sent either, it is forked
after all, since most threads are nothing to it, and it is watched: a deadlock is then no failure
but a refusal.
"""

import os
import pickle
import signal
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from time import monotonic, perf_counter
from typing import Any, NoReturn

from eggsect.errors import InputError, Stopped
from eggsect.runner.processes import forking, kernel, tracing
from eggsect.runner.processes.family import Family, Stop
from eggsect.runner.trials.base import (
    INTERRUPTED,
    OnReady,
    Trials,
    Verdict,
    checked,
    in_threads,
    repeated,
)
from eggsect.runner.trials.child import running
from eggsect.runner.trials.child.inheritance import Inheritance
from eggsect.runner.trials.child.streams import relays
from eggsect.runner.trials.function import Test, raised
from eggsect.search.record.events import Begin
from eggsect.search.record.observations import Cause, Observation, Outcome

# What a fork turns into. It is given the descriptor of the file in which to report.
Life = Callable[[int], NoReturn]
_UNKNOWN_CODE = sys.maxsize


class _NeverBegan(Exception):
    """The test didn't reach its child, or couldn't be loaded there."""


class IsolatedTrials(Trials):
    def __init__(self, test: Test, value_of: Callable[[Begin], Any]) -> None:
        if running.is_loading:  # Each interpreter would start another.
            raise InputError("importing the test's module starts a search")
        self._test, self._value_of, self._stop = test, value_of, Stop()
        self._uses_cuda = "torch" in sys.modules and sys.modules["torch"].cuda.is_initialized()
        self._fork_is_unsafe = self._uses_cuda or forking.loses_threads()
        self._why_unsent: str | None = None

    @cached_property
    def _inheritance(self) -> Inheritance:
        return Inheritance()

    def run(self, begun: list[Begin], ready: OnReady) -> Iterator[tuple[Begin, Verdict]]:
        return in_threads(self._trial, begun, self._give_up)

    def _give_up(self) -> None:
        self._stop.signal = signal.SIGINT

    def _trial(self, begin: Begin) -> Verdict:
        value, mark = self._value_of(begin), begin.mark or tracing.new_mark()
        repeat = self._test.question.options.repeat
        verdict = repeated(lambda: self._once(value, mark), repeat, perf_counter())
        if verdict.seen.outcome is None and not verdict.error:
            return verdict._replace(error=Stopped(verdict.seen.note))
        return verdict

    def _once(self, value: Any, mark: int) -> Verdict:
        if self._fork_is_unsafe and self._why_unsent is None:
            try:
                return self._afresh(value, mark)
            except _NeverBegan as error:
                self._why_unsent = str(error)
        if self._uses_cuda:
            return raised(InputError(self._unsafe("a fork can't use CUDA once it has started")))
        inheritance = self._inheritance
        inheritance.flush()
        try:
            return self._in_child(
                partial(running.run, self._test, value, inheritance=inheritance),
                mark,
                watched=self._fork_is_unsafe,
            )
        except _NeverBegan as error:
            return raised(Stopped(f"a trial's process could not start ({error})"))

    def _unsafe(self, trouble: str) -> str:
        return (
            f"{trouble}, and the test can't be sent to a fresh interpreter ({self._why_unsent}); "
            "make inside the test what can't be sent, or run a script with 'eggsect run'"
        )

    def _afresh(self, value: Any, mark: int) -> Verdict:
        from eggsect.runner.trials.child.sending import send

        with tempfile.TemporaryFile() as parcel:
            try:
                send(self._test, value, parcel)
            except Exception as error:
                raise _NeverBegan(f"{type(error).__name__}: {error}") from None
            life = partial(running.start_afresh, parcel.fileno())
            return self._in_child(life, mark, watched=False)

    def _in_child(self, life: Life, mark: int, *, watched: bool) -> Verdict:
        with ExitStack() as stack:
            # A file, not a pipe: it never fills up, and no grandchild can hold it open for ever.
            report = stack.enter_context(tempfile.TemporaryFile())
            streams = relays(stack) if self._fork_is_unsafe else []
            deadlocked = False

            def be_the_child() -> NoReturn:
                for stream in streams:
                    stream.connect()
                life(report.fileno())

            def is_stuck() -> bool:
                nonlocal deadlocked
                for stream in streams:
                    stream.pass_on()
                return (deadlocked := watched and forking.is_deadlocked(family.leader))

            family = _fork(be_the_child, mark)
            try:
                family.await_start(
                    self._stop, lambda: os.fstat(report.fileno()).st_size > 0 or is_stuck()
                )
                code = family.wait(self._stop, self._test.question.options.timeout, is_stuck)
            finally:
                survivors = family.end()
            report.seek(0)
            said = report.read()
        if deadlocked:
            trouble = "a forked trial deadlocked, probably waiting for a thread that forks lack"
            verdict = raised(InputError(self._unsafe(trouble)))
        else:
            verdict = self._verdict(code, said)
        if watched and verdict.seen.cause is Cause.TIMED_OUT:
            trouble = "a time-out may be false: the trial's fork lacks this process's threads"
            warnings.warn(self._unsafe(trouble), RuntimeWarning, stacklevel=1)
        return checked(verdict, survivors, family.may_have_overrun)

    def _verdict(self, code: int | None, said: bytes) -> Verdict:
        if self._stop.signal:
            return INTERRUPTED
        if not said.startswith(running.BEGUN):
            raise _NeverBegan(said.decode(errors="replace") or "it died before the test began")
        if code is None:
            return Verdict(Observation(Outcome.FAIL, Cause.TIMED_OUT))
        if code in (0, _UNKNOWN_CODE):
            with suppress(EOFError, pickle.UnpicklingError):  # It died before it had answered.
                verdict = pickle.loads(said.removeprefix(running.BEGUN))
                return verdict if isinstance(verdict, Verdict) else raised(verdict.unpacked())
        if code == _UNKNOWN_CODE:
            return Verdict(Observation(Outcome.FAIL, Cause.OTHER, note="its process died"))
        return Verdict(Observation(Outcome.FAIL, Cause.EXITED, code))


def _fork(be_the_child: Callable[[], NoReturn], mark: int) -> Family:
    parent, started = os.getpid(), monotonic()
    if (pid := forking.fork()) == 0:
        try:
            os.setsid()
            kernel.set_mark(mark)
            for number in (signal.SIGTERM, signal.SIGCHLD):
                signal.signal(number, signal.SIG_DFL)
            kernel.die_with(parent)
            be_the_child()
        finally:
            os._exit(1)

    def poll() -> int | None:
        try:
            exited, status = os.waitpid(pid, os.WNOHANG)
        except ChildProcessError:  # This program ignores SIGCHLD, or reaps every child itself.
            return _UNKNOWN_CODE
        return os.waitstatus_to_exitcode(status) if exited else None

    return Family(pid, poll, mark, tracing.Orphans(), started)
