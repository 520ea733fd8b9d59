"""What the search commands share: opening, beginning and reporting a saved search."""

import secrets
import sys
import time
from argparse import Namespace
from pathlib import Path
from typing import Any

from eggsect.cli.numbers import read_number
from eggsect.errors import InputError
from eggsect.runner import crashes, sources
from eggsect.runner.session import Session
from eggsect.runner.settings import Settings
from eggsect.runner.state import StateFolder
from eggsect.search.steps import decimal_of
from eggsect.views import search as words
from eggsect.views.text import as_json, printable, quoted

NO_BOUNDARY = 1


def decimal_text(name: str, text: str) -> str:
    return f"{decimal_of(*read_number(name, text)):f}"


def _range(text: str, step: str | None) -> list[str | None]:
    ends = text.split("..")
    if len(ends) != 2 or not ends[0].strip() or "..." in text:
        raise InputError(
            f"--range can't read {quoted(text)}; write FIRST..LAST, or FIRST.. for no end"
        )
    first, last = (decimal_text("--range", end) if end.strip() else None for end in ends)
    if step is None:
        places = max(len((end or "").partition(".")[2]) for end in (first, last))
        step = f"1e-{places}"
    return [first, last, decimal_text("--step", step)]


def _list(name: str) -> list[str]:
    try:
        with open(sys.stdin.fileno() if name == "-" else name, "rb", closefd=name != "-") as file:
            data = file.read(sources.MAX_LIST_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"can't read {name}: {error.strerror}; give --values a file, or -"
        ) from None
    return sources.read_list("standard input" if name == "-" else name, data)


def new_settings(args: Namespace, **for_run: Any) -> Settings:
    """Checks all of the input, before anything is written."""
    if args.step is not None and args.range is None:
        raise InputError("--step goes with --range; leave it out")
    values: dict[str, Any]
    if args.range is not None:
        values = {"range": _range(args.range, args.step)}
        sources.load(values)
    else:
        values = {"list": _list(args.values)}
    return Settings(
        id=f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}",
        folder=str(Path.cwd()),
        values=values,
        eggs=args.eggs,
        pass_cost=str(args.pass_cost),
        fail_cost=str(args.fail_cost),
        **for_run,
    )


def begin(folder: StateFolder, settings: Settings, *, restart: bool) -> Session:
    try:
        earlier = Session.open(folder)
        unfinished = earlier and not earlier.finished
    except InputError:
        if not restart:
            raise
        earlier = unfinished = None
    if earlier and unfinished and not restart:
        raise InputError(
            f"{folder.name} holds an unfinished search; go on with "
            f"{folder.command('resume' if earlier.settings.command else 'status')}, "
            f"or set it aside with --restart"
        )
    if earlier:
        crashes.refuse_if_running(earlier)
    folder.begin(settings)
    return reopen(folder)


def reopen(folder: StateFolder) -> Session:
    if session := Session.open(folder):
        return session
    raise folder.no_search()


def print_json(session: Session) -> None:
    result = session.engine.result()
    state = vars(result) | {
        "status": result.status if session.finished else "searching",
        "skipped": list(result.skipped),
        "next": session.next_value(),
    }
    print(as_json(state))


def print_state(session: Session, *, json: bool) -> int:
    """Print the result, or what to try next. Returns the exit code."""
    engine = session.engine
    if json:
        print_json(session)
    else:
        lines = words.report(engine)
        if not session.finished:
            lines += [
                words.remaining(engine).replace("left: ", "Left:       ", 1),
                *_what_next(session),
            ]
        print("\n".join(map(printable, lines)))
    return NO_BOUNDARY if session.finished and engine.status != "found" else 0


def _what_next(session: Session) -> list[str]:
    if not session.undecided:
        return [f"Try next:   {session.next_value()}"]
    values = ", ".join(begun["value"] for begun in session.undecided.values())
    if crashes.leftovers(session):
        return [f"Running:    {values}"]
    return [
        f"Undecided:  {values} began and never ended; go on with {session.folder.command('resume')}"
    ]
