"""Changing a saved search's options while keeping its results, and telling two searches apart."""

import shlex
from dataclasses import replace
from typing import Any

from eggsect.errors import InputError
from eggsect.inputs.ranges import typed
from eggsect.inputs.sources import GitRange, Listed, Range, Source
from eggsect.numerals import counted
from eggsect.runner.saved.search import SavedSearch, load_values
from eggsect.search import margin
from eggsect.search.policies.planned.policy import Planned
from eggsect.search.record.events import SETUP_FAILED, TIMED_OUT, UNMATCHED, Amend, Begin, End, Undo
from eggsect.search.record.ledger import Ledger
from eggsect.search.record.limits import exact
from eggsect.search.record.observations import Outcome
from eggsect.search.record.options import DECLARED, Options, flag

_AFRESH = "to begin again without the results, use run with --restart"
_CAUSES_OF_SKIPS = {
    "setup": SETUP_FAILED,
    "fail_on": UNMATCHED,
    "timeout": TIMED_OUT,
    "on_timeout": TIMED_OUT,
}


def amend(search: SavedSearch, given: dict[str, Any]) -> None:
    """Take on the `given` options, or raise and change nothing."""
    ledger, now = search.ledger, search.options
    given = dict(given)
    for name in given.keys() & DECLARED.keys():
        if DECLARED[name].kind.repeatable:
            given[name] = tuple(dict.fromkeys([*getattr(now, name), *given[name]]))
    if "source" in given:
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
    search.write(Amend(changes))
    # A skip that an old setting caused says nothing under the new one.
    causes = tuple(cause for name, cause in _CAUSES_OF_SKIPS.items() if name in changes)
    for end in ledger.results:
        if end.outcome is Outcome.SKIP and any(cause in end.detail for cause in causes):
            search.write(Undo(end.trial))


def _tried(ledger: Ledger) -> list[str]:
    trials: list[Begin | End] = [*ledger.results, *ledger.undecided.values()]
    return list(dict.fromkeys(str(trial.value) for trial in trials))


def _keeping_results(search: SavedSearch, source: Source) -> Source:
    """`source`, if it holds every value tried. A range also keeps those between its steps."""
    before = search.options.source
    if isinstance(source, GitRange) != isinstance(before, GitRange):
        raise InputError(f"a search can't change between --git and other values; {_AFRESH}")
    values = load_values(source)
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
        judged = end.measured is not None and end.detail.startswith("measured")
        if judged and limit.allows(exact(end.measured)) != (end.outcome is Outcome.PASS):
            raise InputError(
                f"{end.value} was a {end.outcome.value} ({end.detail}), and the new limit would "
                f"change that; {_AFRESH}"
            )


def _check_order(search: SavedSearch, wanted: Options) -> None:
    """The new order must not put a failure before a pass, if the old one didn't."""
    ledger, values = Ledger(wanted), load_values(wanted.source)
    for end in search.ledger.results:
        ledger.apply(end)
    conflict = Planned(ledger, values).standing().conflict
    if conflict and not Planned(search.ledger, search.values).standing().conflict:
        failed, passed = map(values.at, conflict)
        raise InputError(
            f"{failed} failed and {passed} passed, but the new values put {failed} first; give "
            f"them safest first, or {_AFRESH}"
        )


def continue_same(search: SavedSearch, wanted: Options, remedy: str) -> None:
    """Check that `wanted` is this search, as it is or as it was before it was amended."""
    versions = [search.options]
    if not wanted.from_python:  # A function's values are found by index, so they must be today's.
        versions += search.ledger.earlier_options.values()
    if all(_differences(version, wanted) for version in versions):
        raise InputError(
            f"{search.folder.name} holds a different search: "
            f"{'; '.join(_differences(search.options, wanted))}. {remedy}"
        )
    for name in _adjustable(wanted) - {"on_crash"}:
        new = getattr(wanted, name)
        if new and all(getattr(version, name) != new for version in versions):
            amend(search, {name: new})


def _adjustable(wanted: Options) -> set[str]:
    """These say how far to go, not what the search is. Python has no resume to add a confidence."""
    return {"max_trials", "on_crash", *["confidence"] * wanted.from_python}


def _differences(saved: Options, wanted: Options) -> list[str]:
    def settings(options: Options) -> dict[str, Any]:
        declared = {
            name if wanted.from_python else flag(name): getattr(options, name)
            for name in DECLARED
            if name not in _adjustable(wanted)
        }
        trial = "a function" if options.from_python else shlex.join(options.command or ())
        return _described(options.source) | {"command": trial or "run by hand"} | declared

    ours, theirs = settings(saved), settings(wanted)
    found = [
        f"its {name} is {_shown(ours.get(name))}, not {_shown(theirs.get(name))}"
        for name in ours | theirs
        if ours.get(name) != theirs.get(name)
    ]
    if isinstance(saved.source, Listed) and isinstance(wanted.source, Listed):
        pairs = enumerate(zip(saved.source.items, wanted.source.items, strict=False), 1)
        found += [f"its value {n} is {old}, not {new}" for n, (old, new) in pairs if old != new][:1]
    return found


def _described(source: Source | None) -> dict[str, Any]:
    if isinstance(source, Range):
        return dict(zip(("--range", "--step"), typed(source), strict=True))
    if isinstance(source, GitRange):
        span = f"{source.good[:12]}..{source.bad[:12]}"
        return {
            "--git": span,
            "--first-parent": source.first_parent,
            "--path": source.paths,
            "--find-fix": source.find_fix,
        }
    return {"list of --values": source and f"{len(source.items)} long"}


def _shown(setting: Any) -> str:
    if isinstance(setting, tuple):
        return " ".join(map(str, setting)) or "not given"
    if setting is None or isinstance(setting, bool):
        return "given" if setting else "not given"
    return f"{setting:g}" if isinstance(setting, float) else str(setting)
