"""`eggsect run` and `resume`: a command runs the trials."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eggsect.cli import searches
from eggsect.errors import InputError, Stopped
from eggsect.runner import crashes
from eggsect.runner.conductor import conduct
from eggsect.runner.journal import Record
from eggsect.runner.session import Session
from eggsect.runner.state import StateFolder, log_tail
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
        return searches.print_state(session, json=args.json)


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
                        say(_trial_line(ended))
                _finish(session)
        return searches.print_state(session, json=args.json)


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
    values = ", ".join(begun["value"] for begun in session.undecided.values())
    return f"The trial of {values} began and never ended"


def _ask(session: Session) -> str:
    question = f"{_never_ended(session)}, and may be what stopped the machine"
    while sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        say(f"{question}.")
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
    if not session.engine.done:
        say(words.promise(session.engine))
        say(f"Logs are in {Path(session.folder.name, 'logs', session.settings.id)}")
    with Progress() as progress:
        conduct(session, _Narrator(session, progress))
    settings, outcomes = session.settings, set(session.engine.outcomes.values())
    mentioned = any("{}" in word or "EGGSECT_VALUE" in word for word in settings.command or ())
    if len(outcomes) == 1 and not mentioned and "EGGSECT_VALUE" not in (settings.setup or ""):
        say(
            "Warning: every trial came out alike, and the command never mentions the value; "
            "put {} in its arguments, or have it read EGGSECT_VALUE."
        )


def _trial_line(ended: Record) -> str:
    took = "" if ended["seconds"] is None else f", {words.duration(ended['seconds'])}"
    return f"#{ended['trial']} {ended['outcome']} at {ended['value']} ({ended['detail']}{took})"


class _Narrator:
    def __init__(self, session: Session, progress: Progress) -> None:
        self._session, self._progress = session, progress

    def doing(self, activity: str) -> None:
        self._progress.doing(activity, words.remaining(self._session.engine))

    def ended(self, record: Record) -> None:
        line = f"{_trial_line(record)}; {words.remaining(self._session.engine)}"
        self._progress.say(line, record["outcome"])

    def show_log(self, path: Path) -> None:
        if lines := log_tail(path):
            self._progress.say(f"The end of {path}:")
            for line in lines:
                self._progress.say(f"  {line.expandtabs()}")
