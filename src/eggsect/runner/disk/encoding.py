"""Events as a journal's records, and back.

Formats 1 and 2 say how a trial ended only in `detail`. So its spellings here are part of those
formats, and never change. Format 3 has a key for each fact. What users read is worded
in the views.
"""

import re
from fractions import Fraction
from math import inf, nan
from typing import Any

from eggsect.errors import InputError
from eggsect.inputs.amounts import Amount, exact
from eggsect.runner.disk import settings
from eggsect.runner.disk.journal_file import Record
from eggsect.search.record.events import Amend, Begin, Bet, Cancel, End, Event, Programs
from eggsect.search.record.limits import Limit, Reading
from eggsect.search.record.observations import Cause, Observation, Outcome
from eggsect.search.record.option_types import LIMITS

_BY_NAME: dict[str, Any] = {kind.__name__.lower(): kind for kind in Event.__args__}
_CAUSES = {"timed out": Cause.TIMED_OUT, "never ended": Cause.NEVER_ENDED, "by hand": Cause.TOLD}
_RETURNED = {Outcome.PASS: "passed", Outcome.FAIL: "returned False", Outcome.SKIP: "returned SKIP"}
_FACTS = ("cause", "code", "numbers", "unmatched", "note", "run")
_ABSENT = Observation._field_defaults
_NO_UNIT = "units"  # The second release wrote no unit, whether or not there was one.
_DISPUTED = ", but its matches disagree"
_HUGE = "a huge number"
_SETUP = "--setup ended with "
_UNMATCHED = ", but the output does not match --fail-on"
_DETAIL = re.compile(
    rf"(?P<setup>{_SETUP})?(?P<ending>.*?)(?P<unmatched>{_UNMATCHED})?"
    rf"(?:(?:^|, )measured (?P<number>{_HUGE}|[^ ,]+)(?: (?P<unit>[^ ,]+))??"
    rf"(?:, (?P<side>over|under) (?P<bound>{_HUGE}|[^ ,]+))?(?P<disputed>{_DISPUTED})?)?"
    r"(?: on run (?P<run>[0-9]+))?",
    re.DOTALL,
)


def encode(event: Event, journal_format: int) -> Record:
    """An event in JSON's types, without the fields that hold their defaults."""
    record: Record = {"event": type(event).__name__.lower(), **event._asdict()}
    for name, default in event._field_defaults.items():
        if record[name] is default:
            del record[name]
    if isinstance(event, End | Cancel):
        seen = record.pop("seen")
        record |= _facts(seen) if journal_format > 2 else {"detail": _detail(seen)}
    if isinstance(event, End):
        record |= {"outcome": seen.outcome and seen.outcome.value, "seconds": seen.seconds}
        if journal_format <= 2 and (measured := seen.measured(())) is not None:
            record["measured"] = measured
    elif isinstance(event, Amend):
        record["settings"] = settings.encode(event.settings)
    return record


def decode(record: Record) -> Event:
    """The inverse of `encode`. It uses `record` up."""
    name = record.pop("event")
    if (kind := _BY_NAME.get(name)) is None:
        raise InputError(f"the unknown event {name!r}")
    if kind in (End, Cancel):
        record["seen"] = (_from_detail if "detail" in record else _from_facts)(record)
    elif kind is Begin:
        record["programs"] = record.get("programs") and Programs(*record["programs"])
        if "bet" in record:
            sides, forecasts, width = record["bet"]
            record["bet"] = Bet(tuple(sides), tuple(forecasts), width)
    elif kind is Amend:
        record["settings"] = settings.decode(record["settings"])
    for key in record.keys() - set(kind._fields):
        raise InputError(f"the unknown key {key!r} in the event {name!r}")
    event: Event = kind(**record)
    return event


def _facts(seen: Observation) -> Record:
    def saved(reading: Reading) -> Record:
        (number, unit), missed, disputed = reading
        limit = missed and LIMITS.save([missed])[0]
        return {"number": str(number), "unit": unit, "missed": limit, "disputed": disputed}

    facts = seen._asdict() | {
        "cause": seen.cause.value,
        "numbers": [it and saved(it) for it in seen.numbers],
    }
    return {name: facts[name] for name in _FACTS if getattr(seen, name) != _ABSENT.get(name)}


def _from_facts(record: Record) -> Observation:
    def loaded(saved: Record) -> Reading:
        number = (Fraction if saved["number"][-1].isdigit() else float)(saved["number"])
        limit = saved["missed"] and LIMITS.load([saved["missed"]])[0]
        return Reading(Amount(number, saved["unit"]), limit, saved["disputed"])

    facts = {name: record.pop(name) for name in (*_FACTS, "seconds") if name in record}
    facts["numbers"] = tuple(it and loaded(it) for it in facts.get("numbers", ()))
    outcome = record.pop("outcome", None)
    return Observation(outcome and Outcome(outcome), Cause(facts.pop("cause")), **facts)


def _detail(seen: Observation) -> str:
    ending = next((text for text, cause in _CAUSES.items() if cause is seen.cause), seen.note)
    if seen.code is not None:
        ending = f"exit {seen.code}" if seen.code >= 0 else f"signal {-seen.code}"
    if seen.cause is Cause.RETURNED and seen.outcome:
        ending = _RETURNED[seen.outcome]
    parts = [_SETUP * (seen.cause is Cause.SETUP_FAILED) + ending + _UNMATCHED * seen.unmatched]
    for amount, missed, disputed in filter(None, seen.numbers):
        unit = "" if amount.unit is None else f" {amount.unit or _NO_UNIT}"
        parts.append(f"measured {_number(amount)}{unit}")
        if missed:
            parts.append(f"{'over' if missed.at_most else 'under'} {_number(Amount(missed.bound))}")
        parts[-1] += _DISPUTED * disputed
    return ", ".join(filter(None, parts)) + (f" on run {seen.run}" if seen.run else "")


def _number(amount: Amount) -> str:
    unwritable = "NaN" if amount.number != amount.number else _HUGE
    return unwritable if amount.for_json is None else str(amount.for_json)


def _reading(parts: re.Match[str], measured: float | None) -> Reading:
    unwritable = nan if parts["number"] == "NaN" else inf
    amount = Amount(
        exact(unwritable if measured is None else measured),
        parts["unit"] and parts["unit"].replace(_NO_UNIT, ""),
    )
    bound = Fraction((parts["bound"] or "0").replace(_HUGE, "1e300"))
    missed = Limit(bound, parts["side"] == "over") if parts["side"] else None
    return Reading(amount, missed, bool(parts["disputed"]))


def _from_detail(record: Record) -> Observation:
    parts = _DETAIL.fullmatch(record.pop("detail"))
    assert parts  # Every part of the pattern is optional.
    ending, code, note = parts["ending"], None, ""
    if exited := re.match("(exit|signal) ([0-9]+)", ending):
        cause = Cause.SETUP_FAILED if parts["setup"] else Cause.EXITED
        code = int(exited[2]) * (1 if exited[1] == "exit" else -1)
    elif ending in _RETURNED.values():
        cause = Cause.RETURNED
    elif (cause := _CAUSES.get(ending, Cause.OTHER if ending else Cause.MEASURED)) is Cause.OTHER:
        note = ending
    measured = record.pop("measured", None)
    return Observation(
        Outcome(record.pop("outcome")) if "outcome" in record else None,
        cause,
        code,
        (_reading(parts, measured),) if parts["number"] else (),
        bool(parts["unmatched"]),
        note,
        int(parts["run"]) if parts["run"] else None,
        record.pop("seconds", None),
    )
