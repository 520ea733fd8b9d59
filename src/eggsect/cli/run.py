"""`eggsect run` and `resume`: a command runs the trials."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eggsect.cli import searches
from eggsect.cli.narrator import Narrator, trial_line
from eggsect.errors import InputError, Stopped
from eggsect.runner import crashes
from eggsect.runner.conductor import conduct
from eggsect.runner.session import Session
from eggsect.runner.state import StateFolder
from eggsect.views import search as words
from eggsect.views.progress import Progress
from eggsect.views.text import say

_CHOICES = ("fail", "retry", "skip")


def run(args: Namespace) -> int:
    if not args.command:
        raise InputError("give the trial's command after --, as in: -- ./train --batch {}")
    settings = searches.new_settings(
        args,
        command=args.command,
        learn_costs=args.learn_costs,
        max_trials=args.max_trials,
        repeat=args.repeat,
        jobs=args.jobs,
        timeout=args.timeout and float(args.timeout),
        setup=args.setup,
        recover=args.recover,
        fail_codes=args.fail_code,
        on_crash=args.on_crash,
    )
    folder = StateFolder(args.state)
    with folder.locked(create=True):
        session = searches.begin(folder, settings, restart=args.restart)
        with _resumable(session, args):
            _finish(session)
        return searches.conclude(session, json=args.json)


def resume(args: Namespace) -> int:
    folder = StateFolder(args.state)
    with folder.locked():
        session = searches.reopen(folder)
        with _resumable(session, args):
            _amend(session, max_trials=args.max_trials, recover=args.recover)
            settings = session.settings
            if settings.command and (session.unrecovered or not session.finished):
                say(f"Resuming in {settings.folder}: {shlex.join(settings.command)}")
                for flag, hook in (("--setup", settings.setup), ("--recover", settings.recover)):
                    if hook:
                        say(f"  with {flag} {shlex.quote(hook)}")
                crashes.refuse_if_running(session)
                if session.undecided:
                    choice = args.on_crash or settings.on_crash or _ask(session)
                    say(f"{_never_ended(session)}; going on with --on-crash {choice}.")
                    for ended in crashes.settle(session, choice):
                        say(trial_line(session, ended))
                _finish(session)
        return searches.conclude(session, json=args.json)


def _amend(session: Session, **given: object) -> None:
    now = vars(session.settings)
    if changes := {name: new for name, new in given.items() if new not in (None, now[name])}:
        session.write("amend", settings=changes)


@contextmanager
def _resumable(session: Session, args: Namespace) -> Iterator[None]:
    try:
        yield
    except Stopped as stop:
        if args.json:
            searches.print_json(session)
        flag = " --on-crash fail|retry|skip" if session.undecided else ""
        raise type(stop)(f"{stop}. To go on: {session.folder.command('resume' + flag)}") from None


def _never_ended(session: Session) -> str:
    trials = "trial" if len(session.undecided) == 1 else "trials"
    return f"The {trials} of {searches.undecided_values(session)} began and never ended"


def _ask(session: Session) -> str:
    question = f"{_never_ended(session)}, and may be what stopped the machine"
    while sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        say(f"{question}.")
        if len(session.undecided) > 1:
            say("Failing blames only the riskiest; the others count as untried.")
        print(
            "Count it as a [f]ail, [r]etry it, or [s]kip it? ", end="", file=sys.stderr, flush=True
        )
        if not (answer := sys.stdin.readline()):
            break
        for choice in _CHOICES:
            if answer.strip().lower() in (choice, choice[0]):
                return choice
    raise Stopped(f"t{question[1:]}; say what to do with it")


def _finish(session: Session) -> None:
    settings = session.settings
    if not session.engine.done:
        say(words.promise(session.engine))
        if settings.jobs > 1 and (settings.learn_costs or settings.pass_cost != settings.fail_cost):
            say("With several jobs the search takes the fewest rounds, and ignores costs.")
        say(f"Logs are in {Path(session.folder.name, 'logs', settings.id)}")
    with Progress() as progress:
        conduct(session, Narrator(session, progress))
    command = settings.command or ()
    mentioned = any("{}" in word or "EGGSECT_VALUE" in word for word in command)
    handed_over = "git" in settings.values or "EGGSECT_VALUE" in (settings.setup or "")
    if len(set(session.engine.outcomes.values())) == 1 and not (mentioned or handed_over):
        say(
            "Warning: every trial came out alike, and the command never mentions the value; "
            "put {} in its arguments, or have it read EGGSECT_VALUE."
        )
