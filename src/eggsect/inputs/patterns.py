"""A user's regular expression, compiled so that it can be given a time limit."""

import math
import re
from typing import TYPE_CHECKING

from eggsect.errors import InputError, quoted

if TYPE_CHECKING:
    from regex import Pattern

_MOST_REPEATS = 100_000  # The regex library writes each repeat out, at some 200 bytes apiece.
_LEADING_RUN = re.compile(
    r"(\()? (?P<character> \. | \\[dDsSwW] | \[ \^? (?: \\. | [^]\[\\] )+ \] ) [*+]\??"
    r"(?(1) \) (?![*+?{]) )",
    re.VERBOSE,
)
_ESCAPE_OR_BRACE = re.compile(r"\\[pPN]\{|\\.|\{(?![0-9,]+\})")
_BACK_REFERENCE = re.compile(r"\\[1-9g]|\(\?P=")


def compiled(name: str, pattern: str) -> "Pattern[str]":
    """^ and $ match at each line."""
    import regex  # Slow to import, and most searches have no pattern.

    problem = f"{name} can't read {quoted(pattern)} as a regular expression"
    if _repeats(pattern) > _MOST_REPEATS:
        raise InputError(f"{problem}: it repeats over {_MOST_REPEATS:,} times; use + for the count")
    # To `re`, a brace that starts no count is plain text. To `regex`, {e} allows errors.
    pattern = _ESCAPE_OR_BRACE.sub(lambda it: r"\{" if it[0] == "{" else it[0], pattern)
    try:
        regex.compile(pattern)
        return regex.compile(_guard(pattern) + pattern, regex.MULTILINE)
    except (regex.error, KeyError, RecursionError, ValueError) as error:
        raise InputError(
            f"{problem}: {error}; put a backslash before punctuation that stands for itself"
        ) from None


def _repeats(pattern: str) -> int:
    """At least the most copies of one character that the pattern's counts call for."""
    counts = re.findall(r"(\)?)(?<!\\)\{([0-9]{1,99})[,}]", pattern)
    of_groups = math.prod(max(1, int(count)) for group, count in counts if group)
    return of_groups * max((int(count) for group, count in counts if not group), default=1)


def _guard(pattern: str) -> str:
    """What keeps `(.*) MB` from reading a long line once for each of its characters.

    If a pattern that opens with a run of some character fails at the start of that run, it fails
    further in too. So only try where a run starts, or where the last match ended.
    """
    run = _LEADING_RUN.match(pattern)
    return rf"(?:\G|(?<!{run['character']}))" if run and not _BACK_REFERENCE.search(pattern) else ""
