"""Printing with rich: text stays text, and nothing is cut to fit the window."""

import locale
import os
import textwrap
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich.console import Console, RenderableType
from rich.table import Table


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1, which here means "no boundary".


def console(*, stderr: bool = False) -> Console:
    made = _Console(
        stderr=stderr,
        markup=False,
        highlight=False,
        emoji=False,
        color_system=None if os.environ.get("NO_COLOR") else "auto",
    )
    if not made.is_terminal and "COLUMNS" not in os.environ:
        made.width = 1000  # A pipe has no window to fit.
    return made


def show(paragraphs: Iterable[RenderableType]) -> None:
    out = console()
    for number, paragraph in enumerate(paragraphs):
        if number:
            out.print()
        out.print(paragraph, overflow="fold")


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[int] = (0,)
) -> RenderableType:
    """Columns aligned to the right, except those in `left`; or a list, if words would be split."""
    rows = list(rows)
    columns = list(zip_longest(headings, *rows, fillvalue=""))
    longest_word = max(len(word) for column in columns for word in " ".join(column).split())
    # rich narrows the widest columns evenly, so none may need to go below the longest word.
    needed = sum(min(max(map(len, column)), longest_word) + 2 for column in columns) - 2
    if needed > console().width:
        labelled = (map(": ".join, zip(headings, row, strict=False)) for row in rows)
        return "\n".join(map("\n  ".join, labelled))
    made = Table(box=None, pad_edge=False, header_style="bold")
    for column, heading in enumerate(headings):
        made.add_column(heading, justify="left" if column in left else "right", overflow="fold")
    for row in rows:
        made.add_row(*row)
    return made


def outline(rows: Iterable[tuple[int, str]]) -> str:
    """Lines for (depth, text) rows. Where the indent would crowd out the text, it is a number."""
    out = console()
    # In the C locale Python writes UTF-8 anyway, so the locale is asked as well.
    plain = out.options.ascii_only or "utf" not in locale.getencoding().lower()
    guide = "|  " if plain else "\u2502  "
    lines = []
    for depth, text in rows:
        indent = guide * depth if len(guide) * depth <= out.width // 2 else f"[{depth}] "
        width = max(out.width, len(indent) + 10)
        lines += textwrap.wrap(text, width, initial_indent=indent, subsequent_indent=f"{indent}  ")
    return "\n".join(lines)
