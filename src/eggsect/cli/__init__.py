"""The `eggsect` command: parse the arguments, call one command, turn errors into exit codes."""

import io
import os
import signal
import sys
from importlib import import_module

from eggsect.errors import EggsectError, Interrupted, Stopped
from eggsect.views.text import say

from .parser import parse

BAD_INPUT = 2
STOPPED = 3
INTERRUPTED = 130
CLOSED_PIPE = 141


def main(argv: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if hasattr(signal, "SIGCHLD"):  # An inherited "ignore" would make every exit code read as 0.
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        try:
            args = parse(sys.argv[1:] if argv is None else argv)
            # Only the chosen command is imported, to keep the start quick.
            module, function = args.handler.split(".")
            code: int = getattr(import_module(f"eggsect.cli.{module}"), function)(args)
            return code
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except Stopped as stop:
        return _complain(str(stop), INTERRUPTED if isinstance(stop, Interrupted) else STOPPED)
    except EggsectError as error:
        return _complain(str(error), BAD_INPUT)
    except KeyboardInterrupt:
        return _complain("interrupted", INTERRUPTED)
    except OSError as error:
        # Python flushes once more at exit, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(error, BrokenPipeError):
            return CLOSED_PIPE
        return _complain(f"{error.filename or 'output'}: {error.strerror}", BAD_INPUT)


def _complain(message: str, code: int) -> int:
    say(f"eggsect: {message}")
    return code
