"""Reading --range, --values or --git into what a journal saves."""

import sys
from argparse import Namespace
from typing import Any

from eggsect.errors import InputError, quoted
from eggsect.reading import read_number
from eggsect.runner import sources
from eggsect.runner.git import commits as git
from eggsect.search.values.steps import decimal_of


def read_values(args: Namespace) -> dict[str, Any]:
    if args.step is not None and args.range is None:
        raise InputError("--step goes with --range; leave it out")
    if args.first_parent and args.git is None:
        raise InputError("--first-parent goes with --git; leave it out")
    values: dict[str, Any]
    if args.git is not None:
        values = {"git": git.pin_range(args.git, first_parent=args.first_parent)}
    elif args.range is not None:
        values = {"range": _range(args.range, args.step)}
        sources.load(values)
    else:
        values = {"list": _list(args.values)}
    return values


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
