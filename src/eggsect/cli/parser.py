"""Every command and flag."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from eggsect import __version__
from eggsect.errors import EggsectError, InputError
from eggsect.numerals import brief
from eggsect.reading import read_cost, read_count

TYPE_CHECKING = False  # Importing typing would slow the start of every command.
if TYPE_CHECKING:
    from typing import Any, NoReturn

_METHODS = "recursion, table, memo, moves, moves-1d, binomial, two-eggs or fast"
_NUMBERS = "Counts may be written 1000000, 1_000_000, 1,000,000, 1e6, 10^6 or 10**6."
_MOST_SAVED = 10**18


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see '{self.prog} --help'")

    def count(
        self, flag: str, help: str, least: int = 0, most: int | None = None, **more: Any
    ) -> None:
        def read(text: str) -> int:
            number = read_count(flag, text, least)
            if most is not None and number > most:
                raise InputError(f"{flag} must be at most {brief(most)}")
            return number

        self._add_read(flag, read, help=help, metavar="N", **more)

    def cost(self, flag: str, help: str, metavar: str = "C", **more: Any) -> None:
        self._add_read(flag, lambda text: read_cost(flag, text), help=help, metavar=metavar, **more)

    def _add_read(self, flag: str, read: Callable[[str], object], **more: Any) -> None:
        def convert(text: str) -> object:
            try:
                return read(text)
            except InputError as error:
                # argparse would replace a ValueError's message with its own.
                raise EggsectError(error) from None

        self.add_argument(flag, type=convert, **more)


def _costs(parser: _Parser, passes: str, fails: str) -> None:
    parser.cost("--pass-cost", f"cost of {passes}: 2.5, 90s, 10m (default: 1)", default=1)
    parser.cost("--fail-cost", f"cost of {fails} (default: 1)", default=1)


def _solve(parser: _Parser) -> None:
    parser.epilog = _NUMBERS
    parser.count("--eggs", "eggs that may break")
    parser.count("--floors", "floors in the building")
    parser.count("--drops", "drops allowed")
    parser.add_argument(
        "--method", metavar="NAME", help=f"how to find the drops: {_METHODS} (the default)"
    )


def _plan(parser: _Parser) -> None:
    parser.epilog = _NUMBERS
    parser.count("--eggs", "eggs that may break (default: unlimited)")
    parser.count("--floors", "floors in the building", required=True)
    _costs(parser, "a drop that the egg survives", "a drop that breaks it")
    parser.add_argument("--tree", action="store_true", help="also print the decision tree")
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="write the tree as .svg or .dot, or a page to play with as .html",
    )


def _explain(parser: _Parser) -> None:
    parser.epilog = _NUMBERS
    parser.count("--eggs", "eggs that may break", required=True)
    parser.count("--floors", "floors in the building", required=True)
    parser.add_argument("--method", metavar="NAME", help=f"{_METHODS} (default: compare them all)")


def _state(parser: _Parser) -> None:
    parser.add_argument(
        "--state",
        metavar="DIR",
        help="where the search is kept (default: .eggsect)",
    )


def _start(parser: _Parser) -> None:
    values = parser.add_mutually_exclusive_group(required=True)
    values.add_argument(
        "--range",
        metavar="FIRST..LAST",
        help="numbers, safest first, both ends included; FIRST.. has no end",
    )
    values.add_argument(
        "--values", metavar="FILE", help="one value a line, safest first; - is standard input"
    )
    values.add_argument(
        "--git", metavar="GOOD..BAD", help="commits, tried in a worktree of their own"
    )
    parser.add_argument(
        "--first-parent", action="store_true", help="with --git: blame a merge, not a commit in it"
    )
    parser.add_argument(
        "--step",
        metavar="S",
        help="size of the range's steps (default: 1, or the ends' last decimal place)",
    )
    parser.count("--eggs", "failures that you can afford (default: unlimited)", 1, _MOST_SAVED)
    _costs(parser, "a pass", "a failure")
    parser.add_argument("--restart", action="store_true", help="set an unfinished search aside")
    _state(parser)


def _running(parser: _Parser) -> None:
    parser.count(
        "--max-trials",
        "stop after this many trials in all (default: 200 for FIRST.., else no limit)",
        1,
        _MOST_SAVED,
    )
    parser.add_argument(
        "--recover", metavar="SHELL", help="run after each failure; non-zero stops the search"
    )
    parser.add_argument(
        "--on-crash",
        choices=("fail", "retry", "skip"),
        help="what resume makes of a trial that never ended",
    )


def _run(parser: _Parser) -> None:
    parser.usage = (
        "%(prog)s (--range FIRST..LAST | --values FILE | --git GOOD..BAD) "
        "[OPTIONS] -- COMMAND [ARG ...]"
    )
    parser.epilog = (
        "COMMAND runs without a shell. Each {} in it becomes the value, which is also in "
        "EGGSECT_VALUE. Exit 0 is a pass, and 125 a skip. Exit 1 to 124 or 129 to 192, a signal "
        "or a time-out is a failure. Anything else stops the search."
    )
    _start(parser)
    parser.add_argument(
        "--learn-costs", action="store_true", help="time passes and failures, and plan by that"
    )
    parser.cost("--timeout", "a run that takes longer is ended, and fails: 90s, 10m, 1h30m", "T")
    parser.count(
        "--repeat", "passes in a row that a value needs (default: 1)", 1, _MOST_SAVED, default=1
    )
    parser.count(
        "--jobs",
        "trials at once; each holds an egg, and has an EGGSECT_JOB from 0 (default: 1)",
        1,
        1024,
        default=1,
    )
    parser.count(
        "--fail-code",
        "another exit code that is a failure; repeatable",
        1,
        255,
        action="append",
        default=[],
    )
    parser.add_argument(
        "--setup", metavar="SHELL", help="run before each trial; non-zero skips the value"
    )
    _running(parser)


def _resume(parser: _Parser) -> None:
    _running(parser)
    _state(parser)


def _tell(parser: _Parser) -> None:
    parser.add_argument("value", nargs="?", metavar="VALUE", help="default: the one to try next")
    _state(parser)


# name: (handler in this package, what adds its flags, summary)
_COMMANDS: dict[str, tuple[str, Callable[[_Parser], None], str]] = {
    "solve": ("solve.solve", _solve, "given two of eggs, floors and drops, find the third"),
    "plan": ("plan.plan", _plan, "show the best floors to drop from"),
    "explain": ("explain.explain", _explain, "show how a method gets its answer, or compare them"),
    "run": ("run.run", _run, "find where a command starts to fail"),
    "resume": ("run.resume", _resume, "go on with a search that stopped, or print its result"),
    "start": ("manual.start", _start, "begin a search whose trials you run by hand"),
    "pass": ("manual.tell", _tell, "record that a value passed"),
    "fail": ("manual.tell", _tell, "record that a value failed"),
    "skip": ("manual.tell", _tell, "record that a value can't be tested"),
    "undo": ("manual.undo", _state, "take back the last result"),
    "status": ("manual.status", _state, "show where a search stands"),
}


def parse(argv: list[str]) -> Namespace:
    parser = _Parser(
        prog="eggsect",
        description="Solve the egg dropping puzzle, or search for a real limit with few failures.",
        epilog="Start with: eggsect plan --eggs 2 --floors 36",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"eggsect {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    # Only the chosen command's flags are built, to keep the start quick.
    chosen = argv[0] if argv and argv[0] in _COMMANDS else None
    for name in [chosen] if chosen else _COMMANDS:
        handler, add_flags, summary = _COMMANDS[name]
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(
            name, help=summary, description=description, allow_abbrev=False
        )
        command.set_defaults(name=name, handler=handler)
        add_flags(command)
        command.add_argument("--json", action="store_true", help="print one JSON object")
    end = argv.index("--") if chosen == "run" and "--" in argv else len(argv)
    args, unknown = parser.parse_known_args(_attach_negatives(argv[:end]))
    if unknown:
        hint = "; a trial's command goes after --" if chosen == "run" and end == len(argv) else ""
        command.error(f"unknown arguments: {' '.join(unknown)}{hint}")
    args.command = argv[end + 1 :]
    return args


def _attach_negatives(argv: list[str]) -> list[str]:
    """Write `--flag -5..9` as `--flag=-5..9`, or argparse would take the value for a flag."""
    words: list[str] = []
    for word in argv:
        after_flag = words and re.fullmatch("--[a-z-]+", words[-1]) and words[-1] != "--json"
        if after_flag and re.match(r"-[0-9.]", word):
            words[-1] += f"={word}"
        else:
            words.append(word)
    return words
