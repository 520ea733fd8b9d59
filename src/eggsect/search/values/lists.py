"""A list of values, as people save it."""

import codecs
import re

from eggsect.errors import InputError

MAX_LIST_BYTES = 64 * 2**20

# UTF-32's mark begins with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_LINE_END = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
# Zero-width marks and DOS's end-of-file mark, besides the spaces that `strip` knows.
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060\x1a"


def read_list(name: str, data: bytes) -> list[str]:
    """The values in a file with one a line, in order, however it was saved."""
    if len(data) > MAX_LIST_BYTES:
        raise InputError(
            f"{name} is over {MAX_LIST_BYTES >> 20} MB; use --range, or a shorter list"
        )
    lines: dict[str, int] = {}
    for number, line in enumerate(_LINE_END.split(_decode(name, data)), 1):
        value = line.strip().strip(_INVISIBLE).strip()
        if "\0" in value:
            raise InputError(f"{name}, line {number}: this is not text; save it as plain UTF-8")
        if value and lines.setdefault(value, number) != number:
            raise InputError(
                f"{name}, line {number}: {value[:60]!r} repeats line {lines[value]}; remove one"
            )
    if not lines:
        raise InputError(f"{name} is empty; give one value a line, safest first")
    return list(lines)


def _decode(name: str, data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and 4 * data.count(0) > len(data):
        # UTF-16 without a mark: Latin letters and digits have one zero byte each.
        encoding = "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = len(_LINE_END.split(data[: error.start].decode(encoding, "replace")))
        raise InputError(
            f"{name}, line {line}: can't tell the encoding; save the file as UTF-8"
        ) from None
