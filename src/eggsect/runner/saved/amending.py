"""Changing a saved search's options while keeping its results."""

from dataclasses import replace
from typing import Any

from eggsect.errors import InputError
from eggsect.inputs.sources import Range, Source
from eggsect.numerals import counted
from eggsect.policies.planned.policy import Planned
from eggsect.record import Amend, Begin, End, Ledger, Options, Outcome
from eggsect.search.question import question_of

from .search import SavedSearch, load_values

_AFRESH = "to begin again without the results, use run with --restart"


def amend(search: SavedSearch, given: dict[str, Any]) -> None:
    """Take on the `given` options, or raise and change nothing."""
    ledger, now = search.ledger, search.options
    given = dict(given)
    if "fail_codes" in given:
        given["fail_codes"] = tuple(dict.fromkeys([*now.fail_codes, *given["fail_codes"]]))
    if given.get("source", now.source) != now.source:
        given["source"] = _keeping_results(search, given["source"])
    wanted = replace(now, **given)
    changes = {name: new for name, new in vars(wanted).items() if new != getattr(now, name)}
    if not changes:
        return
    if "command" in changes and (ledger.results or not now.command):
        raise InputError(f"the results so far were not those of that command; {_AFRESH}")
    followed = search.question.compares_neighbours and any(
        end.seen.numbers for end in ledger.results
    )
    # With one match in each run, any --take would have given the same numbers.
    chose = any(it and it.matches != 1 for end in ledger.results for it in end.seen.numbers)
    if "find_change" in changes or (followed and changes.keys() & {"measure", *["take"] * chose}):
        raise InputError(f"the results so far are not of that number; {_AFRESH}")
    pairs = zip(now.limits, wanted.limits, strict=False)
    if ledger.results and any(old.share_of != new.share_of for old, new in pairs):
        raise InputError(f"the results so far were not judged by that share; {_AFRESH}")
    question_of(wanted).check(load_values(wanted.source))
    needed = _failures_under(ledger, wanted) + len(ledger.undecided)
    if (wanted.eggs or needed) < needed and changes.keys() & {"eggs", "limits"}:
        raise InputError(
            f"--eggs counts the {counted(needed, 'egg')} already in use; give {needed} or more"
        )
    if "source" in changes:
        _check_order(search, wanted)
    search.write(Amend(changes))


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


def _failures_under(ledger: Ledger, wanted: Options) -> int:
    """A limit with a unit judges the saved numbers again. A plain one must not change them."""
    if wanted.limits == ledger.options.limits:
        return ledger.failures
    rejudges = wanted.repeat == 1 and any(limit.unit for limit in wanted.limits)
    failures = 0
    for end in ledger.results:
        try:
            outcome = end.seen.judged_by(wanted.limits).outcome
        except InputError as error:
            raise InputError(f"at {end.value}, {error}; or {_AFRESH}") from None
        if outcome is not end.seen.outcome and not rejudges:
            raise InputError(f"the new limit would change how {end.value} came out; {_AFRESH}")
        failures += outcome is Outcome.FAIL
    return failures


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
