"""`eggsect run` and `resume`: a command runs the trials."""

import re
import shlex
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eggsect.cli import arguments, show, signals
from eggsect.cli.narrator import Narrator
from eggsect.errors import InputError, Stopped
from eggsect.puzzle.costs import EQUAL
from eggsect.runner import crashes
from eggsect.runner.drive import Unrecorded, drive
from eggsect.runner.processes.tracing import Orphans
from eggsect.runner.saved import amending
from eggsect.runner.saved.folder import StateFolder
from eggsect.runner.saved.search import SavedSearch
from eggsect.runner.trials.command import CommandTrials
from eggsect.search.record.observations import Outcome
from eggsect.views.search import words
from eggsect.views.search.progress import Progress
from eggsect.views.text import say

_CHOICES = ("fail", "retry", "skip")


def run(args: Namespace) -> int:
    if not args.command:
        raise InputError("give the trial's command after --, as in: -- ./train --batch {}")
    if args.go_on and args.restart:
        raise InputError("--continue keeps the search that --restart sets aside; choose one")
    folder, options = StateFolder(args.state), arguments.options(args)
    with folder.locked(create=True):
        if args.go_on and (search := SavedSearch.find(folder)):
            remedy = "Use another --state, or --restart in place of --continue"
            amending.continue_same(search, options, remedy)
            return _go_on(search, args, options.on_crash)
        search = SavedSearch.create(folder, options, restart=args.restart)
        with _resumable(search, args):
            _run_trials(search, args)
        return show.conclude(search, json=args.json)


def resume(args: Namespace) -> int:
    if args.restart:
        raise InputError("resume keeps the results; to set them aside, give --restart to run")
    folder = StateFolder(args.state)
    with folder.locked():
        search = SavedSearch.open(folder)
        changes = arguments.settings(args, search.options.source)
        on_crash = changes.pop("on_crash", None)
        with _resumable(search, args):
            amending.amend(search, changes)
        return _go_on(search, args, on_crash)


def _go_on(search: SavedSearch, args: Namespace, on_crash: str | None) -> int:
    options, ledger = search.options, search.ledger
    with _resumable(search, args):
        runs = options.command and (ledger.unrecovered or not search.finished)
        if runs:
            say(f"Resuming in {options.folder}: {shlex.join(options.command or ())}")
            for flag, hook in _hooks(search):
                say(f"  with {flag} {shlex.quote(hook)}")
        settles = ledger.undecided and (runs or on_crash)
        if runs or settles:
            search.refuse_if_running()
        if settles:
            choice = on_crash or options.on_crash or _ask(search)
            say(f"{_never_ended(search)}; going on with --on-crash {choice}.")
            for end in crashes.settle(search, choice):
                say(words.trial_line(search.report(), end))
        if runs:
            _run_trials(search, args)
    return show.conclude(search, json=args.json)


@contextmanager
def _resumable(search: SavedSearch, args: Namespace) -> Iterator[None]:
    """Add to a stop what shows its cause, and what to type next."""
    try:
        yield
    except Stopped as stop:
        show.log_end(stop.log)
        if args.json:
            show.print_json(search)
        go_on = stop.go_on or f"You can {search.how_to_go_on()}"
        if isinstance(stop, Unrecorded) and stop.outcome:
            record = search.folder.command(stop.outcome.value, str(stop.value))
            go_on = (
                f"Then record the trial with {record}, and use {search.folder.command('resume')}"
            )
        stop.args = (f"{stop}. {go_on}",)
        raise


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


def _run_trials(search: SavedSearch, args: Namespace) -> None:
    options = search.options
    progress = Progress()
    with signals.deferred() as stop, Orphans() as orphans:
        trials = CommandTrials(search, stop, orphans, progress.say)
        for end in trials.count_new_fail_codes():
            say(words.trial_line(search.report(), end))
        if not search.policy.done:
            show.opening(search)
            if options.jobs > 1 and (options.learn_costs or options.weights != EQUAL):
                say("With several jobs the search takes the fewest rounds, and ignores costs.")
            say(f"Logs are in {Path(search.folder.name, 'logs', options.id)}")
            for flag, hook in _hooks(search):
                if "{}" in hook and not re.search("EGGSECT_VALUE|-exec|xargs", hook):
                    say(f'{{}} is not replaced in {flag}; for the value, write "$EGGSECT_VALUE".')
        with progress:
            drive(search, trials, Narrator(search, progress), args.max_time)
    report = search.report()
    if report.standing.status in ("all_fail", "inconclusive") and report.standing.last_pass is None:
        last = report.last_result(report.standing.first_fail, Outcome.FAIL)
        show.log_end(search.log(last.trial if last else search.ledger.last_trial))


def _hooks(search: SavedSearch) -> list[tuple[str, str]]:
    hooks = {"--setup": search.options.setup, "--recover": search.options.recover}
    return [(flag, hook) for flag, hook in hooks.items() if hook]
