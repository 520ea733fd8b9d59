"""Signals, which only the command may take over; a library call leaves them to its program."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from eggsect.runner.processes.family import Stop


@contextmanager
def deferred() -> Iterator[Stop]:
    """Note the first stopping signal instead of acting on it, so that none cuts a write short."""
    stop = Stop()

    def arrived(number: int, _: object) -> None:
        stop.signal = stop.signal or number

    numbers = [signal.SIGINT, signal.SIGTERM, signal.SIGQUIT]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup ignores it on purpose.
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, arrived) for number in numbers}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler or signal.SIG_DFL)
