"""Events as a journal's records, and back."""

from fractions import Fraction
from typing import Any

from eggsect.errors import InputError
from eggsect.inputs.amounts import Amount
from eggsect.record import (
    Amend,
    Begin,
    Bet,
    Cancel,
    Cause,
    End,
    Event,
    Observation,
    Outcome,
    Programs,
    Reading,
)
from eggsect.record.option_types import LIMITS

from . import settings
from .journal_file import Record

_BY_NAME: dict[str, Any] = {kind.__name__.lower(): kind for kind in Event.__args__}
_FACTS = ("cause", "code", "numbers", "unmatched", "note", "run")
_ABSENT = Observation._field_defaults


def encode(event: Event) -> Record:
    """An event in JSON's types, without the fields that hold their defaults."""
    record: Record = {"event": type(event).__name__.lower(), **event._asdict()}
    for name, default in event._field_defaults.items():
        if record[name] is default:
            del record[name]
    if isinstance(event, End | Cancel):
        seen = record.pop("seen")
        record |= _facts(seen)
    if isinstance(event, End):
        record |= {"outcome": seen.outcome and seen.outcome.value, "seconds": seen.seconds}
    elif isinstance(event, Amend):
        record["settings"] = settings.encode(event.settings)
    return record


def decode(record: Record) -> Event:
    """The inverse of `encode`. It uses `record` up."""
    name = record.pop("event")
    if (kind := _BY_NAME.get(name)) is None:
        raise InputError(f"the unknown event {name!r}")
    if kind in (End, Cancel):
        record["seen"] = _from_facts(record)
    elif kind is Begin:
        record["programs"] = record.get("programs") and Programs(*record["programs"])
        if "bet" in record:
            sides, rise, width = record["bet"]
            record["bet"] = Bet(tuple(sides), rise, width)
    elif kind is Amend:
        record["settings"] = settings.decode(record["settings"])
    for key in record.keys() - set(kind._fields):
        raise InputError(f"the unknown key {key!r} in the event {name!r}")
    event: Event = kind(**record)
    return event


def _facts(seen: Observation) -> Record:
    def saved(reading: Reading) -> Record:
        (number, unit), missed, base, *rest = reading
        fields = (
            str(number),
            unit,
            missed and LIMITS.save([missed])[0],
            None if base is None else str(base),
            *rest,
        )
        return dict(zip(("number", "unit", *Reading._fields[1:]), fields, strict=True))

    facts = seen._asdict() | {
        "cause": seen.cause.value,
        "numbers": [it and saved(it) for it in seen.numbers],
    }
    return {name: facts[name] for name in _FACTS if getattr(seen, name) != _ABSENT.get(name)}


def _from_facts(record: Record) -> Observation:
    def loaded(saved: Record) -> Reading:
        number = (Fraction if saved["number"][-1].isdigit() else float)(saved["number"])
        limit = saved["missed"] and LIMITS.load([saved["missed"]])[0]
        base = saved["base"] and Fraction(saved["base"])
        return Reading(Amount(number, saved["unit"]), limit, base, saved["words"], saved["matches"])

    facts = {name: record.pop(name) for name in (*_FACTS, "seconds") if name in record}
    facts["numbers"] = tuple(it and loaded(it) for it in facts.get("numbers", ()))
    outcome = record.pop("outcome", None)
    return Observation(outcome and Outcome(outcome), Cause(facts.pop("cause")), **facts)
