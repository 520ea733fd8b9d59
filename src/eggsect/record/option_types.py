"""The kinds of option: how each is read from a flag, checked from Python, and saved."""

import re
from collections.abc import Callable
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

MOST_SAVED = 10**18


def _as_given(name: str, value: Any) -> Any:
    return value


def _same(value: Any) -> Any:
    return value


class Kind(NamedTuple):
    """`read` and `check` take the option's name first, for their errors. A switch has no `read`."""

    metavar: str
    read: Callable[[str, str], Any] | None = _as_given
    check: Callable[[str, Any], Any] = _as_given
    save: Callable[[Any], Any] = _same
    load: Callable[[Any], Any] = _same
    repeatable: bool = False


def whole(most: int = MOST_SAVED) -> Kind:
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


def _read_confidence(flag: str, text: str) -> float:
    number = read_fraction(flag, text.strip().removesuffix("%"))
    share = number / 100 if "%" in text or number > 1 else number
    if not Fraction(1, 2) <= share <= Fraction(9999, 10000):
        raise InputError(f"{flag} must be from 50% to 99.99%, not {quoted(text)}; 95 is usual")
    return float(share)


def _check_confidence(name: str, share: Any) -> float:
    if not hasattr(share, "__float__"):
        raise TypeError(f"{name} must be a number such as 0.95, not {type(share).__name__}")
    if not 0.5 <= float(share) <= 0.9999:
        raise InputError(f"{name} must be from 0.5 to 0.9999, not {share}; 0.95 means 95%")
    return float(share)


def read_limit(flag: str, text: str) -> Limit:
    at_most = flag == "--at-most"
    if share := re.fullmatch(r"(.*%)\s*of\s+(\{\}|first)", text.strip().lower()):
        return Limit(checked_bound(flag, _read_percentage(flag, share[1])), at_most, "", share[2])
    if re.search(r"\bof\b|\{|%.", text.strip()):
        raise InputError(
            f"{flag} can't read {quoted(text)}; write it like 5%, '98% of {{}}' or '150% of first'"
        )
    if tail := re.search(r"/\s*[^\W\d]+", text):
        raise InputError(
            f"{flag} can't convert {quoted(tail[0])}; leave that out, and give the number as the "
            "program prints it before that"
        )
    number, unit = read_amount(flag, text)
    if unit and not units.is_unit(unit):
        raise InputError(
            f"{flag} does not know the unit in {quoted(text)}; write one such as 900ms, 2GiB or "
            "5k, or give a plain number in the output's own unit"
        )
    return Limit(checked_bound(flag, number), at_most, unit or "")


def checked_bound(name: str, number: Any) -> Fraction:
    if is_boolean(number) or not hasattr(number, "__float__"):
        raise TypeError(f"{name} must be a number, not {type(number).__name__}")
    limit = exact(number)
    if not isinstance(limit, Fraction) or max(map(abs, limit.as_integer_ratio())) > 10**1000:
        raise InputError(f"{name} must be a finite number of at most 1000 digits")
    return limit


def _read_percentage(flag: str, text: str) -> Fraction:
    if not text.strip().endswith("%"):
        raise InputError(f"{flag} can't tell what {quoted(text)} is; write a percentage, as in 10%")
    return read_fraction(flag, text.strip()[:-1]) / 100


def _read_margin(flag: str, text: str) -> Fraction:
    if not 0 <= (share := _read_percentage(flag, text)) < 1:
        raise InputError(f"{flag} must be from 0% to below 100%, not {quoted(text)}")
    return share


def _read_min_change(flag: str, text: str) -> float:
    return float(min(_read_percentage(flag, text), Fraction(10**9)))


def _check_min_change(name: str, share: Any) -> float:
    if is_boolean(share) or not hasattr(share, "__float__"):
        raise TypeError(f"{name} must be a number such as 0.02, not {type(share).__name__}")
    if not 0.001 <= float(share) < 1:
        raise InputError(
            "the smallest change must be from 0.1% to below 100%; 2% is usual, or in Python, 0.02"
        )
    return float(share)


def _save_fraction(number: Fraction | None) -> str | None:
    return None if number is None else str(number)


def several(kind: Kind) -> Kind:
    return Kind(kind.metavar, kind.read, lambda _, items: tuple(items), load=tuple, repeatable=True)


SWITCH = Kind("", None, lambda _, value: bool(value))
CONFIDENCE = Kind("P", _read_confidence, _check_confidence)
LIMITS = several(Kind("N", read_limit))._replace(
    save=lambda limits: [[str(bound), *rest] for bound, *rest in limits],
    load=lambda limits: tuple(Limit(Fraction(bound), *rest) for bound, *rest in limits),
)
MARGIN = Kind("P%", _read_margin, save=_save_fraction, load=Fraction)
MIN_CHANGE = Kind("P%", _read_min_change, _check_min_change)
VALUE = Kind("VALUE")
SHELL = Kind("SHELL")
TEXT = Kind("TEXT", _not_empty)
PATTERNS = several(Kind("REGEX", _regex))
EGGS = whole()._replace(check=lambda _, eggs: egg_count(eggs, floors=1))
COST = Kind("C", read_cost, exact_cost, _save_fraction, Fraction)
TIME = Kind("T", read_cost, lambda name, value: float(exact_cost(name, value)))
