"""`eggsect status` and `log`, for a search or a table."""

from argparse import Namespace
from pathlib import Path

from eggsect.errors import InputError
from eggsect.record import Begin, Cancelled, Cause, End, Observation, no_result
from eggsect.runner.disk.folder import StateFolder
from eggsect.runner.saved.search import SavedSearch
from eggsect.tables.rows import Rows
from eggsect.tables.saved import SavedTable
from eggsect.views.search import account, record
from eggsect.views.text import as_json, printable, say

from . import show, show_table
from .files import write_whole


def status(args: Namespace) -> int:
    table = SavedTable(folder := StateFolder(args.state))
    if not folder.journal.exists() and (rows := table.rows()):
        return show_table.show_all(rows.name, table.searches(rows), args.json)
    return show.print_state(SavedSearch.open(folder), json=args.json)


def log(args: Namespace) -> int:
    table = SavedTable(folder := StateFolder(args.state))
    if not folder.journal.exists() and (rows := table.rows()):
        _log_table(table, rows, args)
    else:
        _log_search(SavedSearch.open(folder), args)
    return 0


def _log_table(table: SavedTable, rows: Rows, args: Namespace) -> None:
    searches = table.searches(rows)
    if args.output is not None:
        show_table.check_file(args.output)
    show_table.show_all(rows.name, searches, args.json, args.output)
    if not args.json:
        print("\nTo see one row's trials:")
        for row, search in searches.items():
            print(printable(f"  {row}: {search.folder.command('log')}"))


def _log_search(search: SavedSearch, args: Namespace) -> None:
    report = search.report()
    if args.output is not None:
        if Path(args.output).suffix.lower() != ".svg":
            raise InputError(f"can't tell what to write to {args.output!r}; end it with .svg")
        write_whole(args.output, account.picture(report, show.command_for(search)))
        say(f"Wrote {args.output}")
    running = search.ledger.undecided and search.is_running()
    seen = no_result("running") if running else Observation(None, Cause.NEVER_ENDED)
    open_trials = [Cancelled(begin, seen) for begin in search.ledger.undecided.values()]
    unfinished = [*search.ledger.cancelled, *open_trials]

    def log_file(trial: int) -> str | None:
        path = search.log(trial)
        if not path.exists():
            return None
        return str(path if args.json else search.folder.name / path.relative_to(search.folder.path))

    if args.json:
        print(
            as_json(show.state(search, report) | record.history_json(report, unfinished, log_file))
        )
    else:
        trials: list[Begin | End] = [*(it.begin for it in unfinished), *search.ledger.results]
        about = search.values.about(list({str(trial.value) for trial in trials}))
        print("\n".join([*map(printable, record.table(report, unfinished, log_file, about)), ""]))
        show.print_text(search, report)
