"""Every command and flag."""

import argparse
import re
from collections.abc import Callable
from typing import Any, NoReturn

from eggsect import __version__
from eggsect.cli.numbers import read_cost, read_count
from eggsect.errors import EggsectError, InputError

_METHODS = "recursion, table, memo, moves, moves-1d, binomial, two-eggs or fast"
_NUMBERS = "Counts may be written 1000000, 1_000_000, 1,000,000, 1e6, 10^6 or 10**6."


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see '{self.prog} --help'")

    def number(
        self, flag: str, read: Callable[..., object], help: str, least: int = 0, **more: Any
    ) -> None:
        """Add a flag that takes a count or a cost."""

        def convert(text: str) -> object:
            try:
                return read(flag, text, least) if read is read_count else read(flag, text)
            except InputError as error:
                # argparse would replace a ValueError's message with its own.
                raise EggsectError(error) from None

        more.setdefault("metavar", "N" if read is read_count else "C")
        self.add_argument(flag, type=convert, help=help, **more)

    def costs(self, passes: str, fails: str) -> None:
        self.number(
            "--pass-cost", read_cost, f"cost of {passes}: 2.5, 90s, 10m (default: 1)", default=1
        )
        self.number("--fail-cost", read_cost, f"cost of {fails} (default: 1)", default=1)


def _solve(parser: _Parser) -> None:
    parser.epilog = _NUMBERS
    parser.number("--eggs", read_count, "eggs that may break")
    parser.number("--floors", read_count, "floors in the building")
    parser.number("--drops", read_count, "drops allowed")
    parser.add_argument(
        "--method", metavar="NAME", help=f"how to find the drops: {_METHODS} (the default)"
    )


def _plan(parser: _Parser) -> None:
    parser.epilog = _NUMBERS
    parser.number("--eggs", read_count, "eggs that may break (default: unlimited)")
    parser.number("--floors", read_count, "floors in the building", required=True)
    parser.costs("a drop that the egg survives", "a drop that breaks it")


# name: (handler in this package, what adds its flags, summary)
_COMMANDS: dict[str, tuple[str, Callable[[_Parser], None], str]] = {
    "solve": ("solve.solve", _solve, "given two of eggs, floors and drops, find the third"),
    "plan": ("plan.plan", _plan, "show the best floors to drop from"),
}


def parse(argv: list[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="eggsect",
        description="Find the highest safe floor in the fewest drops, with few eggs to break.",
        epilog="Start with: eggsect plan --eggs 2 --floors 36",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"eggsect {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    # Building every command's flags would be a tenth of a small solve's time.
    for name in [argv[0]] if argv and argv[0] in _COMMANDS else _COMMANDS:
        handler, add_flags, summary = _COMMANDS[name]
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(
            name, help=summary, description=description, allow_abbrev=False
        )
        command.set_defaults(handler=handler)
        add_flags(command)
        command.add_argument("--json", action="store_true", help="print one JSON object")
    return parser.parse_args(_attach_negatives(argv))


def _attach_negatives(argv: list[str]) -> list[str]:
    """Write `--flag -5..9` as `--flag=-5..9`, or argparse would take the value for a flag."""
    words: list[str] = []
    for word in argv:
        if words and re.fullmatch("--[a-z-]+", words[-1]) and re.match(r"-[0-9.]", word):
            words[-1] += f"={word}"
        else:
            words.append(word)
    return words
