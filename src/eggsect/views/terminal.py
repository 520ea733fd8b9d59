"""Printing with rich: text stays text, and nothing is cut to fit the window."""

import os
import textwrap
from collections.abc import Iterable, Iterator, Sequence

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


def show(parts: Iterable[RenderableType]) -> None:
    out = console()
    for part in parts:
        out.print(part, overflow="fold")


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[int] = (0,)
) -> Table:
    """Columns aligned to the right, except those numbered in `left`."""
    made = Table(box=None, pad_edge=False, header_style="bold")
    for column, heading in enumerate(headings):
        made.add_column(heading, justify="left" if column in left else "right", overflow="fold")
    for row in rows:
        made.add_row(*row)
    return made


def outline(rows: Iterable[tuple[int, str]]) -> Iterator[str]:
    """Lines for (depth, text) rows. Where the indent would crowd out the text, it is a number."""
    out = console()
    guide = "|  " if out.options.ascii_only else "\u2502  "
    for depth, text in rows:
        indent = guide * depth if len(guide) * depth <= out.width // 2 else f"[{depth}] "
        width = max(out.width, len(indent) + 10)
        yield from textwrap.wrap(
            text, width, initial_indent=indent, subsequent_indent=f"{indent}  "
        )
