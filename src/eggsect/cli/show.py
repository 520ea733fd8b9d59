"""`eggsect status` and `log`, and the state that every other search command prints last."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from eggsect.cli import signals
from eggsect.cli.files import write_whole
from eggsect.errors import InputError
from eggsect.runner.saved.folder import StateFolder, log_tail
from eggsect.runner.saved.search import SavedSearch
from eggsect.search.record.events import Begin, End
from eggsect.search.record.ledger import Cancelled
from eggsect.search.record.observations import Cause, Observation, no_result
from eggsect.search.report import Report
from eggsect.views.search import account, doubts, record, words
from eggsect.views.text import as_json, printable, say

NO_BOUNDARY = 1


def status(args: Namespace) -> int:
    return _print_state(SavedSearch.open(StateFolder(args.state)), json=args.json)


def log(args: Namespace) -> int:
    search = SavedSearch.open(StateFolder(args.state))
    report = search.report()
    if args.output is not None:
        if Path(args.output).suffix.lower() != ".svg":
            raise InputError(f"can't tell what to write to {args.output!r}; end it with .svg")
        write_whole(args.output, account.picture(report, _command(search)))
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
        print(as_json(_state(search, report) | record.history_json(report, unfinished, log_file)))
    else:
        trials: list[Begin | End] = [*(it.begin for it in unfinished), *search.ledger.results]
        about = search.values.about(list({str(trial.value) for trial in trials}))
        lines = [*record.table(report, unfinished, log_file, about), "", *_lines(search, report)]
        print("\n".join(map(printable, lines)))
    return 0


def log_end(path: Path) -> None:
    if lines := log_tail(path):
        say(f"The end of {path}:")
        for line in lines:
            say(f"  {line.expandtabs()}")


def conclude(search: SavedSearch, *, json: bool) -> int:
    with signals.deferred() as stop:  # Or Ctrl-C would leave half a checkout.
        search.tidy()
    stop.obey()
    return _print_state(search, json=json)


def print_text(search: SavedSearch, report: Report) -> None:
    print("\n".join(map(printable, _lines(search, report))))


def print_json(search: SavedSearch) -> None:
    print(as_json(_state(search, search.report())))


def _command(search: SavedSearch) -> doubts.Command | None:
    return None if search.options.from_python else search.folder.command


def _state(search: SavedSearch, report: Report) -> dict[str, object]:
    offered = search.offered()
    return record.state_json(report, _command(search)) | {
        "next": next(iter(search.awaited()), None),
        "worktree": offered and str(offered),
    }


def _print_state(search: SavedSearch, *, json: bool) -> int:
    """Print the result, or what to try next. Returns the exit code."""
    report = search.report()
    if json:
        print(as_json(_state(search, report)))
    else:
        print_text(search, report)
    # Whoever watches the progress should see these too.
    if search.finished and (json or not _one_screen()):
        for warning in doubts.warnings(report, _command(search)):
            say(f"Warning: {warning}")
    return 0 if report.succeeded else NO_BOUNDARY


def _one_screen() -> bool:
    try:
        return os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
    except (AttributeError, OSError, ValueError):
        return False


def _lines(search: SavedSearch, report: Report) -> list[str]:
    lines = account.summary(report, _command(search))
    left = account.remaining(report, search.ledger.timings)
    if search.finished:
        if report.finding.reason in ("trial_limit", "no_eggs"):
            lines.append(words.field("Left", left))
        return lines + account.next_steps(report, search.folder.command)
    fields = {"Left": left}
    values = search.awaited()
    awaited = words.listed(report, values)
    if search.options.from_python and not search.ledger.undecided:
        fields["Next"] = search.how_to_go_on()
    elif not search.ledger.undecided:
        fields |= {"Try next": ", ".join(values), "Worktree": str(search.offered() or "")}
        if not search.options.command and not search.workspace.is_ready(values[0]):
            fields["Worktree"] = f"not ready; check it out with {search.folder.command('resume')}"
    elif search.is_running():
        fields["Running"] = awaited
    else:
        fields["Undecided"] = f"{awaited} began and never ended; {search.how_to_go_on()}"
    return lines + [words.field(name, text) for name, text in fields.items() if text]
