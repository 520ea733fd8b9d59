"""Picking up after eggsect, or the machine, died in the middle of something."""

import psutil

from eggsect.errors import Stopped
from eggsect.runner import processes
from eggsect.runner.journal import Record
from eggsect.runner.session import Session
from eggsect.search.outcomes import Outcome

NEVER_ENDED = "never ended"


def leftovers(session: Session) -> list[int]:
    """The ids of live processes from a trial or a recovery that never ended."""
    unended = [*session.undecided.values(), *session.unrecovered.values()]
    marks = [record["mark"] for record in unended if "mark" in record]
    return sorted(process.pid for mark in marks for process in processes.members(mark))


def refuse_if_running(session: Session) -> None:
    if pids := " ".join(map(str, leftovers(session))):
        raise Stopped(
            f"an earlier trial is still running (process {pids}); wait for it, "
            f"or end it with 'kill {pids}'"
        )


def seconds_until_reboot(begun: Record) -> float | None:
    """How long it took from `begun` until the machine came back, if it has restarted since."""
    if begun["boot"] == processes.boot_id():
        return None
    return max(0.0, float(psutil.boot_time() - begun["time"]))


def settle(session: Session, choice: str) -> list[Record]:
    """Apply an --on-crash choice to the undecided trials. Returns the results that it recorded.

    If one of several trials brought the machine down, only the riskiest is sure to fail. Blaming
    the others could give a wrong answer, so they stay untried, and keep their eggs.
    """
    trials = sorted(session.undecided.values(), key=lambda begun: session.index(begun["value"]))
    ended = []
    for begun in trials:
        window, index = session.engine.window, session.index(begun["value"])
        if choice == "retry" or window.contradiction(index, Outcome.FAIL) is not None:
            session.write("cancel", trial=begun["trial"], detail=NEVER_ENDED)
        elif choice == "fail" and begun is not trials[-1] and index in window:
            session.write("cancel", trial=begun["trial"], detail=NEVER_ENDED, holds_egg=True)
        else:
            seconds = seconds_until_reboot(begun) or None
            ended.append(session.end(begun, Outcome(choice), NEVER_ENDED, seconds))
    return ended
