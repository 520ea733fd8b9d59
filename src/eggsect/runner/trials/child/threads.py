"""The threads that a fork lacks. A test that changes their data is probably giving them work."""

import gc
import io
import logging
import sys
import threading
import traceback
from collections import deque
from contextlib import suppress
from queue import SimpleQueue
from types import FrameType, ModuleType
from typing import Any

import psutil

_DEPTH = 3  # From a worker's `self` to its queue, to the deque in that, to the jobs.
_NOT_FOR_WORK = (type, ModuleType, io.IOBase, logging.Filterer)


def _parts(thing: object) -> list[Any]:
    kind = type(thing)
    if issubclass(kind, (list, tuple, set, dict, deque, SimpleQueue)):
        is_namespace = type(thing) is dict and "__builtins__" in thing
        return [] if is_namespace else gc.get_referents(thing)
    if not issubclass(kind, _NOT_FOR_WORK):
        with suppress(Exception):  # Not `vars`, which would wake a lazy proxy.
            return list(object.__getattribute__(thing, "__dict__").values())
    return []


def _locals(frame: FrameType) -> list[Any]:
    return [] if frame.f_locals is frame.f_globals else list(frame.f_locals.values())


class OtherThreads:
    def __init__(self) -> None:
        tops = sys._current_frames()
        del tops[threading.get_ident()]
        self._exist = bool(tops)
        self._scopes = [
            (_locals(frame), frame.f_globals, frame.f_code.co_names)
            for top in tops.values()
            for frame, _ in traceback.walk_stack(top)
            if frame.f_globals is not vars(threading)
        ]

    def exist(self) -> bool:
        """Ask after a fork, for which some libraries stop their threads, as OpenBLAS does."""
        return self._exist or psutil.Process().num_threads() > threading.active_count()

    def data(self) -> dict[tuple[int, int], object]:
        """The objects near their variables. The keys differ once any of those is changed."""
        level = [it for own, _, _ in self._scopes for it in own]
        level += [module.get(name) for _, module, names in self._scopes for name in names]
        found = list(level)
        for depth in range(_DEPTH):
            level = [part for it in {id(it): it for it in level}.values() for part in _parts(it)]
            # A distant number is only a counter, such as the one that Jupyter's `print` raises.
            found += [int if depth and type(it) is int else it for it in level]
        return {(place, id(it)): it for place, it in enumerate(found)}
