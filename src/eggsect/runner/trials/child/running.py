"""One run of a test, in the process that was made for it.

The child reports in a file: first `BEGUN`, and then a pickled verdict or exception. A fresh
interpreter that can't load the test writes why instead.
"""

import json
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from typing import Any, NoReturn

from eggsect.runner.trials.child.exceptions import packed
from eggsect.runner.trials.child.inheritance import Inheritance
from eggsect.runner.trials.function import Test

BEGUN = b"\0"
is_loading = False  # Whether this is a fresh interpreter that is importing a test's modules.
_PROGRAM = (
    "import json, sys; sys.path[:] = json.loads(sys.argv.pop()); "
    f"from {__name__} import main; main()"
)


def run(test: Test, value: Any, report: int, inheritance: Inheritance) -> NoReturn:
    code, child = 1, os.getpid()
    try:
        inheritance.take_over()
        os.write(report, BEGUN)
        try:
            verdict: object = test.once(value)
        except BaseException as error:
            verdict = packed(error)
        if os.getpid() == child:  # The test may have forked.
            with open(report, "wb", closefd=False) as file:
                pickle.dump(verdict, file)
        inheritance.finish()
        code = 0
    finally:
        os._exit(code)


def start_afresh(parcel: int, report: int) -> NoReturn:
    """Turn a fork into a fresh interpreter, which keeps its open descriptors."""
    for name in os.listdir("/dev/fd"):
        with suppress(OSError):
            os.set_inheritable(int(name), True)
    flags = subprocess._args_from_interpreter_flags()  # type: ignore[attr-defined]
    settings = [parcel, report, sys.getrecursionlimit(), sys.argv]
    path = [folder for folder in sys.path if isinstance(folder, str)]
    program = ["-u", "-c", _PROGRAM, json.dumps(settings), json.dumps(path)]
    os.execv(sys.executable, [sys.executable, *flags, *program])


def main() -> NoReturn:
    global is_loading
    parcel, report, depth, sys.argv = json.loads(sys.argv[1])
    sys.setrecursionlimit(depth)
    try:
        is_loading = True
        with open(parcel, "rb") as file:
            unpickler = pickle.Unpickler(file)
            test, value = unpickler.load()
            # So that the test can pickle the script's functions and classes, as a pool does.
            vars(sys.modules["__main__"]).update(unpickler.load())
        is_loading = False
    except BaseException as error:
        os.write(report, f"{type(error).__name__}: {error}".encode(errors="replace"))
        os._exit(1)
    run(test, value, report, Inheritance())
