"""Numbers with units: the one reader of times and sizes, for flags, ranges and lists."""

import re
from decimal import Context, Decimal
from fractions import Fraction
from operator import index
from typing import Any, NamedTuple

from eggsect.errors import InputError, quoted
from eggsect.inputs.numbers import read_fraction
from eggsect.puzzle.costs import exact_cost

# Each style's units, from the smallest up.
SIZE_STYLES = (
    (1024, ("B", "K", "M", "G", "T", "P")),
    (1024, ("B", "KiB", "MiB", "GiB", "TiB", "PiB")),
    (1024, ("B", "Ki", "Mi", "Gi", "Ti", "Pi")),
    (1000, ("B", "kB", "MB", "GB", "TB", "PB")),
)
BYTES = {unit: base**power for base, units in SIZE_STYLES for power, unit in enumerate(units)}
SECONDS = {"ns": Fraction(1, 10**9), "us": Fraction(1, 10**6), "ms": Fraction(1, 1000)}
SECONDS |= {"s": Fraction(1), "m": Fraction(60), "h": Fraction(3600), "d": Fraction(86400)}
_SAME_AS = {"\u00b5s": "us", "\u03bcs": "us", "sec": "s", "min": "m"}
_LARGEST_FLOAT = 10**300
_TIME_PART = r"([0-9][0-9.,_]{0,40}|\.[0-9]{1,40}) ?([^\W\d_]{1,3}) ?"


class Amount(NamedTuple):
    """A number, and the unit that stood beside it. Only NaN and the infinities are floats."""

    number: Fraction | float
    unit: str = ""

    @property
    def for_json(self) -> float | None:
        if not -_LARGEST_FLOAT < self.number < _LARGEST_FLOAT:
            return None
        return int(self.number) if self.number == int(self.number) else float(self.number)


def usual(unit: str) -> str:
    """The spelling that the tables have."""
    return _SAME_AS.get(unit, unit)


def split(name: str, text: str) -> tuple[str, str]:
    """A number, and the letters after it. A time in several units comes in the finest of them.

    >>> split("x", "1.5 GiB"), split("x", "1h30m"), split("x", "1m500ms")
    (('1.5', 'GiB'), ('90', 'min'), ('60500', 'ms'))
    """
    text = text.strip()
    if re.fullmatch(f"(?:{_TIME_PART}){{2,}}", text):
        parts = [(number, usual(unit)) for number, unit in re.findall(_TIME_PART, text)]
        if all(unit in SECONDS for _, unit in parts):
            finest = min((unit for _, unit in parts), key=SECONDS.__getitem__)
            seconds = sum(read_fraction(name, number) * SECONDS[unit] for number, unit in parts)
            top, bottom = (seconds / SECONDS[finest]).as_integer_ratio()
            return f"{Context(prec=200).divide(top, bottom):f}", "min" if finest == "m" else finest
    found = re.fullmatch(r"(.*[0-9]) ?([^\W\d_]{1,8})", text)
    return (found[1], found[2]) if found else (text, "")


def read_cost(name: str, text: str) -> Fraction:
    """A positive number, a fraction such as 1/3, or a time such as 1h30m, in seconds."""
    number, unit = split(name, text)
    if (unit and usual(unit) not in SECONDS) or re.search("[a-df-wyzA-DF-Z]", number):
        raise InputError(f"{name} can't read {quoted(text)}; write it like 2.5, 90s, 10m or 1h30m")
    fraction = re.fullmatch("([0-9]+)/(0*[1-9][0-9]*)", text.strip())
    top, bottom = fraction.groups() if fraction else (number, "1")
    cost = read_fraction(name, top) / read_fraction(name, bottom)
    return exact_cost(name, cost * SECONDS[usual(unit) or "s"])


def exact(number: Any) -> Fraction | float:
    """A float means the decimal that it prints as. Only NaN and the infinities stay floats."""
    if hasattr(number, "__index__") and not hasattr(number, "dtype"):
        return Fraction(index(number))
    if isinstance(number, Fraction):
        return number
    if not isinstance(number, Decimal):
        number = number.item() if hasattr(number, "item") else number
        number = Decimal(number if isinstance(number, int) else repr(float(number)))
    if not number.is_finite() or abs(number.adjusted()) > 10_000:
        return float("nan") if number.is_nan() else float(number)
    return Fraction(number)
