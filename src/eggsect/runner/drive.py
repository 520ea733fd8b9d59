"""The one loop behind `find`, `run` and `resume`: recover, plan, record, try, record.

Only this and the `Session` write events. Trials just say what happened.
"""

import time

from eggsect.errors import Evicted, InputError, Interrupted, OutOfTime, Stopped
from eggsect.runner.trials.base import Halt, Trials, UnitChanged, Unrecorded, Verdict
from eggsect.search.record.events import Begin, Cancel, End, Ready, Recover, Recovered
from eggsect.search.record.ledger import Owed
from eggsect.search.record.observations import SKIP_CODE, Cause, Observation, Outcome, no_result
from eggsect.search.session import Session

_MOST_FAILED_SETUPS = 24  # Enough for a search to get round a long stretch of real skips.


class Listener:
    """Is told what the loop does. This one keeps quiet."""

    def starting(self) -> None: ...
    def trying(self, begun: list[Begin]) -> None: ...
    def recovering(self, failure: End) -> None: ...
    def ended(self, end: End) -> None: ...


def drive(
    session: Session, trials: Trials, listener: Listener, max_time: float | None = None
) -> None:
    """Return when the search is done, or raise with the store ready for the search to go on."""
    ledger, started, first_trial = session.ledger, time.monotonic(), session.ledger.last_trial
    _count_new_fail_codes(session, listener)
    if session.next_round():
        listener.starting()
    while True:
        # Recoveries wait for their round to end, so that a restart can't fail another trial.
        while ledger.unrecovered:
            owed = next(iter(ledger.unrecovered.values()))
            listener.recovering(owed.failure)
            _recover(session, trials, owed)
        if not (indexes := session.next_round()):
            return
        # One round always runs, so that a job which calls again and again gets to the end.
        if max_time and ledger.last_trial > first_trial and time.monotonic() - started >= max_time:
            raise OutOfTime("--max-time is up, and no trial is under way")
        if ledger.options.setup:
            _stop_if_setup_never_works(session, len(indexes))
        for job, index in enumerate(indexes):
            trials.prepare(job, index)
        _round(session, trials, listener, session.begin(indexes, trials.programs))


def _round(session: Session, trials: Trials, listener: Listener, begun: list[Begin]) -> None:
    """One trial's trouble must not lose the others' results, so errors wait for the round's end."""

    def ready(begin: Begin) -> int:
        session.write(event := Ready(begin.trial, session.store.stamp().mark))
        return event.mark

    listener.trying(begun)
    errors: list[BaseException] = []
    try:
        for begin, verdict in trials.run(begun, ready):
            try:
                _record(session, listener, begin, verdict)
            except Stopped as error:
                errors.append(error)
            if verdict.error:
                errors.append(verdict.error)
    except BaseException as error:
        # The caller stopped the wait, or the trials couldn't start. Either way they are innocent.
        for trial in list(session.ledger.undecided):
            session.write(Cancel(trial, no_result(f"stopped by {type(error).__name__}")))
        raise
    if errors:
        raise next((error for error in errors if isinstance(error, Interrupted)), errors[0])


def _record(session: Session, listener: Listener, begin: Begin, verdict: Verdict) -> None:
    try:
        limits = session.ledger.limits_to_suit(verdict.seen)
        if session.options.find_change:
            verdict = verdict._replace(seen=session.ledger.comparable(verdict.seen))
    except InputError as error:
        session.write(Cancel(begin.trial, unusable := no_result(str(error))))
        if not session.options.command:
            raise InputError(f"a run can't be used: {error}") from None
        raise Halt(f"the run of {begin.value} can't be used", begin, unusable) from None
    if limits != session.options.limits:
        unjudged = no_result("its number is in another unit than the earlier ones")
        session.write(Cancel(begin.trial, unjudged))
        raise UnitChanged(begin, verdict.seen, limits)
    if verdict.seen.outcome is not None:
        try:
            end = session.end(begin, verdict.seen)
        except Evicted:
            raise
        except Stopped as error:
            raise Unrecorded(str(error), begin, verdict.seen) from None
        listener.ended(end)
    elif not verdict.undecided:
        session.write(Cancel(begin.trial, verdict.seen))


def _recover(session: Session, trials: Trials, owed: Owed) -> None:
    (failure, attempt), store = owed, session.store
    seconds = store.seconds_until_reboot(attempt.boot, attempt.time) if attempt else None
    if seconds is not None:
        # The recovery may have been the reboot, and running it again would loop for ever.
        return session.write(Recovered(failure.trial, True, seconds))
    trials.prepare(failure.job, session.values.position(failure.value))
    session.write(attempt := Recover(failure.trial, *store.stamp()))
    seen, error, undecided = trials.recover(failure, attempt.mark)
    if not undecided:
        session.write(Recovered(failure.trial, seen.code == 0, seen.seconds or 0))
    if error:
        raise error


def _count_new_fail_codes(session: Session, listener: Listener) -> None:
    """A trial that stopped the search with what is now a --fail-code need not fail twice."""
    codes = () if session.options.fail_on else session.options.fail_codes
    for begin, seen in session.stopped_trials() if codes else ():
        if seen.code in codes and session.ledger.eggs_left != 0:
            listener.ended(session.end(begin, seen._replace(outcome=Outcome.FAIL)))


def _stop_if_setup_never_works(session: Session, coming: int) -> None:
    """Its skips are taken back, so that they can't hide the boundary once it is mended."""
    results = session.ledger.results
    if not results or len(results) + coming <= _MOST_FAILED_SETUPS:
        return
    if all(end.seen.cause is Cause.SETUP_FAILED and end.seen.code != SKIP_CODE for end in results):
        for end in results:
            session.undo(end.trial)
        raise Halt(
            f"--setup has never worked in {len(results)} trials; mend it, or give resume a "
            f"new one. If those values are meant to be skipped, have it exit {SKIP_CODE}",
            results[-1],
        )


def settle(session: Session, choice: str) -> list[End]:
    """Apply an on-crash choice to the undecided trials. Returns the results that it recorded.

    If one of several trials brought the machine down, only the riskiest is sure to fail. Blaming
    the others could give a wrong answer, so they stay untried, and keep their eggs.
    """
    position, lost = session.values.position, Observation(None, Cause.NEVER_ENDED)
    trials = sorted(session.ledger.undecided.values(), key=lambda begin: position(begin.value))
    ended = []
    for begin in trials:
        claim = session.policy.weigh(position(begin.value), Outcome.FAIL)
        if choice == "retry" or claim.contradicts is not None:
            session.write(Cancel(begin.trial, lost))
        elif choice == "fail" and begin is not trials[-1] and not claim.settled:
            session.write(Cancel(begin.trial, lost, holds_egg=True))
        else:
            seconds = session.store.seconds_until_reboot(begin.boot, begin.time) or None
            ended.append(
                session.end(begin, lost._replace(outcome=Outcome(choice), seconds=seconds))
            )
    return ended
