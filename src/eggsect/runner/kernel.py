"""What only Linux offers for keeping track of processes. Elsewhere these do nothing."""

import ctypes
import os
import signal
from contextlib import suppress

_PR_SET_PDEATHSIG = 1


def _prctl(option: int, setting: int) -> bool:
    with suppress(AttributeError, OSError):
        return bool(ctypes.CDLL(None).prctl(option, ctypes.c_ulong(setting), 0, 0, 0) == 0)
    return False


def die_with(parent: int) -> None:
    """End this process when its `parent` ends."""
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)
