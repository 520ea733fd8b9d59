"""A parser whose errors are eggsect's own, and whose numbers are read as people type them."""

from __future__ import annotations

import re
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Callable
from itertools import takewhile

from eggsect.errors import EggsectError, InputError
from eggsect.inputs.numbers import read_count

TYPE_CHECKING = False  # Importing typing would slow the start of every command.
if TYPE_CHECKING:
    from fractions import Fraction
    from typing import Any, NoReturn


def reader(flag: str, read: Callable[[str, str], object]) -> Callable[[str], object]:
    def convert(text: str) -> object:
        try:
            return read(flag, text)
        except InputError as error:
            # argparse would replace a ValueError's message with its own.
            raise EggsectError(error) from None

    return convert


def _read_cost_and_unit(flag: str, text: str) -> tuple[Fraction, bool]:
    """The cost, and whether it was typed as a time. No other cost ends in a letter."""
    from eggsect.inputs.amounts import read_cost  # Slow to import, and solve has no costs.

    return read_cost(flag, text), text.rstrip()[-1].isalpha()


def text_flag(group: Any, usage: str, help: str, **more: Any) -> None:
    """`usage` is the flag's names, and then a name for its value."""
    *names, metavar = usage.split()
    group.add_argument(*names, metavar=metavar, help=help, **more)


class _StoreOnce(Action):
    """As argparse's own, which would drop the earlier of two values without a word."""

    given = False

    def __call__(self, parser: object, args: Namespace, value: object, flag: object = None) -> None:
        if self.given and value != getattr(args, self.dest):
            raise InputError(f"{flag} is given twice, with different values; give it once")
        self.given = True
        setattr(args, self.dest, value)


class Parser(ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        for name in (None, "store"):
            self.register("action", name, _StoreOnce)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see '{self.prog} --help'")

    def refuse_mistyped(self, words: list[str], hint: str, run: Callable[[], Parser]) -> None:
        """`run` makes the parser of that command, which has the most flags."""
        known = self._option_string_actions
        for flag in (word.partition("=")[0] for word in takewhile("--".__ne__, words)):
            is_a_flag = re.fullmatch(r"--?[A-Za-z][\w-]{2,}", flag) and flag[:2] != "-o"
            if is_a_flag and flag not in known:
                from difflib import get_close_matches

                if flag in run()._option_string_actions:
                    self.error(f"{flag} is a flag of 'eggsect run', and not of '{self.prog}'")
                for nearest in get_close_matches(flag.lower(), known, 1):
                    self.error(f"there is no {flag}; the nearest flag is {nearest}{hint}")

    def count(self, flag: str, help: str, **more: Any) -> None:
        self.add_argument(flag, type=reader(flag, read_count), help=help, metavar="N", **more)

    def cost(self, flag: str, help: str) -> None:
        read = reader(flag, _read_cost_and_unit)
        self.add_argument(flag, type=read, help=help, metavar="C", default=(1, False))
