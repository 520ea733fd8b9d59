"""The kinds of option: how each is read from a flag, checked from Python, and saved."""

import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from eggsect.errors import InputError, quoted
from eggsect.inputs import patterns, units
from eggsect.inputs.amounts import exact, read_amount, read_cost
from eggsect.inputs.numbers import read_count, read_fraction
from eggsect.numerals import brief
from eggsect.puzzle.checks import count, egg_count, is_boolean
from eggsect.puzzle.costs import exact_cost

from .limits import Limit


def _as_given(name: str, value: Any) -> Any:
    return value


class Kind(NamedTuple):
    """`read` and `check` take the option's name first, for their errors. A switch has no `read`."""

    metavar: str
    read: Callable[[str, str], Any] | None = _as_given
    check: Callable[[str, Any], Any] = _as_given
    save: Callable[[Any], Any] = lambda value: value
    load: Callable[[Any], Any] = lambda value: value
    repeatable: bool = False


def whole(most: int = 10**18) -> Kind:
    def read(flag: str, text: str) -> int:
        if (number := read_count(flag, text, least=1)) > most:
            raise InputError(f"{flag} must be at most {brief(most)}")
        return number

    return Kind("N", read, lambda name, value: count(name, value, least=1))


def choice(*choices: str) -> Kind:
    def check(name: str, value: Any) -> Any:
        if value not in choices:
            raise InputError(f"{name} can't be {value!r}; choose from {', '.join(choices)}")
        return value

    return Kind("|".join(choices), check, check)


def _regex(name: str, pattern: str) -> str:
    patterns.compiled(name, _not_empty(name, pattern))
    return pattern


def _not_empty(name: str, text: str) -> str:
    if not text:
        raise InputError(f"{name} is empty; give it some text, or leave it out")
    return text


def share(read: Callable[[str, str], Fraction], least: str, most: str, keep: type = float) -> Kind:
    """A flag gives it as a percentage, and Python as a number below 1."""

    def check(name: str, value: Any) -> Any:
        if not Fraction(least) <= 100 * checked_number(name, value) <= Fraction(most):
            raise InputError(f"{name} must be from {least}% to {most}%; in Python, 95% is 0.95")
        return keep(value)

    return Kind("P%", lambda flag, text: check(flag, read(flag, text)), check)


def _read_confidence(flag: str, text: str) -> Fraction:
    number = read_fraction(flag, text.strip().removesuffix("%"))
    return number / 100 if "%" in text or number > 1 else number


def read_limit(flag: str, text: str) -> Limit:
    at_most = flag == "--at-most"
    if found := re.fullmatch(r"(.*%)\s*of\s+(\{\}|first)", text.strip().lower()):
        return Limit(checked_number(flag, _read_percentage(flag, found[1])), at_most, "", found[2])
    number, unit = None, None
    with suppress(InputError):
        number, unit = read_amount(flag, text)
    if number is None or (unit and not units.is_unit(unit)):
        raise InputError(
            f"{flag} can't read {quoted(text)}; write it like 2.5, 900ms, 2GiB, 5k, 5%, "
            "'98% of {}' or '150% of first', and leave out any other unit, such as /s"
        )
    return Limit(checked_number(flag, number), at_most, unit or "")


def checked_number(name: str, number: Any) -> Fraction:
    if is_boolean(number) or not hasattr(number, "__float__"):
        raise TypeError(f"{name} must be a number, not {type(number).__name__}")
    number = exact(number)
    if not isinstance(number, Fraction) or max(map(abs, number.as_integer_ratio())) > 10**1000:
        raise InputError(f"{name} must be a finite number of at most 1000 digits")
    return number


def _read_percentage(flag: str, text: str) -> Fraction:
    if not text.strip().endswith("%"):
        raise InputError(f"{flag} can't tell what {quoted(text)} is; write a percentage, as in 10%")
    return read_fraction(flag, text.strip()[:-1]) / 100


def several(kind: Kind) -> Kind:
    return Kind(kind.metavar, kind.read, lambda _, items: tuple(items), load=tuple, repeatable=True)


SWITCH = Kind("", None, lambda _, value: bool(value))
CONFIDENCE = share(_read_confidence, "50", "99.99")
RELIABILITY = share(_read_confidence, "50", "99.9")
LIMITS = several(Kind("N", read_limit))._replace(
    save=lambda limits: [[str(bound), *rest] for bound, *rest in limits],
    load=lambda limits: tuple(Limit(Fraction(bound), *rest) for bound, *rest in limits),
)
MARGIN = share(_read_percentage, "0", "99.99", Fraction)._replace(save=str, load=Fraction)
MIN_CHANGE = share(_read_percentage, "0.1", "99.99")
VALUE = Kind("VALUE")
SHELL = Kind("SHELL")
TEXT = Kind("TEXT", _not_empty)
PATTERNS = several(Kind("REGEX", _regex))
EGGS = whole()._replace(check=lambda _, eggs: egg_count(eggs, floors=1))
COST = Kind("C", read_cost, exact_cost, str, Fraction)
TIME = Kind("T", read_cost, lambda name, value: float(exact_cost(name, value)))
