"""A list of values, as people save it."""

import codecs
import json
import re
from collections.abc import Callable

from eggsect.errors import InputError, quoted
from eggsect.inputs import ordering

MAX_LIST_BYTES = 64 * 2**20

# UTF-32's mark begins with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Zero-width marks and DOS's end-of-file mark, besides the spaces that `strip` knows.
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060\x1a"
_HEADINGS = re.compile("(value|version|tag|name|commit|hash|sha|size|release|id|revision)s?")
# Words that can really stand before the numbers, as the safest setting.
_SETTINGS = {"auto", "base", "baseline", "default", "disabled", "min", "none", "off", "stock"}
_SAMPLE = 200


def too_large(name: str) -> InputError:
    return InputError(f"{name} is over {MAX_LIST_BYTES >> 20} MB; use --range, or a shorter list")


def read_list(name: str, data: bytes, notify: Callable[[str], None] = lambda _: None) -> list[str]:
    """The values in a file, in order. `notify` is told if they did not stand one to a line."""
    if len(data) > MAX_LIST_BYTES:
        raise too_large(name)
    lines = _lines(name, _decode(name, data))
    values = list(filter(None, lines))
    if not values:
        raise InputError(f"{name} is empty; give one value a line, safest first")
    for layout, read in _LAYOUTS.items():
        if (found := read(name, values)) is not None:
            notify(f"Read {name} as {layout}.")
            return _distinct(name, found, "value")
    _refuse_headings(name, values, lines)
    values = _unwrapped(values)
    if len(set(values)) < len(values):
        _distinct(name, lines, "line")
        _distinct(name, values, "value")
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
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and 4 * data.count(0) > len(data):
        # UTF-16 without a mark: Latin letters and digits have one zero byte each.
        encoding = "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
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
                "remove one"
            )
    return list(places)


def _json_array(name: str, lines: list[str]) -> list[str] | None:
    if not (lines[0].startswith("[") and lines[-1].endswith("]")):
        return None
    try:
        items = json.loads("\n".join(lines), parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        if lines[0].endswith("]") and (len(lines) > 1 or "," not in lines[0]):
            return None  # Each value has brackets of its own.
        items = None
    if not items or not all(isinstance(it, str) and it and "\0" not in it for it in items):
        raise InputError(
            f"{name} looks like a JSON array, but not one of numbers or strings; "
            "give one value a line"
        )
    return list(items)


def _pip_index(name: str, lines: list[str]) -> list[str] | None:
    label = "Available versions:"
    listed = next((line for line in lines[:9] if line.startswith(label)), None)
    return None if listed is None else listed.removeprefix(label).replace(",", " ").split()[::-1]


def _one_line(name: str, lines: list[str]) -> list[str] | None:
    """Nobody searches a single value, so one line that can be split is a list."""
    if len(lines) > 1 or not re.search(r"[\s,;]", lines[0]):
        return None
    line = lines[0].rstrip(",;")
    separator = next(it for it in (";", ", ", r"\s", ",", "$") if re.search(it, line))
    values = [value for part in re.split(separator, line) if (value := part.strip())]
    if separator == "," and any(re.fullmatch("0[0-9][0-9]", value) for value in values):
        raise InputError(
            f"{name} is one line, whose commas may separate values or thousands; "
            "give one value a line"
        )
    return _unwrapped(values) if values else None


_LAYOUTS = {
    "a JSON array": _json_array,
    "pip's list of versions, and put the oldest first": _pip_index,
    "one line of values": _one_line,
}


def _unwrapped(values: list[str]) -> list[str]:
    """Without what a spreadsheet or a program's source puts around every one of the values."""
    if len(values) > 1 and all(value[-1] in ",;" for value in values[:-1]):
        values = [bare for value in values if (bare := value.rstrip(",; "))]
    if all(re.fullmatch(r"""(["'])[^"']+\1""", value) for value in values):
        values = [value[1:-1] for value in values]
    return values


def _refuse_headings(name: str, values: list[str], lines: list[str]) -> None:
    first, rest = values[0], _unwrapped(values[1:_SAMPLE])
    word = first.strip("\"',;").lower()
    if len(rest) < 2 or re.search("[0-9]", first) or word in _SETTINGS:
        return
    all_have_digits = all(re.search("[0-9]", value) for value in rest)
    for separator in ",;\t":
        if all_have_digits and all(separator in it.strip(separator) for it in (first, *rest)):
            raise InputError(
                f"{name} looks like a table with the header {quoted(first)}; "
                "give one column of it, without the header"
            )
    body = [value for value in rest if re.search("[0-9]", value)]
    numeric = len(body) >= max(2, len(rest) - 3) and rest[-len(body) :] == body
    if _HEADINGS.fullmatch(word) or (
        numeric and (ordering.as_numbers(body) or None not in ordering.as_versions(body))
    ):
        raise InputError(
            f"{name}, line {lines.index(first) + 1}: {quoted(first)} looks like a header; delete "
            "it or put '# ' before it. If it is a value, write the list as a JSON array"
        )
