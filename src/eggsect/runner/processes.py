"""Starting a process, timing it, and ending all that it started and nothing else.

A process group misses a `setsid` child, parent links miss an orphan, and `env -i` wipes a
variable. So each family carries a random *mark* in RLIMIT_LOCKS, which every descendant inherits
and which Linux no longer enforces. The mark also outlives eggsect, unlike a process id, which
can be reused.
"""

import os
import secrets
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock, Thread
from typing import IO

import psutil

_GRACE_SECONDS = 2
_KILL_SECONDS = 10
_TICK_SECONDS = 0.05
_SHUTDOWN_CODES = (-signal.SIGTERM, -signal.SIGHUP, 128 + signal.SIGTERM, 128 + signal.SIGHUP)
_starting = Lock()  # A mark is set on this whole process, for the moment of a start.


class Stop:
    """The first stopping signal, once one has come. Whatever waits looks at it now and then."""

    signal: int | None = None


def new_mark() -> int:
    return 2**48 + secrets.randbits(48)


def boot_id() -> str:
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    except OSError:
        return ""


def seconds_until_reboot(boot: str, began: float) -> float | None:
    """How long it took from `began` until the machine came back, if it has restarted since."""
    return None if boot == boot_id() else max(0.0, float(psutil.boot_time() - began))


def describe_exit(code: int) -> str:
    return f"exit {code}" if code >= 0 else f"signal {-code}, {signal.strsignal(-code)}"


def set_mark(mark: int) -> int | None:
    """Mark this process and what it starts. Returns the old mark, or None if it can't be done."""
    import resource

    try:
        before, most = resource.getrlimit(psutil.RLIMIT_LOCKS)
        resource.setrlimit(psutil.RLIMIT_LOCKS, (mark, most))
    except (AttributeError, ValueError, OSError):
        return None
    return before


@contextmanager
def _marking(mark: int) -> Iterator[None]:
    with _starting:
        before = set_mark(mark)
        try:
            yield
        finally:
            if before is not None:
                set_mark(before)


def _members(mark: int, session: int | None) -> set[psutil.Process]:
    """The live processes that carry `mark` or are in `session`, and their descendants."""
    import resource

    found: set[psutil.Process] = set()
    for pid in psutil.pids():
        # A plain `try`: this runs for every process on the machine.
        try:
            if os.getsid(pid) == session or resource.prlimit(pid, psutil.RLIMIT_LOCKS)[0] == mark:
                found.add(psutil.Process(pid))
        except (AttributeError, OSError, psutil.Error):
            continue
    return with_descendants(found)


def with_descendants(roots: set[psutil.Process]) -> set[psutil.Process]:
    found, pids = set(roots), {process.pid for process in roots}
    for process in roots:
        with suppress(psutil.Error):
            if process.ppid() not in pids:
                found.update(process.children(recursive=True))
    return set(filter(_is_alive, found))


def leftovers(mark: int, log: Path) -> list[int]:
    """The ids of a family that outlived the eggsect that started it."""
    return [process.pid for process in _members(mark, None)]


def _is_alive(process: psutil.Process) -> bool:
    try:
        # A process whose main thread has exited shows as a zombie while the others run on.
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.Error:
        return False


def _encoded(text: str) -> bytes:
    try:
        return os.fsencode(text)
    except UnicodeEncodeError:  # A saved value may be beyond the present locale.
        return text.encode("utf-8", "surrogateescape")


def start(argv: list[str], cwd: Path, env: dict[str, str], log: IO[bytes], mark: int) -> "Family":
    with _marking(mark):
        leader = subprocess.Popen(
            list(map(_encoded, argv)),
            cwd=_encoded(str(cwd)),
            env={name: _encoded(text) for name, text in env.items()},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    return Family(leader.pid, leader.wait, mark)


class Family:
    """A process that leads a session, and everything that it starts. `reap` gives its exit code."""

    def __init__(self, leader: int, reap: Callable[[], int], mark: int) -> None:
        self.leader, self._mark = leader, mark
        self._codes: list[int] = []
        # A daemon thread, so that a process stuck in the kernel can't hold up eggsect's exit.
        self._reaper = Thread(target=lambda: self._codes.append(reap()), daemon=True)
        self._reaper.start()

    def wait(self, stop: Stop, timeout: float | None) -> int | None:
        """The leader's exit code, or None if `stop` or the time-out came first."""
        started = time.monotonic()
        while not self._codes:
            left = _TICK_SECONDS if timeout is None else started + timeout - time.monotonic()
            if stop.signal or left <= 0:
                return None
            self._reaper.join(min(left, _TICK_SECONDS))
        if self._codes[0] in _SHUTDOWN_CODES:
            # A shutdown signals everyone at once. If ours is next, this is no failure.
            for _ in range(5):
                time.sleep(0 if stop.signal else _TICK_SECONDS)
        return None if stop.signal and self._codes[0] else self._codes[0]

    def end(self) -> list[int]:
        """SIGTERM, then SIGKILL. Returns the ids of any processes that outlive both."""
        started = time.monotonic()
        warned: set[psutil.Process] = set()
        # Those seen once are remembered: a parent's death can cut the only link to them.
        while alive := _members(self._mark, self.leader) | set(filter(_is_alive, warned)):
            waited = time.monotonic() - started
            if waited > _KILL_SECONDS:
                return sorted(process.pid for process in alive)
            for process in alive:
                with suppress(psutil.Error):
                    if waited > _GRACE_SECONDS:
                        process.kill()
                    elif process not in warned:
                        process.terminate()
            warned |= alive
            time.sleep(min(0.05, 0.002 + waited / 4))
        return []
