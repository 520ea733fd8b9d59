"""What can happen in a search. Its options and its events are all the state that it has."""

from typing import Any, NamedTuple

from eggsect.errors import InputError
from eggsect.inputs.values import Key
from eggsect.search.record import options
from eggsect.search.record.observations import Outcome

# The details that say how a trial ended, where it has no exit code.
BY_HAND = "by hand"
NEVER_ENDED = "never ended"
TIMED_OUT = "timed out"
SETUP_FAILED = "--setup ended with"
UNMATCHED = "but the output does not match --fail-on"


class Programs(NamedTuple):
    """The PATH that trials run with, and where it finds their command."""

    path: str
    command: str


class Begin(NamedTuple):
    """A trial is about to start. `mark` finds its processes, and `boot` shows a later reboot.

    It has `programs` if they differ from those of the trial before.
    """

    trial: int
    round: int
    job: int
    value: Key
    mark: int
    boot: str
    time: float
    programs: Programs | None = None


class Ready(NamedTuple):
    """Its set-up worked. A new mark leaves alone whatever the set-up left running."""

    trial: int
    mark: int


class End(NamedTuple):
    """It has a result. `recover` says whether a recovery is now owed."""

    trial: int
    round: int
    job: int
    value: Key
    outcome: Outcome
    detail: str
    seconds: float | None
    recover: bool
    measured: float | None = None


class Cancel(NamedTuple):
    """It has none. One that was lost in another trial's crash keeps its egg."""

    trial: int
    detail: str
    holds_egg: bool = False


class Recover(NamedTuple):
    trial: int
    mark: int
    boot: str
    time: float


class Recovered(NamedTuple):
    trial: int
    ok: bool
    seconds: float


class Undo(NamedTuple):
    trial: int


class Amend(NamedTuple):
    """New values for some of the options."""

    settings: dict[str, Any]


Event = Begin | Ready | End | Cancel | Recover | Recovered | Undo | Amend
_BY_NAME: dict[str, Any] = {kind.__name__.lower(): kind for kind in Event.__args__}


def encode(event: Event) -> dict[str, Any]:
    """An event in JSON's types, without the fields that hold their defaults."""
    record: dict[str, Any] = {"event": type(event).__name__.lower(), **event._asdict()}
    for name, default in event._field_defaults.items():
        if record[name] is default:
            del record[name]
    if isinstance(event, End):
        record["outcome"] = event.outcome.value
    elif isinstance(event, Amend):
        record["settings"] = options.encode(event.settings)
    return record


def decode(record: dict[str, Any]) -> Event:
    """The inverse of `encode`. It uses `record` up."""
    name = record.pop("event")
    if (kind := _BY_NAME.get(name)) is None:
        raise InputError(f"the unknown event {name!r}")
    if kind is End:
        record["outcome"] = Outcome(record["outcome"])
    elif kind is Begin and "programs" in record:
        record["programs"] = Programs(*record["programs"])
    elif kind is Amend:
        record["settings"] = options.decode(record["settings"])
    try:
        event: Event = kind(**record)
    except TypeError:
        for key in record.keys() - set(kind._fields):
            raise InputError(f"the unknown key {key!r} in the event {name!r}") from None
        raise
    return event
