"""`eggsect run` and `resume`: a command runs the trials."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from eggsect.errors import InputError, OutOfTime, Stopped
from eggsect.record import Outcome
from eggsect.runner.disk.folder import StateFolder
from eggsect.runner.drive import drive
from eggsect.runner.processes.tracing import Orphans
from eggsect.runner.saved.amending import amend
from eggsect.runner.saved.opening import differences, open_search, pick_up
from eggsect.runner.saved.search import SavedSearch
from eggsect.runner.trials.base import Halt, Unrecorded
from eggsect.runner.trials.command import CommandTrials
from eggsect.views.search import observations, words
from eggsect.views.search.progress import Progress
from eggsect.views.text import say

from . import arguments, show, signals
from .narrator import Narrator

_CHOICES = ("fail", "retry", "skip")
_ODD_CODES = {126: " (a program is not executable)", 127: " (a program was not found)"}


def run(args: Namespace) -> int:
    if not args.command:
        raise InputError("give the trial's command after --, as in: -- ./train --batch {}")
    if args.go_on and args.restart:
        raise InputError("--continue keeps the search that --restart sets aside; choose one")
    folder = StateFolder(args.state)
    options = arguments.options(args, is_saved=args.go_on and folder.journal.exists())
    with folder.locked(create=True):
        search = open_search(folder, options, go_on=args.go_on, restart=args.restart)
        if changed := differences(search.options, options):
            say(f"This search was changed by resume, and stays so: {'; '.join(changed)}.")
        return _go_on(search, args, options.on_crash, resuming=bool(search.ledger.last_trial))


def resume(args: Namespace) -> int:
    if args.restart:
        raise InputError("resume keeps the results; to set them aside, give --restart to run")
    folder = StateFolder(args.state)
    with folder.locked():
        search = SavedSearch.open(folder)
        changes = arguments.settings(args, search.options)
        on_crash = changes.pop("on_crash", None)
        with _shown_if_stopped(search, args), _resumable(search):
            amend(search, changes)
        return _go_on(search, args, on_crash, resuming=True)


def _go_on(search: SavedSearch, args: Namespace, on_crash: str | None, *, resuming: bool) -> int:
    options = search.options
    if resuming and has_work(search):
        say(f"Resuming in {options.folder}: {shlex.join(options.command or ())}")
        for flag, hook in options.hooks.items():
            say(f"  with {flag} {shlex.quote(hook)}")
    with _shown_if_stopped(search, args):
        advance(search, on_crash, args.max_time, Narrator)
    return show.conclude(search, json=args.json)


def has_work(search: SavedSearch) -> bool:
    return bool(search.options.command and (search.ledger.unrecovered or not search.finished))


def advance(
    search: SavedSearch,
    on_crash: str | None,
    max_time: float | None,
    narrator: Callable[[SavedSearch, Progress], Narrator],
) -> None:
    """Deal with what a crash left, and then run the trials that remain."""
    with _resumable(search):
        runs, undecided = has_work(search), search.ledger.undecided
        if runs or (on_crash and undecided):
            if undecided and (choice := on_crash or search.options.on_crash):
                search.refuse_if_running()
                say(f"{_never_ended(search)}; going on with --on-crash {choice}.")
            for end in pick_up(search, on_crash, lambda: _ask(search)):
                say(words.trial_line(search.report(), end))
        if runs:
            with signals.deferred() as stop, Orphans() as orphans, Progress() as progress:
                trials = CommandTrials(search, stop, orphans, progress.say)
                drive(search, trials, narrator(search, progress), max_time)
            _show_why_nothing_passed(search)


@contextmanager
def _shown_if_stopped(search: SavedSearch, args: Namespace) -> Iterator[None]:
    try:
        yield
    except Stopped as stop:
        if args.json:
            show.print_json(search)
        elif isinstance(stop, OutOfTime):
            show.print_text(search, search.report())
        raise


@contextmanager
def _resumable(search: SavedSearch) -> Iterator[None]:
    """Add to a stop what shows its cause, and what to type next."""
    try:
        yield
    except Stopped as stop:
        if isinstance(stop, Halt):
            show.log_end(search.log(stop.trial.trial))
        stop.args = (_explained(stop, search),)
        raise


def _explained(stop: Stopped, search: SavedSearch) -> str:
    command = search.folder.command
    if not isinstance(stop, Halt) or (seen := stop.seen) is None:
        return f"{stop}. You can {search.how_to_go_on()}"
    if isinstance(stop, Unrecorded):
        record = command(observations.outcome_name(seen), str(stop.trial.value))
        return f"{stop}. Then record the trial with {record}, and use {command('resume')}"
    cause = f"{stop}: {observations.why(seen, search.options)}{_ODD_CODES.get(seen.code or 0, '')}"
    if seen.outcome or not seen.code:
        return f"{cause}. Once that is fixed, go on with {command('resume')}"
    return (
        f"{cause}. If that is a failure, go on with {command(f'resume --fail-code {seen.code}')}. "
        "If not, fix the cause and use resume without that flag"
    )


def _never_ended(search: SavedSearch) -> str:
    trials = "trial" if len(search.ledger.undecided) == 1 else "trials"
    values = words.listed(search.report(), search.awaited())
    return f"The {trials} of {values} began and never ended"


def _ask(search: SavedSearch) -> str:
    question = f"{_never_ended(search)}, and may be what stopped the machine"
    while sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        say(f"{question}.")
        if len(search.ledger.undecided) > 1:
            say("Failing blames only the riskiest; the others count as untried.")
        print(
            "Count it as a [f]ail, [r]etry it, or [s]kip it? ", end="", file=sys.stderr, flush=True
        )
        if not (answer := sys.stdin.readline()):
            break
        for choice in _CHOICES:
            if answer.strip().lower() in (choice, choice[0]):
                return choice
    raise Stopped(f"t{question[1:]}")


def _show_why_nothing_passed(search: SavedSearch) -> None:
    report = search.report()
    nothing_passed = all(tried.outcome is not Outcome.PASS for tried in report.history)
    if report.finding.status in ("all_fail", "inconclusive") and nothing_passed:
        last = report.last_result(report.finding.first_fail, Outcome.FAIL)
        show.log_end(search.log(last.trial if last else search.ledger.last_trial))
