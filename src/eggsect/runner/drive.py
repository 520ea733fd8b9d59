"""The one loop behind `find`, `run` and `resume`: recover, plan, record, try, record."""

import time

from eggsect.errors import Evicted, Interrupted, Stopped
from eggsect.runner.session import Session
from eggsect.runner.trials.base import Trials, Verdict
from eggsect.search.record.events import Begin, Cancel, End


class Listener:
    """Is told what the loop does. This one keeps quiet."""

    def trying(self, begun: list[Begin]) -> None: ...
    def recovering(self, failure: End) -> None: ...
    def ended(self, end: End) -> None: ...


def drive(
    session: Session, trials: Trials, listener: Listener, max_time: float | None = None
) -> None:
    """Return when the search is done, or raise with the store ready for the search to go on."""
    ledger, started, first_trial = session.ledger, time.monotonic(), session.ledger.last_trial
    while True:
        # Recoveries wait for their round to end, so that a restart can't fail another trial.
        while ledger.unrecovered:
            owed = next(iter(ledger.unrecovered.values()))
            listener.recovering(owed.failure)
            trials.recover(owed)
        if not (indexes := session.policy.next_round()):
            return
        # One round always runs, so that a job which calls again and again gets to the end.
        if max_time and ledger.last_trial > first_trial and time.monotonic() - started >= max_time:
            raise Stopped("--max-time is up, and no trial is under way")
        trials.prepare(indexes)
        _round(session, trials, listener, session.begin(indexes))


def _round(session: Session, trials: Trials, listener: Listener, begun: list[Begin]) -> None:
    """One trial's trouble must not lose the others' results, so errors wait for the round's end."""
    listener.trying(begun)
    errors: list[BaseException] = []
    try:
        for begin, verdict in trials.run(begun):
            try:
                _record(session, listener, begin, verdict)
            except Stopped as error:
                errors.append(error)
            if verdict.error:
                errors.append(verdict.error)
    except BaseException as error:
        # The caller stopped the wait, or the trials couldn't start. Either way they are innocent.
        for trial in list(session.ledger.undecided):
            session.write(Cancel(trial, f"stopped by {type(error).__name__}"))
        raise
    if errors:
        raise next((error for error in errors if isinstance(error, Interrupted)), errors[0])


def _record(session: Session, listener: Listener, begin: Begin, verdict: Verdict) -> None:
    outcome, detail, seconds, measured, _, undecided, went_wrong = verdict
    if outcome is not None:
        try:
            end = session.end(begin, outcome, detail, seconds, measured, went_wrong=went_wrong)
        except Evicted:
            raise
        except Stopped as error:
            raise Unrecorded(str(error), begin, verdict) from None
        listener.ended(end)
    elif not undecided:
        session.write(Cancel(begin.trial, detail))


class Unrecorded(Stopped):
    """A trial had a result, but the store couldn't take it."""

    def __init__(self, message: str, begin: Begin, verdict: Verdict) -> None:
        super().__init__(message)
        self.value, self.outcome = begin.value, verdict.outcome
