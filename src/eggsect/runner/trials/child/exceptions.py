"""An exception's way from a child to its parent: a pickle, and text in case that fails."""

import pickle
import traceback
from contextlib import suppress
from typing import NamedTuple


class ChildTraceback(Exception):
    """The cause of an exception that came from a child: its traceback there, as text."""


class Packed(NamedTuple):
    pickled: bytes
    summary: str
    trace: str

    def unpacked(self) -> BaseException:
        error: BaseException
        try:
            error, args = pickle.loads(self.pickled)
            error.args = args  # Unpickling calls `__init__`, which may word the message twice.
        except Exception:
            error = RuntimeError(self.summary)
        error.__cause__ = ChildTraceback(f"in the trial's process:\n{self.trace.rstrip()}")
        return error


def packed(error: BaseException) -> Packed:
    pickled = b""
    with suppress(Exception):
        # Not cloudpickle: from a fork it sends a copy of a script's class, which `except` misses.
        pickled = pickle.dumps((error, error.args))
    summary = "".join(traceback.format_exception_only(error)).strip()
    return Packed(pickled, summary, "".join(traceback.format_exception(error)))
