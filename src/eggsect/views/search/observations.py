"""What a trial gave, in words."""

import signal

from eggsect.inputs.amounts import Amount
from eggsect.search.record.observations import Cause, Observation, Outcome
from eggsect.views.text import duration

_CAUSES = {Cause.TIMED_OUT: "timed out", Cause.NEVER_ENDED: "never ended", Cause.TOLD: "by hand"}
_RETURNED = {Outcome.PASS: "passed", Outcome.FAIL: "returned False", Outcome.SKIP: "returned SKIP"}


def outcome_name(seen: Observation) -> str:
    return seen.outcome.value if seen.outcome else "none"


def shown(amount: Amount) -> str:
    if (number := amount.for_json) is None:
        return "NaN" if amount.number != amount.number else "a huge number"
    return str(number) if isinstance(number, int) and abs(number) < 10**15 else f"{number:.10g}"


def why(seen: Observation) -> str:
    ending = _CAUSES.get(seen.cause, seen.note)
    if seen.cause is Cause.RETURNED and seen.outcome:
        ending = _RETURNED[seen.outcome]
    elif (code := seen.code) is not None:
        ending = f"exit {code}" if code >= 0 else f"signal {-code}, {signal.strsignal(-code)}"
    parts = [f"--setup ended with {ending}" if seen.cause is Cause.SETUP_FAILED else ending]
    if seen.unmatched:
        parts.append("but the output does not match --fail-on")
    for amount, missed in filter(None, seen.numbers):
        parts.append(f"measured {shown(amount)}")
        if missed and amount.number == amount.number:
            parts.append(f"{'over' if missed.at_most else 'under'} {shown(Amount(missed.bound))}")
    return ", ".join(filter(None, parts)) + (f" on run {seen.run}" if seen.run else "")


def how_it_ended(seen: Observation) -> str:
    return why(seen) + ("" if seen.seconds is None else f", {duration(seen.seconds)}")
