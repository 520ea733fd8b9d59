"""Forking this process, and telling when that is unsafe.

A fork has only the thread that made it. Whatever waits for another one there waits for ever.
"""

import os
import threading
import time
import warnings
from contextlib import suppress
from pathlib import Path

import psutil

_FUTEX_CALLS = {"x86_64": 202, "aarch64": 98, "riscv64": 98, "ppc64le": 221, "s390x": 238}
_FUTEX_PRIVATE = 128
_LINGER_SECONDS = (0.001, 0.01, 0.05)  # A joined thread is listed until it next gets a core.
_forking = threading.Lock()


def fork() -> int:
    # One at a time: libraries' fork handlers, and the warning filters, are not thread-safe.
    with _forking, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Python and JAX warn of threads; the caller has checked.
        return os.fork()


def loses_threads() -> bool:
    """Whether a fork would lack any of this process's threads, native ones included.

    Some libraries stop theirs for a fork, as NumPy's OpenBLAS does, so they are counted after one.
    """
    threads = psutil.Process().num_threads
    if threads() == 1:
        return False
    if (pid := fork()) == 0:
        os._exit(0)
    with suppress(ChildProcessError):
        os.waitpid(pid, 0)
    for seconds in _LINGER_SECONDS:
        if threads() > 1 and threading.active_count() == 1:
            time.sleep(seconds)
    return threads() > 1


def _waits_for_a_thread(task: Path) -> bool:
    """Whether it waits, with no time limit, on a lock that only its own process can open."""
    call, _, operation, _, limit, *_ = (task / "syscall").read_text().split()
    return (
        int(call) == _FUTEX_CALLS.get(os.uname().machine)
        and bool(int(operation, 16) & _FUTEX_PRIVATE)
        and int(limit, 16) == 0
    )


def is_deadlocked(pid: int) -> bool:
    """Whether all the threads of a child wait for each other. Only Linux can tell."""
    tasks = Path(f"/proc/{pid}/task")

    def switches() -> list[str]:
        lines = "".join((task / "status").read_text() for task in tasks.iterdir()).splitlines()
        return [line for line in lines if "ctxt_switches" in line]

    with suppress(OSError, ValueError):  # It is running, or gone.
        before = switches()  # They are looked at in turn, so none may have run meanwhile.
        return all(map(_waits_for_a_thread, tasks.iterdir())) and switches() == before
    return False
