"""Changing a saved search's options while keeping its results."""

from dataclasses import replace
from typing import Any

from eggsect.errors import InputError
from eggsect.inputs.sources import Range, Source
from eggsect.numerals import counted
from eggsect.runner.saved.search import SavedSearch, load_values
from eggsect.search import margin
from eggsect.search.policies.planned.policy import Planned
from eggsect.search.record.events import Begin, End
from eggsect.search.record.ledger import Ledger
from eggsect.search.record.observations import Cause
from eggsect.search.record.options import DECLARED, Options

_AFRESH = "to begin again without the results, use run with --restart"


def amend(search: SavedSearch, given: dict[str, Any]) -> None:
    """Take on the `given` options, or raise and change nothing."""
    ledger, now = search.ledger, search.options
    given = dict(given)
    for name in given.keys() & DECLARED.keys():
        if DECLARED[name].kind.repeatable:
            given[name] = tuple(dict.fromkeys([*getattr(now, name), *given[name]]))
    if given.get("source", now.source) != now.source:
        given["source"] = _keeping_results(search, given["source"])
    if given.keys() & {"at_most", "at_least"}:
        given = {"at_most": None, "at_least": None} | given
    wanted = replace(now, **given)
    changes = {name: new for name, new in vars(wanted).items() if new != getattr(now, name)}
    if not changes:
        return
    if "command" in changes and (ledger.results or not now.command):
        raise InputError(f"the results so far were not those of that command; {_AFRESH}")
    needed = ledger.failures + len(ledger.undecided)
    if "eggs" in changes and changes["eggs"] < needed:
        raise InputError(
            f"--eggs counts the {counted(needed, 'egg')} already in use; give {needed} or more"
        )
    _check_measurements(ledger, wanted)
    if "source" in changes:
        _check_order(search, wanted)
    margin.check(wanted)
    search.journal.make_room(wanted)
    search.amend(changes)


def _tried(ledger: Ledger) -> list[str]:
    trials: list[Begin | End] = [*ledger.results, *ledger.undecided.values()]
    return list(dict.fromkeys(str(trial.value) for trial in trials))


def _keeping_results(search: SavedSearch, source: Source) -> Source:
    """`source`, if it holds every value tried. A range also keeps those between its steps."""
    values = load_values(source)
    if bool(values.ancestry) != bool(search.values.ancestry):
        raise InputError(f"a search can't change between --git and other values; {_AFRESH}")
    missing = [value for value in _tried(search.ledger) if values.index(value) is None]
    if isinstance(source, Range):
        kept = tuple(value for value in missing if values.near(value) is not None)
        source, missing = source._replace(also=kept), [it for it in missing if it not in kept]
    if missing:
        more = f" (nor {len(missing) - 1} more)" if len(missing) > 1 else ""
        raise InputError(
            f"{missing[0]} was tried, and is not one of the new values{more}; include it, or "
            f"{_AFRESH}"
        )
    return source


def _check_measurements(ledger: Ledger, wanted: Options) -> None:
    if (limit := wanted.limit) is None or limit == ledger.options.limit:
        return
    for end in ledger.results:
        seen = end.seen
        reading = seen.numbers[0] if seen.cause is Cause.MEASURED else None
        if reading and seen.outcome and limit.allows(reading.amount) == bool(reading.missed):
            raise InputError(
                f"{end.value} was a {seen.outcome.value} by its measurement of {seen.measured}, "
                f"and the new limit would change that; {_AFRESH}"
            )


def _check_order(search: SavedSearch, wanted: Options) -> None:
    """The new order must not put a failure before a pass, if the old one didn't."""
    ledger, values = Ledger(wanted), load_values(wanted.source)
    for end in search.ledger.results:
        ledger.apply(end)
    conflict = Planned(ledger, values).finding().conflict
    if conflict and not Planned(search.ledger, search.values).finding().conflict:
        failed, passed = map(values.at, conflict)
        raise InputError(
            f"{failed} failed and {passed} passed, but the new values put {failed} first; give "
            f"them safest first, or {_AFRESH}"
        )
