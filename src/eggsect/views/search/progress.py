"""Progress on standard error: a live line on a terminal, and plain lines anywhere else."""

import os
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from eggsect.views.text import duration, printable, say

if TYPE_CHECKING:
    from rich.live import Live
    from rich.text import Text

_STYLES = {"pass": "green", "fail": "red", "skip": "yellow"}


class Progress:
    def __init__(self) -> None:
        self._live: Live | None = None
        self._status = ("", "", time.monotonic())

    def __enter__(self) -> Self:
        if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            from rich.live import Live

            from eggsect.views.terminal import console

            self._live = Live(
                console=console(stderr=True),
                get_renderable=self._line,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            with suppress(OSError):  # The terminal may have hung up.
                self._live.stop()

    @property
    def is_live(self) -> bool:
        return self._live is not None

    def _line(self) -> "Text":
        from rich.text import Text

        activity, remaining, since = self._status
        elapsed = duration(max(1, int(time.monotonic() - since))).replace(".0s", "s")
        return Text(printable(f"{activity} for {elapsed}; {remaining}" if activity else ""), "bold")

    def doing(self, activity: str, remaining: str) -> None:
        """Only a terminal shows this. Elsewhere a trial's one line comes when it ends."""
        self._status = (activity, remaining, time.monotonic())

    def rename(self, activity: str) -> None:
        """Change the live line's activity, and keep its clock."""
        self._status = (activity, *self._status[1:])

    def say(self, line: str, outcome: str = "") -> None:
        if not self._live:
            return say(line)
        with suppress(OSError):
            self._live.console.print(printable(line), style=_STYLES.get(outcome), soft_wrap=True)
