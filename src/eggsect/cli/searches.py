"""What the search commands share: opening, beginning and reporting a saved search."""

import secrets
import time
from argparse import Namespace
from pathlib import Path
from typing import Any

from eggsect.cli.values import read_values
from eggsect.errors import InputError
from eggsect.runner import crashes
from eggsect.runner.git import commits as git
from eggsect.runner.session import Session
from eggsect.runner.settings import Settings
from eggsect.runner.state import StateFolder
from eggsect.views import search as words
from eggsect.views.text import as_json, printable

NO_BOUNDARY = 1


def new_settings(args: Namespace, **for_run: Any) -> Settings:
    """Checks all of the input, before anything is written."""
    return Settings(
        id=f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}",
        folder=str(Path.cwd()),
        values=read_values(args),
        eggs=args.eggs,
        pass_cost=str(args.pass_cost),
        fail_cost=str(args.fail_cost),
        **for_run,
    )


def begin(folder: StateFolder, settings: Settings, *, restart: bool) -> Session:
    try:
        earlier = Session.open(folder)
    except InputError:
        if not restart:
            raise
        earlier = None
    if earlier:
        if not restart and not earlier.finished:
            go_on = folder.command("resume" if earlier.settings.command else "status")
            raise InputError(
                f"{folder.name} holds an unfinished search; go on with {go_on}, "
                "or set it aside with --restart"
            )
        crashes.refuse_if_running(earlier)
        earlier.workspace.remove()
    folder.begin(settings)
    return reopen(folder)


def reopen(folder: StateFolder) -> Session:
    if session := Session.open(folder):
        return session
    raise folder.no_search()


def worktree(session: Session) -> str | None:
    """Where the next commit is checked out for someone to test by hand."""
    settings = session.settings
    by_hand = "git" in settings.values and not settings.command and not session.finished
    return str(session.workspace.cwd(0)) if by_hand else None


def conclude(session: Session, *, json: bool) -> int:
    """After a change: bring the worktree into line, and print the state."""
    if session.finished and not session.unrecovered:
        session.workspace.remove()
    elif worktree(session) and (value := session.next_value()):
        session.workspace.prepare(0, value)
    return print_state(session, json=json)


def print_json(session: Session) -> None:
    result = session.engine.result()
    status = result.status if session.finished else "searching"
    more = {"status": status, "next": session.next_value(), "worktree": worktree(session)}
    print(as_json(vars(result) | more))


def print_state(session: Session, *, json: bool) -> int:
    """Print the result, or what to try next. Returns the exit code."""
    if json:
        print_json(session)
    else:
        lines = words.report(session.engine, _culprit(session))
        if _first_fail_was_a_crash(session):
            lines.append("The first fail never ended; --on-crash counted it as a failure.")
        print("\n".join(map(printable, lines if session.finished else lines + _what_next(session))))
    return NO_BOUNDARY if session.finished and session.engine.status != "found" else 0


def _first_fail_was_a_crash(session: Session) -> bool:
    crash = (session.engine.result().first_fail, "fail", crashes.NEVER_ENDED)
    return any(
        (end["value"], end["outcome"], end["detail"]) == crash for end in session.ended.values()
    )


def _culprit(session: Session) -> list[str]:
    pinned, result = session.settings.values.get("git"), session.engine.result()
    if pinned and result.status in ("found", "all_fail") and result.first_fail != pinned["good"]:
        return git.describe(pinned["top"], str(result.first_fail))
    return []


def undecided_values(session: Session) -> str:
    return words.listed(session.engine, (begun["value"] for begun in session.undecided.values()))


def _what_next(session: Session) -> list[str]:
    fields = {"Left": words.remaining(session.engine)}
    if not session.undecided:
        fields |= {"Try next": str(session.next_value()), "Worktree": worktree(session) or ""}
    elif crashes.leftovers(session):
        fields["Running"] = undecided_values(session)
    else:
        resume = session.folder.command("resume")
        fields["Undecided"] = (
            f"{undecided_values(session)} began and never ended; go on with {resume}"
        )
    return [words.field(name, text) for name, text in fields.items() if text]
