"""An exception's way from a fork to its parent. What doesn't pickle arrives as text."""

import pickle
import traceback
from contextlib import suppress
from typing import Any


class ChildTraceback(Exception):
    """The cause of an exception that came from a child: its traceback there."""


def _portable(thing: object) -> Any:
    with suppress(Exception):
        return pickle.loads(pickle.dumps(thing))
    return repr(thing)


def _classes(kind: type[BaseException]) -> list[type[BaseException]]:
    return [kind, *(it for child in kind.__subclasses__() for it in _classes(child))]


class Packed:
    def __init__(self, error: BaseException) -> None:
        self._whole, self._args = _portable(error), tuple(map(_portable, error.args))
        self._attributes = {name: _portable(it) for name, it in vars(error).items()}
        # A local class doesn't pickle, but a fork has it at the same address.
        self._kinds = [(id(kind), kind.__name__) for kind in type(error).__mro__]
        self._trace = "".join(traceback.format_exception(error)).rstrip()

    def unpacked(self) -> BaseException:
        error = self._whole
        known = {(id(kind), kind.__name__): kind for kind in _classes(BaseException)}
        for kind in filter(None, map(known.get, self._kinds)):
            if not isinstance(error, BaseException):
                with suppress(Exception):
                    error = kind.__new__(kind, *self._args)
        assert isinstance(error, BaseException)
        error.args = self._args  # Unpickling calls `__init__`, which may word the message twice.
        vars(error).update(self._attributes)
        error.__cause__ = ChildTraceback(f"in the trial's process:\n{self._trace}")
        return error
