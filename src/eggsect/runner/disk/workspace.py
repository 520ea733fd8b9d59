"""Where a saved search's trials run."""

import os
from collections.abc import Callable
from pathlib import Path

from eggsect.record import Options


class Workspace:
    """The folder that the search began in. Commits have `Worktrees` instead."""

    def __init__(self, options: Options) -> None:
        self._home = Path(options.folder)
        self.notify: Callable[[str], None] = lambda _: None

    def cwd(self, job: int) -> Path:
        return self._home

    def environment(self) -> dict[str, str]:
        return dict(os.environ)

    def prepare(self, job: int, value: str) -> None:
        """Make `cwd(job)` ready for a trial of `value`."""

    def is_set_up(self) -> bool:
        """Whether what was last prepared still has an earlier --setup's work in it."""
        return False

    def note_set_up(self) -> None:
        """Note that --setup has worked in what was last prepared."""

    def command(self, job: int, argv: list[str]) -> list[str]:
        return argv

    def is_ready(self, value: str) -> bool:
        return True

    def offered(self, value: str) -> Path | None:
        """The folder, if any, that `prepare` has made ready for someone to test `value` by hand."""
        return None

    def named(self, text: str) -> str:
        """The value that a person means by `text`."""
        return text

    def check_tested(self, value: str) -> None:
        """Raise if a person can't have just tested `value` here."""

    def remove(self) -> None:
        """Clear away whatever `prepare` made."""
