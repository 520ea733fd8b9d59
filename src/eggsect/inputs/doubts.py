"""Reasons to doubt that the values are what their author meant."""

import re
from collections.abc import Sequence
from decimal import Decimal
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from eggsect.inputs.ordering import Disorder, disorder
from eggsect.inputs.sources import Listed, Range, Source

_HEADINGS = re.compile("(value|version|tag|name|commit|hash|sha|size|release|id|revision)s?")
# Words that often stand before the numbers, as the safest setting.
_SETTINGS = {"auto", "base", "baseline", "default", "disabled", "min", "none", "off", "stock"}
_SAMPLE = 200
_SHOWN = 3
_LAYOUT = re.compile(
    r"""
    ^([-*+>\u2022\u2013\u25e6]|[0-9]+[.)])\s   # A bullet or a number, and then a space
    | ^[\u2022\u25e6|] | \s[|\u2502]\s | \t | \S\s{2,}\S   # Columns
    | ^\[?["'].*["'][,:] | ^//\s | ^`.*`$   # Source code or Markdown
    """,
    re.VERBOSE,
)


class MaybeHeader(NamedTuple):
    line: str


class NotBare(NamedTuple):
    """The first few of the values that seem to hold some of a page's or a tool's layout."""

    items: tuple[str, ...]


class OddRange(Enum):
    MAYBE_VERSIONS = auto()  # 3.8..3.13
    MANY_POWERS = auto()  # 1e-5..1e-1
    MISSES_MULTIPLES = auto()  # 1..4096 in steps of 8


ValuesDoubt = Disorder | MaybeHeader | NotBare | OddRange


def doubts_about(source: Source | None) -> list[ValuesDoubt]:
    found: list[ValuesDoubt | None] = []
    if isinstance(source, Listed):
        found = [_not_bare(source.items) or _header(source.items), disorder(source.items)]
    elif isinstance(source, Range) and source.last and not (source.ratio or source.unit):
        found = [_of_range(source.first, source.last, source.step)]
    return [doubt for doubt in found if doubt]


def of_python_values(values: object) -> list[ValuesDoubt]:
    """Only a list of strings can mislead, and reversing one is how Python looks for a fix."""
    if not (isinstance(values, list | tuple) and all(isinstance(it, str) for it in values)):
        return []
    found = disorder(values)
    return [found] if found and not found.falls else []


def _not_bare(items: Sequence[str]) -> NotBare | None:
    odd = tuple(filter(_holds_layout, items[:_SAMPLE]))
    return NotBare(odd[:_SHOWN]) if odd else None


def _holds_layout(item: str) -> bool:
    """A bracket without its partner shows that a structure was cut into pieces."""
    is_piece = sum(map(item.count, "[{(")) != sum(map(item.count, "]})"))
    return is_piece or bool(_LAYOUT.search(item))


def _header(items: Sequence[str]) -> MaybeHeader | None:
    word = items[0].strip("\"',;").lower()
    if len(items) < 3 or re.search("[0-9]", word) or word in _SETTINGS:
        return None
    # A title and a line of units may stand above the values too.
    body = items[min(3, len(items) - 2) : _SAMPLE]
    numbers_follow = all(re.search("[0-9]", item) for item in body)
    return MaybeHeader(items[0]) if numbers_follow or _HEADINGS.fullmatch(word) else None


def _of_range(first: str, last: str, size: str) -> OddRange | None:
    low, high, step = (Fraction(Decimal(text)) for text in (first, last, size))
    (whole, _, minor), (last_whole, _, last_minor) = first.partition("."), last.partition(".")
    finest = step == Fraction(1, 10 ** max(len(minor), len(last_minor)))
    could_be_versions = whole == last_whole and minor and last_minor and last_minor[0] != "0"
    if finest and could_be_versions and len(minor) < len(last_minor) and high <= low:
        return OddRange.MAYBE_VERSIONS
    if finest and step < 1 and min(low, high) == step and max(low, high) >= 1000 * step:
        return OddRange.MANY_POWERS
    if step > 1 and abs(low) == 1 and high % step == 0 and abs(high) > 2 * step:
        return OddRange.MISSES_MULTIPLES
    return None
