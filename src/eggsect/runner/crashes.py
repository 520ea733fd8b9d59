"""Picking up after eggsect, or the machine, died in the middle of something."""

from eggsect.runner.processes import kernel
from eggsect.runner.session import Session
from eggsect.search.record.events import NEVER_ENDED, Cancel, End
from eggsect.search.record.observations import Outcome


def settle(session: Session, choice: str) -> list[End]:
    """Apply an on-crash choice to the undecided trials. Returns the results that it recorded.

    If one of several trials brought the machine down, only the riskiest is sure to fail. Blaming
    the others could give a wrong answer, so they stay untried, and keep their eggs.
    """
    position = session.values.position
    trials = sorted(session.ledger.undecided.values(), key=lambda begin: position(begin.value))
    ended = []
    for begin in trials:
        policy, index = session.policy, position(begin.value)
        if choice == "retry" or not policy.could_fail(index):
            session.write(Cancel(begin.trial, NEVER_ENDED))
        elif choice == "fail" and begin is not trials[-1] and policy.is_open(index):
            session.write(Cancel(begin.trial, NEVER_ENDED, holds_egg=True))
        else:
            seconds = kernel.seconds_until_reboot(begin.boot, begin.time) or None
            ended.append(session.end(begin, Outcome(choice), NEVER_ENDED, seconds))
    return ended
