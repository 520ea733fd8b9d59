"""A table of limits as a picture: each row's last pass against the row."""

import math
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from eggsect.record import Outcome
from eggsect.tables.rows import numbers
from eggsect.views.markup import tag
from eggsect.views.search.picture import (
    LABEL_GAP,
    MARGIN,
    MARKS,
    WIDTH,
    captions,
    framed,
    label,
    shortened,
    slanted,
    text,
)
from eggsect.views.text import printable

from .text import Row, remarks

_HEIGHT = 320
_LONGEST_LABEL = 16
_CHARACTER = 7.5
_LOG_FROM = 8  # An axis whose ends are this many times apart is logarithmic.
_SHAPES = {
    "found": ("pass", MARKS[Outcome.PASS], ""),
    "gradual": ("pass", MARKS[Outcome.PASS], ""),
    "all_pass": (
        "pass",
        "m0-7l6 11h-12z",
        "A triangle: every value passed, so the limit is beyond.",
    ),
    "all_fail": ("fail", MARKS[Outcome.FAIL], "A cross: every value failed."),
}
_UNSETTLED = "skip", MARKS[Outcome.SKIP], "A diamond: not settled, but this value passed."


class Axis(NamedTuple):
    """Places from 0 to 1, and words for how they were chosen."""

    places: list[float]
    scale: str


def _axis(amounts: Sequence[float] | None, order: Sequence[int]) -> Axis:
    """To scale if there are `amounts`, and otherwise evenly, by `order`."""
    scale = ""
    if amounts is None:
        ranks = {key: rank for rank, key in enumerate(sorted(set(order)))}
        amounts = [ranks[key] for key in order]
    elif 0 < min(amounts) * _LOG_FROM <= max(amounts):
        amounts, scale = [*map(math.log, amounts)], " (log scale)"
    low, span = min(amounts), max(amounts) - min(amounts)
    return Axis([(amount - low) / span if span else 0.5 for amount in amounts], scale)


def _plotted(row: Row) -> int | None:
    finding = row.report.finding
    return finding.first_fail if finding.status == "all_fail" else finding.last_pass


def _apart(places: dict[float, str], gap: float) -> dict[float, str]:
    """As many of these labels as fit."""
    kept, last = {}, -math.inf
    for place in sorted(places):
        if place - last >= gap:
            kept[last := place] = places[place]
    return kept


def picture(name: str, rows: list[Row]) -> str:
    headline = f"The last pass for each {name}"
    points = [(row, index) for row in rows if (index := _plotted(row)) is not None]
    absent = [row.text for row in rows if _plotted(row) is None]
    facts = [f"Nothing has passed for {', '.join(absent)}."] * bool(absent)
    parts, top = captions(headline, facts, remarks(name, rows))
    if not points:
        return framed(headline, parts, top)
    along = numbers([row.text for row, _ in points])
    heights = None if rows[0].report.are_commits else numbers([r.report.at(i) for r, i in points])
    across, up = _axis(along, range(len(points))), _axis(heights, [index for _, index in points])
    names = [shortened(row.text, _LONGEST_LABEL) for row, _ in points]
    limits = [label(row.report, index, _LONGEST_LABEL) for row, index in points]
    left = MARGIN + 10 + _CHARACTER * max(*map(len, limits), len(names[0]) // 2)
    right, bottom = WIDTH - MARGIN, top + 20 + _HEIGHT
    xs = [round(left + 20 + (right - left - 40) * place, 1) for place in across.places]
    ys = [round(bottom - 16 - (_HEIGHT - 26) * place, 1) for place in up.places]

    parts.append(text(f"Last pass{up.scale}", "note", MARGIN, top + 6))
    for y, limit in _apart(dict(zip(ys, limits, strict=True)), LABEL_GAP - 2).items():
        parts.append(tag("path", class_="grid", d=f"M{left} {y}H{right}"))
        parts.append(text(limit, "value", left - 8, y + 4))
    for x, row_name in _apart(dict(zip(xs, names, strict=True)), LABEL_GAP).items():
        parts.append(tag("path", class_="grid", d=f"M{x} {top + 20}V{bottom}"))
        parts.append(slanted(row_name, "value", x, bottom))
    parts.append(tag("path", class_="axis", d=f"M{left} {bottom}H{right}"))
    if along:
        line = " ".join(f"{x},{y}" for x, y in sorted(zip(xs, ys, strict=True)))
        parts.append(tag("polyline", class_="axis curve", points=line))
    notes: dict[str, None] = {}
    for (row, index), x, y in zip(points, xs, ys, strict=True):
        style, shape, note = _SHAPES.get(row.report.finding.status, _UNSETTLED)
        tip = tag("title", escape(printable(f"{name}={row.text}: {row.report.at(index)}")))
        parts.append(tag("path", tip, class_=style, d=f"M{x} {y}{shape}"))
        notes[note] = None
    y = bottom + 36 + 6.5 * max(map(len, names))
    parts.append(text(shortened(name, 60) + across.scale, "tick", (left + right) / 2, y))
    for note in filter(None, notes):
        parts.append(text(note, "note", MARGIN, y := y + 20))
    return framed(headline, parts, y)
