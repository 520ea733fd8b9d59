"""`eggsect sweep`: an ordinary search for each row of a table."""

import os
import time
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from functools import partial

from eggsect.cli import arguments, run, show, show_table
from eggsect.cli.narrator import RowNarrator
from eggsect.cli.show_table import Searches
from eggsect.errors import InputError, OutOfTime, Stopped, quoted
from eggsect.runner.disk.folder import StateFolder
from eggsect.runner.saved.amending import amend
from eggsect.runner.saved.opening import open_search
from eggsect.runner.saved.search import SavedSearch
from eggsect.search.record.ledger import Ledger
from eggsect.search.record.options import Options
from eggsect.search.report import Report
from eggsect.search.session import Session, Store
from eggsect.tables.guessing import Guesser
from eggsect.tables.rows import VARIABLE, Rows
from eggsect.tables.saved import SavedTable
from eggsect.views.table import text
from eggsect.views.text import say

_SCRIPT_BYTES = 2**20


def sweep(args: Namespace) -> int:
    if not args.command:
        raise InputError("give the trial's command after --, as in: -- ./train {seq} {}")
    rows, options = args.rows, arguments.options(args)
    _check(rows, options)
    if args.output is not None:
        show_table.check_file(args.output)
    table = SavedTable(StateFolder(args.state))
    with table.folder.locked(create=True):
        table.make_way(restart=args.restart)
        searches = _open_rows(table, rows, options)
        try:
            _search_rows(rows.name, searches, options, args.max_time)
        except Stopped as stop:
            show_table.print_state(rows.name, searches, json=args.json)
            choice = " with --on-crash" * any(it.ledger.undecided for it in searches.values())
            unwritten = f". {args.output} was not written" * bool(args.output)
            stop.args = (
                f"{stop}{unwritten}. To go on with the whole table, repeat this sweep{choice}",
            )
            raise
        code = show_table.print_state(rows.name, searches, json=args.json)
        if args.output is not None:
            show_table.write(args.output, rows.name, searches)
        return code


def _check(rows: Rows, options: Options) -> None:
    if options.find_change:
        raise InputError("a table holds limits, and --find-change finds none; use run for each row")
    if options.placeholder in rows.mark or rows.mark in options.placeholder:
        raise InputError(
            f"{rows.mark} clashes with the placeholder {options.placeholder}; rename one of them"
        )
    for row in rows.texts:
        if options.placeholder in row:
            raise InputError(f"the row {quoted(row)} holds the placeholder; give --placeholder")
    words = options.command or ()
    in_hooks = " ".join(options.hooks.values())
    if rows.mark in in_hooks:
        say(f'{rows.mark} is not replaced in a hook; for the row, write "${VARIABLE}".')
    mentioned = rows.filled(words, "") != words
    if not (mentioned or any(map(_reads_the_row, [*words, *in_hooks.split()]))):
        raise InputError(
            f"the command never mentions {rows.mark}, so every row would be alike; add it, or "
            f"if the program reads {VARIABLE}, begin with: env {VARIABLE}={rows.mark}"
        )


def _reads_the_row(word: str) -> bool:
    """Whether the variable is in this word of a command, or in the script that it names."""
    with suppress(OSError), open(word if os.path.isfile(word) else os.devnull, "rb") as script:
        word += script.read(_SCRIPT_BYTES).decode(errors="replace")
    return VARIABLE in word


def _open_rows(table: SavedTable, rows: Rows, options: Options) -> Searches:
    """No row is begun until those that are there have proved to be of this table."""

    def of(row: str) -> Options:
        command = rows.filled(options.command or (), row)
        begun = SavedSearch.find(table.row_folder(row))
        guess = begun.options.guess if begun else None  # The table chose it, and not the user.
        return replace(options, command=command, variables=((VARIABLE, row),), guess=guess)

    searches = {}
    for row in sorted(rows.texts, key=lambda row: not table.row_folder(row).journal.exists()):
        with (folder := table.row_folder(row)).locked(create=True):
            searches[row] = open_search(folder, of(row), go_on=True)
    table.save(rows)
    return {row: searches[row] for row in rows.texts}


def _at_worst(search: SavedSearch) -> Report:
    """A row that has yet to begin may be given a bad guess."""
    if search.ledger.last_trial:
        return search.report()
    guessed = replace(search.options, guess=search.values.at(0))
    return Session(Ledger(guessed), Store(), search.values).report()


def _search_rows(name: str, searches: Searches, options: Options, max_time: float | None) -> None:
    values = next(iter(searches.values())).values
    guesser, waiting = Guesser([*searches], values), {}
    for place, (row, search) in enumerate(searches.items()):
        if run.has_work(search):
            waiting[place] = row
        else:
            guesser.learn(place, search.report().finding)
    if waiting:
        say(text.opening(name, len(searches), [_at_worst(searches[it]) for it in waiting.values()]))
    started, time_left = time.monotonic(), max_time
    for place, row in waiting.items():
        if time_left is not None and time_left <= 0:
            raise OutOfTime("--max-time is up, and no trial is under way")
        search = searches[row]
        with search.folder.locked():
            # Someone may have gone on with this row by hand since it was opened.
            search = searches[row] = SavedSearch.open(search.folder)
            index = guesser.guess(place)
            guess = options.guess if index is None else values.at(index)
            if guess is not None and not search.ledger.last_trial:
                amend(search, {"guess": guess})
            label = f"{name}={row}"
            run.advance(search, options.on_crash, time_left, partial(RowNarrator, label=label))
            show.tidy(search)
        guesser.learn(place, (report := search.report()).finding)
        say(text.row_line(label, place, len(searches), report))
        time_left = max_time and max_time - (time.monotonic() - started)
