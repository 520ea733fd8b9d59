"""`eggsect start`, `pass`, `fail`, `skip` and `undo`: a person runs the trials."""

from argparse import Namespace

from eggsect.errors import InputError
from eggsect.record import Cause, Observation, Outcome, Undo
from eggsect.runner.disk.folder import StateFolder
from eggsect.runner.saved.opening import open_search
from eggsect.runner.saved.search import SavedSearch
from eggsect.views.search import account, likely
from eggsect.views.search.observations import outcome_name
from eggsect.views.text import say

from . import arguments, show


def start(args: Namespace) -> int:
    folder, options = StateFolder(args.state), arguments.options(args)
    with folder.locked(create=True):
        search = open_search(folder, options, restart=args.restart)
        report = search.report()
        say(account.view(report).opening(report))
        say(f"After each trial, type {folder.command('pass')}, or the same with fail or skip.")
        return show.conclude(search, json=args.json)


def tell(args: Namespace) -> int:
    folder, outcome = StateFolder(args.state), Outcome(args.name)
    with folder.locked():
        search = SavedSearch.open(folder)
        search.refuse_if_running()
        if args.value is None:
            index = search.values.position(_only_awaited(search, args.name))
        else:
            index = search.index_of(args.value)
        if search.ledger.undecided and index not in map(search.values.index, search.awaited()):
            raise _settle_first(search)
        value = search.values.at(index)
        was_plain = search.report().finding.confidence is None
        try:
            news = search.tell(index, Observation(outcome, Cause.TOLD))
        except InputError as error:
            raise InputError(
                f"{error}; {folder.command('undo')} takes back the last result"
            ) from None
        outcome = (
            next(it.seen.outcome for it in search.ledger.results[::-1] if it.value == value)
            or outcome
        )
        say(f"{'Recorded' if news else 'Already recorded'}: {outcome.value} at {value}.")
        if was_plain and (report := search.report()).finding.confidence is not None:
            say(likely.taking_over(report))
        return show.conclude(search, json=args.json)


def _only_awaited(search: SavedSearch, verb: str) -> str:
    folder, awaited = search.folder, search.awaited()
    if not awaited:
        raise InputError(
            f"the search is over; see {folder.command('status')}, or {folder.command('undo')}"
        )
    if search.round.bet and not search.ledger.undecided:
        raise InputError(f"a coin picks the next run; name the value, as in: eggsect {verb} VALUE")
    if len(awaited) > 1:
        raise InputError(
            f"the trials of {', '.join(awaited)} all lack a result; name the one that you mean, "
            f"as in: eggsect {verb} VALUE"
        )
    if not search.options.command:
        search.workspace.check_tested(awaited[0])
    return awaited[0]


def _settle_first(search: SavedSearch) -> InputError:
    return InputError(
        f"the trial of {search.awaited()[0]} is undecided; first record it with pass, fail or "
        f"skip, or {search.how_to_go_on()}"
    )


def undo(args: Namespace) -> int:
    folder = StateFolder(args.state)
    with folder.locked():
        search = SavedSearch.open(folder)
        if search.ledger.undecided:
            raise _settle_first(search)
        if not search.ledger.results:
            raise InputError(f"there is no result to undo; see {folder.command('status')}")
        last = search.ledger.results[-1]
        search.write(Undo(last.trial))
        say(f"Took back the {outcome_name(last.seen)} at {last.value}.")
        return show.conclude(search, json=args.json)
