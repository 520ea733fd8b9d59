"""`eggsect start`, `pass`, `fail`, `skip` and `undo`: a person runs the trials."""

from argparse import Namespace

from eggsect.errors import InputError
from eggsect.record import Cause, Observation, Outcome, Undo
from eggsect.runner.disk.folder import StateFolder
from eggsect.runner.saved.opening import open_search
from eggsect.runner.saved.search import SavedSearch
from eggsect.views.search import account
from eggsect.views.search.observations import outcome_name
from eggsect.views.text import say

from . import arguments, show


def start(args: Namespace) -> int:
    folder, options = StateFolder(args.state), arguments.options(args)
    with folder.locked(create=True):
        search = open_search(folder, options, restart=args.restart)
        search.revise()
        report = search.report()
        say(account.view(report).opening(report))
        say(f"After each trial, type {folder.command('pass')}, or the same with fail or skip.")
        return show.conclude(search, json=args.json)


def tell(args: Namespace) -> int:
    folder, outcome = StateFolder(args.state), Outcome(args.name)
    with folder.locked():
        search = SavedSearch.open(folder)
        search.refuse_if_running()
        search.revise()
        index = _only_awaited(search) if args.value is None else _named(search, args.value.strip())
        if search.ledger.undecided and index not in map(search.values.index, search.awaited()):
            raise _settle_first(search)
        before = search.report()
        try:
            seen = search.question.admit(Observation(outcome, Cause.TOLD), search.ledger)
            news = search.tell(index, seen)
        except InputError as error:
            raise InputError(
                f"{error}; {folder.command('undo')} takes back the last result"
            ) from None
        value = search.values.at(index)
        say(f"{'Recorded' if news else 'Already recorded'}: {outcome_name(seen)} at {value}.")
        if stage := account.new_stage(before, search.report()):
            say(stage)
        return show.conclude(search, json=args.json)


def _named(search: SavedSearch, text: str) -> int:
    trees = search.worktrees
    if (index := search.values.named(trees.named(text) if trees else text)) is None:
        raise InputError(f"{text!r} is not one of this search's values")
    return index


def _only_awaited(search: SavedSearch) -> int:
    if not (awaited := search.awaited()):
        raise InputError(f"the search is over; see {search.folder.command('status')}")
    if search.round.bet and not search.ledger.undecided:
        raise InputError("a coin picks the next run; name the value that you tried")
    if len(awaited) > 1:
        raise InputError(f"the trials of {', '.join(awaited)} all lack a result; name one")
    if search.worktrees and not search.options.command:
        search.worktrees.check_tested(awaited[0])
    return search.values.position(awaited[0])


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
