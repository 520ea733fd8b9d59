"""What a child copies from its parent and must renew: random numbers, buffers and pools."""

import _io
import ctypes
import gc
import random
import sys
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Any


def _instances(*kinds: type) -> list[Any]:
    # Not isinstance, which would wake every lazy proxy.
    return [thing for thing in gc.get_objects() if issubclass(type(thing), kinds)]


def flush(files: Iterable[Any]) -> None:
    for file in files:
        with suppress(Exception):
            file.flush()


class Inheritance:
    """Finding these things takes a walk through all objects, so it is done once."""

    def __init__(self) -> None:
        numpy = sys.modules.get("numpy.random")
        generators = (numpy.BitGenerator, numpy.RandomState) if numpy else ()
        self._things = _instances(_io._IOBase, random.Random, ThreadPoolExecutor, *generators)

    def _all(self, kind: type) -> list[Any]:
        return [thing for thing in self._things if isinstance(thing, kind)]

    def flush(self) -> None:
        """Before a fork too, or the child would write the parent's bytes a second time."""
        # Twice, since one file may write into another.
        flush([sys.stdout, sys.stderr, *self._all(_io._IOBase)] * 2)
        ctypes.CDLL(None).fflush(None)

    def take_over(self) -> None:
        """Renew pools and seeds, and note which objects are older than the test."""
        for pool in self._all(ThreadPoolExecutor):  # As if unused, so that it starts new threads.
            pool._threads, pool._work_queue = set(), SimpleQueue()
            pool._idle_semaphore = threading.Semaphore(0)
        if server := sys.modules.get("multiprocessing.forkserver"):
            server._forkserver._forkserver_pid = None  # Only its parent may wait for it.
        for generator in self._all(random.Random):
            random.Random.seed(generator)
        if numpy := sys.modules.get("numpy.random"):
            for bits in [numpy.get_bit_generator(), *self._all(numpy.BitGenerator)]:
                with suppress(Exception):  # Another library's may need arguments.
                    bits.state = type(bits)().state
            for legacy in self._all(numpy.RandomState):
                legacy.standard_normal()  # It may have kept one from the old seed.
        if generator := getattr(sys.modules.get("torch"), "default_generator", None):
            generator.seed()
        gc.freeze()

    def finish(self) -> None:
        """Write out what the test left open. A normal exit would run the parent's clean-up too."""
        opened = _instances(_io._IOBase)  # Frozen objects are not listed.
        flush(opened)
        for file in opened:
            if type(file).__module__ != "_io":  # A compressed file needs its ending.
                with suppress(Exception):
                    file.close()
        flush(opened)
        self.flush()
