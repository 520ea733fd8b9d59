"""`eggsect sweep`: an ordinary search for each row of a table."""

import os
import shlex
import time
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from functools import partial

from eggsect.errors import InputError, OutOfTime, Stopped, quoted
from eggsect.record import Ledger, Options
from eggsect.runner.disk.folder import StateFolder
from eggsect.runner.saved.amending import amend
from eggsect.runner.saved.opening import open_search
from eggsect.runner.saved.search import SavedSearch
from eggsect.search.report import Report
from eggsect.search.session import RigCheck, Session, Store
from eggsect.tables.rows import VARIABLE, Rows
from eggsect.tables.saved import SavedTable
from eggsect.tables.table import Table
from eggsect.views.table import text
from eggsect.views.text import say

from . import arguments, run, show, show_table
from .files import check_name
from .narrator import RowNarrator

_SCRIPT_BYTES = 2**20


def sweep(args: Namespace) -> int:
    if not args.command:
        raise InputError("give the trial's command after --, as in: -- ./train {seq} {}")
    if args.go_on and args.restart:
        raise InputError("--continue keeps the table that --restart sets aside; choose one")
    rows, table = args.rows, SavedTable(StateFolder(args.state))
    is_saved = args.go_on and table.row_folder(rows.texts[0]).journal.exists()
    options = arguments.options(args, is_saved=is_saved)
    if not is_saved:
        arguments.refuse_in_hooks(args, rows.mark, VARIABLE)
    _check(rows, options)
    if args.output is not None:
        check_name(args.output)
    with table.folder.locked(create=True):
        table.make_way(rows, go_on=args.go_on, restart=args.restart)
        searches = _open_rows(table, rows, options)
        sweeping = _Sweep([f"{rows.name}={row}" for row in rows.texts], searches, options, args)
        if waiting := [_at_worst(it) for it in searches.values() if run.has_work(it)]:
            say(text.opening(rows.name, len(searches), waiting))

        def shown(output: str | None) -> int:
            found = {row: searches[place] for place, row in enumerate(rows.texts)}
            saved = [rows.texts[place] for place in sweeping.saved]
            return show_table.show_all(rows.name, found, args.json, output, saved)

        try:
            sweeping.search(rows.texts, searches[0].values)
        except Stopped as stop:
            shown(None)
            choice = " with --on-crash" * any(it.ledger.undecided for it in searches.values())
            unwritten = f". {args.output} was not written" * bool(args.output)
            stop.args = (
                f"{stop}{unwritten}. To go on with the whole table, repeat this sweep{choice}",
            )
            raise
        return shown(args.output)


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


def _open_rows(table: SavedTable, rows: Rows, options: Options) -> dict[int, SavedSearch]:
    """No row is begun until those that are there have proved to be of this table."""

    def of(row: str) -> Options:
        command = rows.filled(options.command or (), row)
        begun = SavedSearch.find(table.row_folder(row))
        guess = begun.options.guess if begun else None  # The table chose it, and not the user.
        own = replace(options, command=command, variables=((VARIABLE, row),), guess=guess)
        return replace(own, template=shlex.join(options.command or ()))

    searches = {}
    for row in sorted(rows.texts, key=lambda row: not table.row_folder(row).journal.exists()):
        with (folder := table.row_folder(row)).locked(create=True):
            searches[row] = open_search(folder, of(row), go_on=True)
    table.save(rows)
    return {place: searches[row] for place, row in enumerate(rows.texts)}


def _at_worst(search: SavedSearch) -> Report:
    """A row that has yet to begin may be given a bad guess."""
    if search.ledger.last_trial:
        return search.report()
    guessed = replace(search.options, guess=search.values.at(0))
    return Session(Ledger(guessed), Store(), search.values).report()


class _Sweep(Table):
    def __init__(
        self, labels: list[str], searches: dict[int, SavedSearch], options: Options, args: Namespace
    ) -> None:
        super().__init__(labels, searches)
        self._options, self._max_time = options, args.max_time
        self._started: float | None = None

    def advance(self, place: int, guess: int | None = None, check: RigCheck | None = None) -> None:
        search, label = self.searches[place], self.labels[place]
        if not (check or run.has_work(search)):
            return
        now = time.monotonic()
        self._started = self._started or now
        time_left = self._max_time and self._max_time - (now - self._started)
        if self._max_time and time_left <= 0 and not check:
            raise OutOfTime("--max-time is up, and no trial is under way")
        with search.folder.locked():
            # Someone may have gone on with this row by hand since it was opened.
            search = self.searches[place] = SavedSearch.open(search.folder)
            value = self._options.guess if guess is None else search.values.at(guess)
            if value is not None and not search.ledger.last_trial:
                amend(search, {"guess": value})
            if check:
                say(f"To check the rig, {label} is tried at {search.values.at(check.position)}.")
                search.check_the_rig(check)
            run.advance(
                search, self._options.on_crash, time_left, partial(RowNarrator, label=label)
            )
            show.tidy(search)
        if not check:
            say(text.row_line(label, place, len(self.labels), search.report()))
