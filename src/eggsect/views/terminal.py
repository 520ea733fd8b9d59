"""Printing with rich: text stays text, and nothing is cut to fit the window."""

import os
from collections.abc import Iterable, Sequence

from rich.console import Console, RenderableType
from rich.table import Table


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1, which here means "no boundary".


def console(*, stderr: bool = False) -> Console:
    made = _Console(stderr=stderr, markup=False, highlight=False, emoji=False)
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
