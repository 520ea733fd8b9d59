"""Starting a process, and ending all that it started and nothing else.

A process group misses a `setsid` child, parent links miss an orphan, and `env -i` wipes a
variable. So each tree carries a random *mark* in RLIMIT_LOCKS, which every descendant inherits
and which Linux no longer enforces. The mark also outlives eggsect, unlike a process id, which
can be reused.
"""

import asyncio
import secrets
import signal
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from os import fsencode, getsid
from pathlib import Path
from threading import Thread
from typing import IO

import psutil

_GRACE_SECONDS = 2
_KILL_SECONDS = 10
_SHUTDOWN_CODES = (-signal.SIGTERM, -signal.SIGHUP, 128 + signal.SIGTERM, 128 + signal.SIGHUP)


def new_mark() -> int:
    return 2**48 + secrets.randbits(48)


def boot_id() -> str:
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    except OSError:
        return ""


@contextmanager
def _marking(mark: int) -> Iterator[None]:
    """Mark what starts inside the block. Where that can't be done, sessions and parents remain."""
    import resource

    before = None
    with suppress(AttributeError, ValueError, OSError):
        before = resource.getrlimit(psutil.RLIMIT_LOCKS)
        resource.setrlimit(psutil.RLIMIT_LOCKS, (mark, before[1]))
    try:
        yield
    finally:
        if before:
            resource.setrlimit(psutil.RLIMIT_LOCKS, before)


def members(mark: int, session: int | None = None) -> set[psutil.Process]:
    """The live processes that carry `mark` or are in `session`, and their descendants."""
    import resource

    found: set[psutil.Process] = set()
    for pid in psutil.pids():
        # A plain `try`: this runs for every process on the machine, after every trial.
        try:
            if getsid(pid) == session or resource.prlimit(pid, psutil.RLIMIT_LOCKS)[0] == mark:
                found.add(psutil.Process(pid))
        except (AttributeError, OSError, psutil.Error):
            continue
    pids = {process.pid for process in found}
    for process in list(found):
        with suppress(psutil.Error):
            if process.ppid() not in pids:
                found.update(process.children(recursive=True))
    return set(filter(_is_alive, found))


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
        return fsencode(text)
    except UnicodeEncodeError:  # A saved value may be beyond the present locale.
        return text.encode("utf-8", "surrogateescape")


class Tree:
    """A process and everything that it starts."""

    def __init__(
        self, argv: list[str], cwd: Path, env: dict[str, str], log: IO[bytes], mark: int
    ) -> None:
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
        self._mark, self._session = mark, leader.pid
        exited: Future[int] = Future()
        # A daemon thread, so that a process stuck in the kernel can't hold up eggsect's exit.
        Thread(target=lambda: exited.set_result(leader.wait()), daemon=True).start()
        self._exited = asyncio.wrap_future(exited)

    async def wait(self, stop: "asyncio.Future[int]", timeout: float | None) -> int | None:
        """The leader's exit code, or None if `stop` or the time-out came first."""
        await asyncio.wait(
            [self._exited, stop], timeout=timeout, return_when=asyncio.FIRST_COMPLETED
        )
        if not self._exited.done():
            return None
        if self._exited.result() in _SHUTDOWN_CODES:
            # A shutdown signals everyone at once. If ours is next, this is no failure.
            await asyncio.wait([stop], timeout=0.25)
        return None if stop.done() and self._exited.result() else self._exited.result()

    async def end(self) -> list[int]:
        """SIGTERM, then SIGKILL. Returns the ids of any processes that outlive both."""
        started = time.monotonic()
        warned: set[psutil.Process] = set()
        # Those seen once are remembered: a parent's death can cut the only link to them.
        while alive := members(self._mark, self._session) | set(filter(_is_alive, warned)):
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
            await asyncio.sleep(min(0.05, 0.002 + waited / 4))
        return []
