"""Telling the user what a running search is doing."""

from collections.abc import Iterable

from eggsect.numerals import counted
from eggsect.runner.drive import Listener
from eggsect.runner.session import Session
from eggsect.search.record.events import Begin, End
from eggsect.views.search import words
from eggsect.views.search.progress import Progress


def remaining(session: Session) -> str:
    return words.remaining(session.report(), session.policy.outlook(), session.ledger.timings)


class Narrator(Listener):
    def __init__(self, session: Session, progress: Progress) -> None:
        self._session, self._progress = session, progress
        self._job_limit = session.options.jobs
        self._first_report = session.report()
        self._left = remaining(session)

    def trying(self, begun: list[Begin]) -> None:
        eggs = self._session.ledger.eggs_left
        if eggs and eggs < self._job_limit:
            self._job_limit = eggs
            self._progress.say(
                "Each running trial holds an egg, "
                f"so the eggs limit this to {counted(eggs, 'job')}."
            )
        self._progress.doing(self._activity("trying", begun), f"left: {self._left}")

    def recovering(self, failure: End) -> None:
        self._progress.doing(self._activity("recovering after", [failure]), f"left: {self._left}")

    def _activity(self, verb: str, trials: Iterable[Begin | End]) -> str:
        values = words.listed(self._first_report, (str(trial.value) for trial in trials))
        return values and f"{verb} {values}"

    def ended(self, end: End) -> None:
        line = words.trial_line(self._first_report, end)
        running = list(self._session.ledger.undecided.values())
        if not running:  # What is left is known once the whole round has ended.
            self._left = remaining(self._session)
            line += f"; left: {self._left}"
        self._progress.rename(self._activity("trying", running))
        self._progress.say(line, end.outcome.value)
