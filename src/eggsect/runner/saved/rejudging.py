"""Keeping what can be kept of a search's results when the rules that judged them have changed."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from eggsect.errors import InputError
from eggsect.record import Cause, Discount, End, Observation, Outcome, Rejudge
from eggsect.record.rules import READING_RULES
from eggsect.runner.disk.output import Output

from .search import SavedSearch

_LOGGED_CAUSES = (Cause.EXITED, Cause.MEASURED, Cause.FORBIDDEN, Cause.TIMED_OUT)


def judge_from_the_logs(search: SavedSearch) -> None:
    """A result that stays outdated after this is run again if the answer comes to rest on it."""
    ledger = search.ledger
    for end in [end for end in ledger.results if end.trial in ledger.outdated]:
        if not (seen := _by_its_log(search, end)):
            continue
        now_fails = seen.outcome is Outcome.FAIL and end.seen.outcome is not Outcome.FAIL
        if now_fails and ledger.eggs_left is not None and ledger.eggs_left <= len(ledger.undecided):
            search.write(Discount((end.trial,)))  # There is no egg to record it as a failure.
        else:
            search.write(Rejudge(end.trial, seen))


def _by_its_log(search: SavedSearch, end: End) -> Observation | None:
    """None unless the log holds the output of just one run, and that is all that it takes."""
    ledger, question, seen = search.ledger, search.question, end.seen
    then = ledger.options_of(end.trial)
    is_one_run = then.repeat == 1 and not (then.setup or end.recover)
    if not (
        is_one_run and seen.cause in _LOGGED_CAUSES and ledger.changed_rules(end) <= READING_RULES
    ):
        return None
    code = 0 if seen.cause is Cause.MEASURED else seen.code
    with suppress(OSError, InputError), search.log(end.trial).open("rb") as log:
        output = Output(log.fileno(), 0, lambda: None)
        bases = question.bases(end.value, ledger, search.values)
        judged = question.judge_exit(code, seen.seconds or 0, output, bases)
        if judged.outcome:
            return question.admit(judged._replace(seconds=seen.seconds), ledger)
    return None


def spoiled_trials(search: SavedSearch) -> Iterator[int]:
    """Those that ran straight after a failure, with no time for the rig to settle."""
    for before, end in pairwise(search.ledger.results):
        if before.seen.outcome is Outcome.FAIL:
            yield end.trial
