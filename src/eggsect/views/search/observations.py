"""What a trial gave, in words."""

import signal

from eggsect.inputs.amounts import Amount
from eggsect.inputs.units import CLOCK
from eggsect.record import Cause, Observation, Options, Outcome
from eggsect.views.text import duration

_CAUSES = {Cause.TIMED_OUT: "timed out", Cause.NEVER_ENDED: "never ended", Cause.TOLD: "by hand"}
_RETURNED = {Outcome.PASS: "passed", Outcome.FAIL: "returned False", Outcome.SKIP: "returned SKIP"}


def outcome_name(seen: Observation) -> str:
    return seen.outcome.value if seen.outcome else "none"


def shown(amount: Amount) -> str:
    if (number := amount.for_json) is None:
        return "NaN" if amount.number != amount.number else "a huge number"
    return str(number) if isinstance(number, int) and abs(number) < 10**15 else f"{number:.10g}"


def with_unit(amount: Amount) -> str:
    return f"{shown(amount)}{'s' if amount.unit == CLOCK else amount.unit or ''}"


def why(seen: Observation, options: Options) -> str:
    ending = _CAUSES.get(seen.cause, seen.note)
    if seen.cause is Cause.RETURNED and seen.outcome:
        ending = _RETURNED[seen.outcome]
    elif (code := seen.code) is not None:
        ending = f"exit {code}" if code >= 0 else f"signal {-code}, {signal.strsignal(-code)}"
    parts = [f"--setup ended with {ending}" if seen.cause is Cause.SETUP_FAILED else ending]
    if seen.cause is Cause.FORBIDDEN:
        parts = [f"printed the forbidden {seen.note!r}"]
    if seen.unmatched:
        parts.append("but the output does not match --fail-on")
    for place, reading in enumerate(seen.numbers):
        if reading is None:
            continue
        amount, missed, *_ = reading
        parts.append(f"measured {with_unit(amount)}")
        if len(options.measure) > max(1, place):
            parts[-1] += f" by '{options.measure[place]}'"
        if missed and amount.number == amount.number:
            bound = with_unit(
                Amount(missed.bound, missed.unit if reading.base is None else amount.unit)
            )
            parts.append(f"{'over' if missed.at_most else 'under'} {bound}")
    return ", ".join(filter(None, parts)) + (f" on run {seen.run}" if seen.run else "")


def how_it_ended(seen: Observation, options: Options) -> str:
    return why(seen, options) + ("" if seen.seconds is None else f", {duration(seen.seconds)}")
