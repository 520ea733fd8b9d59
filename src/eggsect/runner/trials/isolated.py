"""Trials of a Python function, each run in a forked child so that its death is one failure.

A fork needs nothing pickled, so closures and lambdas work, and it imports nothing again.
"""

import os
import pickle
import signal
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from threading import Lock
from time import monotonic, perf_counter
from typing import IO, Any, NoReturn

from eggsect.errors import EggsectError, InputError, Stopped
from eggsect.runner.processes import kernel, tracing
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
from eggsect.runner.trials.function import Test, raised
from eggsect.search.record.events import Begin
from eggsect.search.record.observations import Cause, Observation, Outcome


class ChildTraceback(Exception):
    """The cause of an exception that came from a child: its traceback there, as text."""


class IsolatedTrials(Trials):
    def __init__(self, test: Test, value_of: Callable[[Begin], Any]) -> None:
        if "torch" in sys.modules and sys.modules["torch"].cuda.is_initialized():
            raise InputError(
                "this process has started CUDA, so a forked trial could not use it; "
                "use the GPU only inside the test, or run a script with 'eggsect run'"
            )
        self._test, self._value_of = test, value_of
        self._stop, self._forking = Stop(), Lock()

    def run(self, begun: list[Begin], ready: OnReady) -> Iterator[tuple[Begin, Verdict]]:
        return in_threads(self._trial, begun, self._give_up)

    def _give_up(self) -> None:
        self._stop.signal = signal.SIGINT

    def _trial(self, begin: Begin) -> Verdict:
        value, mark = self._value_of(begin), begin.mark or tracing.new_mark()
        repeat = self._test.options.repeat
        verdict = repeated(lambda: self._once(value, mark), repeat, perf_counter())
        if verdict.seen.outcome is None and not verdict.error:
            return verdict._replace(error=Stopped(verdict.seen.note))
        return verdict

    def _once(self, value: Any, mark: int) -> Verdict:
        # A file, not a pipe: it never fills up, and no grandchild can hold it open for ever.
        with tempfile.TemporaryFile() as answer:
            family = self._fork(value, mark, answer)
            try:
                code = family.wait(self._stop, self._test.options.timeout)
            finally:
                survivors = family.end()
            answer.seek(0)
            verdict = self._verdict(code, answer.read())
        return checked(verdict, survivors, family.may_have_overrun)

    def _verdict(self, code: int | None, answer: bytes) -> Verdict:
        if self._stop.signal:
            return INTERRUPTED
        if code is None:
            return Verdict(Observation(Outcome.FAIL, Cause.TIMED_OUT))
        if code or not answer:
            return Verdict(Observation(Outcome.FAIL, Cause.EXITED, code))
        verdict = pickle.loads(answer)
        return verdict if isinstance(verdict, Verdict) else raised(_rebuilt(*verdict))

    def _fork(self, value: Any, mark: int, answer: IO[bytes]) -> Family:
        _flush_output()  # Or the child would print it again.
        parent, started = os.getpid(), monotonic()
        # One at a time: libraries' fork handlers, and the warning filters, are not thread-safe.
        with self._forking, warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # The manual covers threads.
            pid = os.fork()
        if pid == 0:
            self._be_the_child(value, mark, answer, parent)

        def poll() -> int | None:
            exited, status = os.waitpid(pid, os.WNOHANG)
            return os.waitstatus_to_exitcode(status) if exited else None

        return Family(pid, poll, mark, tracing.Orphans(), started)

    def _be_the_child(self, value: Any, mark: int, answer: IO[bytes], parent: int) -> NoReturn:
        code, child = 1, os.getpid()
        try:
            os.setsid()
            kernel.set_mark(mark)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            kernel.die_with(parent)
            try:
                verdict: object = self._test.once(value)
            except BaseException as error:
                verdict = _packed(error)
            if os.getpid() == child:  # The test may have forked.
                pickle.dump(verdict, answer)
                answer.flush()
            _flush_output()
            code = 0
        finally:
            os._exit(code)


def _flush_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):
            stream.flush()


def _pickled(thing: object) -> bytes:
    try:
        return pickle.dumps(thing)
    except Exception:
        return b""


def _packed(error: BaseException) -> tuple[bytes, list[tuple[int, str]], str, str]:
    """An exception whole if it pickles, and in any case its classes, message and traceback."""
    kinds = [(id(kind), kind.__qualname__) for kind in type(error).__mro__]
    return _pickled(error), kinds, str(error), "".join(traceback.format_exception(error))


def _rebuilt(whole: bytes, kinds: list[tuple[int, str]], message: str, trace: str) -> BaseException:
    error: BaseException
    try:
        error = pickle.loads(whole)
    except Exception:
        # A class that was made before the fork has the same address here, even a local one.
        known = {(id(kind), kind.__qualname__): kind for kind in _subclasses(BaseException)}
        kind = next((known[it] for it in kinds if it in known), EggsectError)
        error = kind.__new__(kind)
        error.args = (message,)
    error.__cause__ = ChildTraceback(f"in the trial's process:\n{trace.rstrip()}")
    return error


def _subclasses(kind: type[BaseException]) -> Iterator[type[BaseException]]:
    for subclass in kind.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)
