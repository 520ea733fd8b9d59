"""A list of values, as people save it."""

import json
import re
from collections.abc import Callable
from itertools import filterfalse

from eggsect.errors import InputError, quoted

MAX_LIST_BYTES = 64 * 2**20
# Linux's limit on one variable of the environment, with its name and its closing NUL.
MAX_VALUE_BYTES = 2**17 - len("EGGSECT_VALUE=\0")

# Zero-width marks and DOS's end-of-file mark, besides the spaces that `strip` knows.
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060\x1a"
# A plain word as a program's source has it, or any text as a spreadsheet quotes it.
_WRAPPED = re.compile(r"""(?:('?)([\w.+:/@~=-]+)\1|"([^"]+)")[,; ]*""")


def too_large(name: str) -> InputError:
    return InputError(f"{name} is over {MAX_LIST_BYTES >> 20} MB; use --range, or a shorter list")


def read_list(
    name: str,
    data: bytes,
    notify: Callable[[str], None] = lambda _: None,
    *,
    for_command: bool = False,
) -> list[str]:
    """The values in a file, in order. `notify` is told if they did not stand one to a line."""
    if len(data) > MAX_LIST_BYTES:
        raise too_large(name)
    values = _values(name, data, notify)
    if not _is_text("".join(values)):
        value = next(filterfalse(_is_text, values))
        raise InputError(
            f"{name}: {quoted(value)} holds a code that no command can be given; remove that code"
        )
    # A character takes up to four bytes, so only a long value needs to be measured.
    for value in (it for it in values if len(it) > MAX_VALUE_BYTES // 4) if for_command else ():
        if len(_encoded(value)) > MAX_VALUE_BYTES:
            raise InputError(
                f"{name}: {quoted(value)} is over the {MAX_VALUE_BYTES:,} bytes that a command can "
                "be given; put each value in a file, and list the files"
            )
    return values


def _encoded(text: str) -> bytes:
    """As a command receives it. The codes DC80 to DCFF stand for the bytes of a file's name."""
    return text.encode("utf-8", "surrogateescape")


def _is_text(text: str) -> bool:
    """JSON can spell a NUL, or half of a surrogate pair."""
    try:
        return b"\0" not in _encoded(text)
    except UnicodeEncodeError:
        return False


def _values(name: str, data: bytes, notify: Callable[[str], None]) -> list[str]:
    lines = _lines(name, _decode(name, data))
    values = list(filter(None, lines))
    if not values:
        raise InputError(f"{name} is empty; give one value a line, safest first")
    for layout, read in _LAYOUTS.items():
        if found := read(name, values):
            notify(f"Read {name} as {layout}.")
            return _distinct(name, found, "value")
    if len(set(values)) < len(values):
        _distinct(name, lines, "line")
    return values


def _split_lines(text: str) -> list[str]:
    for line_end in ("\r\n", "\r", "\x85", "\u2028", "\u2029"):
        text = text.replace(line_end, "\n")
    return text.split("\n")


def _lines(name: str, text: str) -> list[str]:
    """Every line without its outer spaces, and empty if it is a comment or a Markdown fence."""
    if "\0" in text:
        line = len(_split_lines(text[: text.index("\0")]))
        raise InputError(f"{name}, line {line}: this is not text; save it as plain UTF-8")
    lines = list(map(str.strip, _split_lines(text)))
    if any(mark in text for mark in _INVISIBLE):
        lines = [line.strip(_INVISIBLE).strip() for line in lines]
    if "#" in text or "```" in text:
        lines = ["" if line[:2].rstrip() == "#" or line[:3] == "```" else line for line in lines]
    return lines


def _decode(name: str, data: bytes) -> str:
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = len(_split_lines(data[: error.start].decode(encoding, "replace")))
        raise InputError(
            f"{name}, line {line}: can't tell the encoding; save the file as UTF-8"
        ) from None


def _distinct(name: str, values: list[str], unit: str) -> list[str]:
    places: dict[str, int] = {}
    for place, value in enumerate(values, 1):
        if value and places.setdefault(value, place) != place:
            raise InputError(
                f"{name}, {unit} {place}: {quoted(value)} repeats {unit} {places[value]}; "
                "give each value once, with nothing else on its line"
            )
    return list(places)


def _json_array(name: str, lines: list[str]) -> list[str] | None:
    if not (lines[0].startswith("[") and lines[-1].endswith("]")):
        return None
    try:
        items = json.loads("\n".join(lines), parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        if lines[0] != "[" and (len(lines) > 1 or "," not in lines[0]):
            return None  # The values have brackets of their own.
        items = None
    if not items or not all(isinstance(it, str) and it for it in items):
        raise InputError(
            f"{name} looks like a JSON array, but not one of numbers or strings; "
            "give one bare value a line, or ask the tool that printed it for JSON"
        )
    return list(items)


def _pip_index(name: str, lines: list[str]) -> list[str] | None:
    label = "Available versions:"
    listed = next((line for line in lines[:9] if line.startswith(label)), "")
    return listed.removeprefix(label).replace(",", " ").split()[::-1]


def _one_line(name: str, lines: list[str]) -> list[str] | None:
    """Nobody searches a single value, so one line that can be split is a list."""
    if len(lines) > 1 or not re.search(r"[\s,;]", lines[0]):
        return None
    line = lines[0].rstrip(",;")
    separator = next(it for it in (";", ", ", r"\s", ",", "$") if re.search(it, line))
    values = [value for part in re.split(separator, line) if (value := part.strip())]
    if re.fullmatch("[0-9]{1,3},0[0-9][0-9]", line):
        return None
    if separator == "," and any(re.fullmatch("0[0-9][0-9]", value) for value in values):
        raise InputError(
            f"{name} is one line, whose commas may separate values or thousands; "
            "give one value a line"
        )
    return _unwrapped(name, values) or values


def _unwrapped(name: str, values: list[str]) -> list[str] | None:
    """Without the quotes or the closing comma that every one of the values has, if they do."""
    quoted_alike = all(value[0] in "\"'" for value in values)
    separated = len(values) > 1 and all(value[-1] in ",;" for value in values[:-1])
    if not (quoted_alike or separated):
        return None
    bare = [match[2] or match[3] for match in map(_WRAPPED.fullmatch, values) if match]
    return bare if len(set(bare)) == len(values) else None


_LAYOUTS = {
    "a JSON array": _json_array,
    "pip's list of versions, and put the oldest first": _pip_index,
    "one line of values": _one_line,
    "values in quotes or with commas; a JSON array of strings would keep those": _unwrapped,
}
