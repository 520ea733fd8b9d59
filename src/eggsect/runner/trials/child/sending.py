"""A test's way to a fresh interpreter, which does not run the program's script again."""

import sys
from concurrent.futures import ThreadPoolExecutor
from types import FunctionType
from typing import IO, Any

import cloudpickle

from eggsect.runner.trials.function import Test

_LIVE_PARTS_OF_A_POOL = {"_idle_semaphore", "_shutdown_lock", "_threads", "_work_queue"}


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.from_main: dict[str, object] = {}

    def reducer_override(self, thing: Any) -> Any:
        if type(thing) is ThreadPoolExecutor:  # It arrives as an unused pool of the same size.
            settings = vars(thing).keys() - _LIVE_PARTS_OF_A_POOL
            return ThreadPoolExecutor, (), {name: vars(thing)[name] for name in settings}
        named = issubclass(type(thing), (type, FunctionType))
        if named and vars(sys.modules["__main__"]).get(name := thing.__name__) is thing:
            self.from_main[name] = thing
        return super().reducer_override(thing)


def send(test: Test, value: Any, file: IO[bytes]) -> None:
    """Write what `running.main` reads."""
    pickler = _Pickler(file)
    pickler.dump((test, value))
    pickler.dump(dict(pickler.from_main))
    file.seek(0)
