"""Telling the user what a running search is doing."""

from pathlib import Path

from eggsect.numerals import counted
from eggsect.runner.journal import Record
from eggsect.runner.session import Session
from eggsect.runner.state import log_tail
from eggsect.views.progress import Progress
from eggsect.views.search import duration, listed, remaining, short


def trial_line(session: Session, ended: Record) -> str:
    took = "" if ended["seconds"] is None else f", {duration(ended['seconds'])}"
    value = short(session.engine, ended["value"])
    return f"#{ended['trial']} {ended['outcome']} at {value} ({ended['detail']}{took})"


class Narrator:
    def __init__(self, session: Session, progress: Progress) -> None:
        self._session, self._progress = session, progress
        self._job_limit = session.settings.jobs

    def trying(self, values: list[str]) -> None:
        engine = self._session.engine
        if engine.eggs_left and engine.eggs_left < self._job_limit:
            self._job_limit = engine.eggs_left
            self._progress.say(
                f"Each running trial holds an egg, "
                f"so the eggs limit this to {counted(self._job_limit, 'job')}."
            )
        self._doing(self._trying(values))

    def _trying(self, values: list[str]) -> str:
        return f"trying {listed(self._session.engine, values)}" if values else ""

    def recovering(self, value: str) -> None:
        self._doing(f"recovering after {short(self._session.engine, value)}")

    def _doing(self, activity: str) -> None:
        self._progress.doing(activity, f"left: {remaining(self._session.engine)}")

    def ended(self, record: Record) -> None:
        line = trial_line(self._session, record)
        running = [begun["value"] for begun in self._session.undecided.values()]
        if not running:  # What is left is known once the whole round has ended.
            line += f"; left: {remaining(self._session.engine)}"
        self._progress.rename(self._trying(running))
        self._progress.say(line, record["outcome"])

    def show_log(self, path: Path) -> None:
        if lines := log_tail(path):
            self._progress.say(f"The end of {path}:")
            for line in lines:
                self._progress.say(f"  {line.expandtabs()}")
