"""`eggsect start`, `pass`, `fail`, `skip`, `undo` and `status`: a person runs the trials."""

from argparse import Namespace
from pathlib import Path

from eggsect.cli import searches
from eggsect.cli.values import decimal_text
from eggsect.errors import InputError
from eggsect.runner import crashes
from eggsect.runner.git import commits as git
from eggsect.runner.session import Session
from eggsect.runner.state import StateFolder
from eggsect.search.outcomes import Outcome
from eggsect.views.search import promise, short
from eggsect.views.text import say


def start(args: Namespace) -> int:
    folder, settings = StateFolder(args.state), searches.new_settings(args)
    with folder.locked(create=True):
        session = searches.begin(folder, settings, restart=args.restart)
        say(promise(session.engine))
        say(f"After each trial, type {folder.command('pass')}, or the same with fail or skip.")
        return searches.conclude(session, json=args.json)


def tell(args: Namespace) -> int:
    folder, outcome = StateFolder(args.state), Outcome(args.name)
    with folder.locked():
        session = searches.reopen(folder)
        crashes.refuse_if_running(session)
        engine, index = session.engine, _told_index(session, args.value)
        value = session.values.at(index)
        undecided = {begun["value"]: begun for begun in session.undecided.values()}
        if undecided and value not in undecided:
            raise _settle_first(session)
        try:
            news = engine.is_news(index, outcome)
        except InputError as error:
            raise InputError(
                f"{error}; {folder.command('undo')} takes back the last result"
            ) from None
        if news:
            number = engine.round_when_told(index)
            trial = {"trial": session.last_trial + 1, "round": number, "job": 0, "value": value}
            session.end(undecided.get(value, trial), outcome, "by hand", by_hand=True)
        say(f"{'Recorded' if news else 'Already recorded'}: {outcome.value} at {value}.")
        return searches.conclude(session, json=args.json)


def _told_index(session: Session, text: str | None) -> int:
    if text is None:
        if (text := session.next_value()) is None:
            folder = session.folder
            raise InputError(
                f"the search is over; see {folder.command('status')}, or {folder.command('undo')}"
            )
        if (tree := searches.worktree(session)) and Path(tree).exists():
            moved_to = git.resolve(tree, "HEAD")
            if moved_to != text:
                actual, expected = (short(session.engine, commit) for commit in (moved_to, text))
                raise InputError(
                    f"the worktree is at {actual}, not {expected}; name the commit that you tested"
                )
    elif "range" in session.settings.values:
        text = decimal_text("VALUE", text)
    elif pinned := session.settings.values.get("git"):
        # In the worktree, HEAD means the commit under test.
        in_worktree = Path.cwd().is_relative_to(session.folder.worktrees.resolve())
        text = git.resolve("." if in_worktree else pinned["top"], text.strip())
    return session.index(text.strip())


def _settle_first(session: Session) -> InputError:
    return InputError(
        f"the trial of {session.next_value()} is undecided; first record it with pass, fail or "
        f"skip, or use {session.folder.command('resume')}"
    )


def undo(args: Namespace) -> int:
    folder = StateFolder(args.state)
    with folder.locked():
        session = searches.reopen(folder)
        if session.undecided:
            raise _settle_first(session)
        if not session.ended:
            raise InputError(f"there is no result to undo; see {folder.command('status')}")
        last = next(reversed(session.ended.values()))
        session.write("undo", trial=last["trial"])
        say(f"Took back the {last['outcome']} at {last['value']}.")
        return searches.conclude(session, json=args.json)


def status(args: Namespace) -> int:
    return searches.print_state(searches.reopen(StateFolder(args.state)), json=args.json)
