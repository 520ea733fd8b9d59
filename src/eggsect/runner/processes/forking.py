"""Forking this process, and telling when the fork waits for a thread."""

import ctypes
import os
import re
import threading
import warnings
from contextlib import suppress
from pathlib import Path

_FUTEX_CALLS = {"x86_64": 202, "aarch64": 98, "riscv64": 98, "ppc64le": 221, "s390x": 238}
_FUTEX_PRIVATE = 128
_forking = threading.Lock()


def fork() -> int:
    # One at a time: libraries' fork handlers, and the warning filters, are not thread-safe.
    with _forking, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Python and JAX warn of threads.
        return os.fork()


def stop_openmp() -> None:
    """GNU OpenMP then starts its threads anew when it needs them, here or in a fork."""
    with suppress(OSError):
        for path in set(re.findall(r"/.*/libgomp.*", Path("/proc/self/maps").read_text())):
            with suppress(AttributeError):  # It is too old.
                ctypes.CDLL(path).omp_pause_resource_all(1)


def _waits(task: Path, for_ever: bool) -> bool:
    """Whether it waits on a lock that only its own process can open."""
    call, _, operation, _, limit, *_ = (task / "syscall").read_text().split()
    return (
        int(call) == _FUTEX_CALLS.get(os.uname().machine)
        and bool(int(operation, 16) & _FUTEX_PRIVATE)
        and not (for_ever and int(limit, 16))
    )


def is_stuck(pid: int, for_ever: bool = True) -> bool:
    """Whether all the threads of a child wait for each other. Only Linux can tell."""
    tasks = Path(f"/proc/{pid}/task")

    def switches() -> list[str]:
        lines = "".join((task / "status").read_text() for task in tasks.iterdir()).splitlines()
        return [line for line in lines if "ctxt_switches" in line]

    with suppress(OSError, ValueError):  # It is running, or gone.
        before = switches()  # They are looked at in turn, so none may have run meanwhile.
        return all(_waits(it, for_ever) for it in tasks.iterdir()) and switches() == before
    return False
