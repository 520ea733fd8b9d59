"""The state folder: its lock, its journals and its logs."""

import errno
import os
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from eggsect.errors import InputError
from eggsect.runner import journal
from eggsect.runner.settings import Settings

# By name and not as *, in case the folder also holds a user's files.
_IGNORED = "/.gitignore\n/journal*.jsonl\n/lock\n/logs/\n/worktrees/\n"


def _default_folder(here: Path) -> str:
    """.eggsect, unless someone is testing by hand inside a search's own worktree."""
    for folder in here.parents:
        if folder.name == "worktrees" and (folder.parent / "journal.jsonl").exists():
            return ".eggsect" if Path(".eggsect").exists() else str(folder.parent)
    return ".eggsect"


class StateFolder:
    def __init__(self, name: str | None) -> None:
        if os.name != "posix":
            raise InputError("saved searches need Linux; elsewhere, use eggsect.find from Python")
        try:
            here = Path.cwd()
        except FileNotFoundError:
            raise InputError("the current folder no longer exists; cd to one that does") from None
        self._named = name is not None
        self.name = _default_folder(here) if name is None else name
        self.path = here / self.name
        self.worktrees = self.path / "worktrees"
        self.journal = self.path / "journal.jsonl"

    def command(self, words: str) -> str:
        """An eggsect command for this search, for a message to quote."""
        state = f" --state {shlex.quote(self.name)}" if self._named else ""
        return f"'eggsect {words}{state}'"

    def no_search(self) -> InputError:
        return InputError(
            f"there is no search in {self.name}; begin one with 'eggsect run' or 'eggsect start', "
            "or name its folder with --state"
        )

    @contextmanager
    def locked(self, *, create: bool = False) -> Iterator[None]:
        if self.journal.exists():
            journal.check_owner(self.journal, self.journal.stat())
        elif not create:
            raise self.no_search()
        with self._writing():
            self.path.mkdir(parents=True, exist_ok=True)
            if not (self.path / ".gitignore").exists():
                (self.path / ".gitignore").write_text(_IGNORED)
            lock = FileLock(self.path / "lock")
            try:
                lock.acquire(timeout=0)
            except Timeout:
                raise InputError(
                    f"another eggsect is using {self.name}; wait for it, look with "
                    f"{self.command('status')}, or use another --state"
                ) from None
        try:
            yield
        finally:
            lock.release()

    def begin(self, settings: Settings) -> None:
        """Start a new journal. The old one is kept, and gives way only once the new one is safe."""
        with self._writing():
            fresh = self.path / "journal-new.jsonl"
            journal.create(fresh, asdict(settings))
            if self.journal.exists():
                names = (self.path / f"journal-{number}.jsonl" for number in count(1))
                self.journal.rename(next(name for name in names if not name.exists()))
            fresh.rename(self.journal)
            journal.sync_folder(self.path)
            journal.sync_folder(self.path.parent)

    def log(self, search_id: str, trial: int) -> Path:
        return self.path / "logs" / search_id / f"{trial:04}.log"

    def is_full(self) -> bool:
        try:
            with tempfile.TemporaryFile(dir=self.path) as probe:
                probe.write(bytes(4096))
        except OSError as error:
            return error.errno in (errno.ENOSPC, errno.EDQUOT)
        return False

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"can't keep a search in {self.name}: {error.strerror}; fix that, "
                f"or use another --state"
            ) from None


def log_tail(path: Path, lines: int = 10) -> list[str]:
    """The end of a log of any size."""
    try:
        with path.open("rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - 4096))
            return log.read(4096).decode(errors="replace").splitlines()[-lines:]
    except OSError:
        return []
