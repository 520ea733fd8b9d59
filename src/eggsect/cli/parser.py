"""Every command, and the flags of those that solve the puzzle."""

from __future__ import annotations

import re
from argparse import Namespace
from collections.abc import Callable, Iterable

from eggsect import __version__

from .flags import Parser, text_flag

_METHODS = "recursion, table, memo, moves, moves-1d, binomial, two-eggs or fast"
TAKE_A_COMMAND = ("run", "resume", "sweep")
_NUMBERS = "Counts may be written 1000000, 1_000_000, 1,000,000, 1e6, 10^6 or 10**6."


def _solve(parser: Parser) -> None:
    parser.epilog = _NUMBERS
    parser.count("--eggs", "eggs that may break")
    parser.count("--floors", "floors in the building")
    parser.count("--drops", "drops allowed")
    text_flag(parser, "--method NAME", f"how to find the drops: {_METHODS} (the default)")


def _plan(parser: Parser) -> None:
    parser.epilog = _NUMBERS
    parser.count("--eggs", "eggs that may break (default: unlimited)")
    parser.count("--floors", "floors in the building", required=True)
    parser.cost("--pass-cost", "cost of a drop that the egg survives: 2.5, 90s, 10m (default: 1)")
    parser.cost("--fail-cost", "cost of a drop that breaks it (default: 1)")
    parser.add_argument("--tree", action="store_true", help="also print the decision tree")
    text_flag(parser, "-o --output FILE", "write the tree as .svg or .dot, or a page as .html")


def _explain(parser: Parser) -> None:
    parser.epilog = _NUMBERS
    parser.count("--eggs", "eggs that may break", required=True)
    parser.count("--floors", "floors in the building", required=True)
    parser.add_argument("--method", metavar="NAME", help=f"{_METHODS} (default: compare them all)")


def _completion(parser: Parser) -> None:
    parser.add_argument("shell", choices=["bash", "zsh", "fish"])


def _search(parser: Parser) -> None:
    from .search_flags import add_flags  # The search's options are slow to import.

    add_flags(parser, parser.get_default("name"))


# name: (handler in this package, what adds its flags, summary)
_COMMANDS: dict[str, tuple[str, Callable[[Parser], None], str]] = {
    "solve": ("solve.solve", _solve, "given two of eggs, floors and drops, find the third"),
    "plan": ("plan.plan", _plan, "show the best floors to drop from"),
    "explain": ("explain.explain", _explain, "show how a method gets its answer, or compare them"),
    "run": ("run.run", _search, "find where a command starts to fail"),
    "resume": ("run.resume", _search, "go on with a search that stopped, or print its result"),
    "sweep": ("sweep.sweep", _search, "find such a limit for each row of a table"),
    "start": ("manual.start", _search, "begin a search whose trials you run by hand"),
    "pass": ("manual.tell", _search, "record that a value passed"),
    "fail": ("manual.tell", _search, "record that a value failed"),
    "skip": ("manual.tell", _search, "record that a value can't be tested"),
    "undo": ("manual.undo", _search, "take back the last result"),
    "status": ("looking.status", _search, "show where a search stands"),
    "log": ("looking.log", _search, "list a search's trials, or write a report or a picture"),
    "completion": ("completion.completion", _completion, "print a script that completes the flags"),
}


def parsers(names: Iterable[str] = _COMMANDS) -> tuple[Parser, list[Parser]]:
    """The whole command's, and then one for each of these commands."""
    parser = Parser(
        prog="eggsect",
        description="Solve the egg dropping puzzle, or search for a real limit with few failures.",
        epilog="Start with: eggsect plan --eggs 2 --floors 36",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"eggsect {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in names:
        handler, add_flags, summary = _COMMANDS[name]
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(
            name, help=summary, description=description, allow_abbrev=False
        )
        command.set_defaults(name=name, handler=handler)
        add_flags(command)
        command.add_argument("--json", action="store_true", help="print one JSON object")
    return parser, [*commands.choices.values()]


def _parser_of_run() -> Parser:
    return parsers(["run"])[1][0]


def parse(argv: list[str]) -> Namespace:
    # Only the chosen command's flags are built, to keep the start quick.
    chosen = argv[0] if argv and argv[0] in _COMMANDS else None
    parser, [command, *_] = parsers([chosen] if chosen else _COMMANDS)
    end = argv.index("--") if chosen in TAKE_A_COMMAND and "--" in argv else len(argv)
    lacks_it = chosen in ("run", "sweep") and end == len(argv)
    hint = "; a trial's command goes after --" if lacks_it else ""
    # Before parsing, which would only say that the flag that was meant is missing.
    (command if chosen else parser).refuse_mistyped(argv[:end], hint, _parser_of_run)
    args, unknown = parser.parse_known_args(_attach_negatives(argv[:end]))
    if unknown:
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
