"""A search for a change as a picture: each run's number by its value, the levels and the steps."""

from html import escape
from itertools import pairwise
from statistics import quantiles

from eggsect.inputs.amounts import Amount
from eggsect.record import Outcome
from eggsect.record.findings import Changes
from eggsect.search.report import Report
from eggsect.views.markup import tag
from eggsect.views.text import printable
from eggsect.views.ticks import round_ticks

from . import picture
from .observations import how_it_ended, outcome_name, with_unit
from .picture import MARGIN, MARKS, WIDTH, text

_HEIGHT = 280
_LEFT = MARGIN + 70
_LONGEST_LABEL = 14
_SPIKE = "m0-6l5 9h-10z"


def unit_of(report: Report) -> str | None:
    readings = (reading for tried in report.history for reading in tried.end.seen.numbers)
    return next((reading.amount.unit for reading in readings if reading), None)


def number(amount: Amount) -> str:
    """Four digits, which is as many as a noisy number has, or a whole count."""
    for unit, smaller in pairwise(("s", "ms", "us", "ns")):
        if amount.unit == unit and amount.number < 1:
            amount = Amount(amount.number * 1000, smaller)
    size = float(amount.number)
    return with_unit(amount._replace(number=round(size) if size > 1e4 else float(f"{size:.4g}")))


def share(ratio: float) -> str:
    """
    >>> [share(ratio) for ratio in (1.2, 0.9951, 1.0001, 12.34)]
    ['+20.0%', '-0.5%', '+0.0%', 'x12.3']
    """
    return f"{ratio - 1:+z.1%}" if ratio < 10 else f"x{ratio:.3g}"


def drawing(report: Report, top: float) -> tuple[list[str], float]:
    finding, right = report.finding, WIDTH - MARGIN
    assert isinstance(finding, Changes)
    top, bottom = top + 20, top + 20 + _HEIGHT
    places = picture.spread(sorted({tried.position for tried in report.history}))
    x = {index: round(_LEFT + 20 + (right - _LEFT - 40) * at, 1) for index, at in places.items()}
    numbers = [tried.end.seen.measured(()) for tried in report.history]
    ticks = round_ticks(*_extent([it for it in numbers if it], [it for _, it in finding.levels]))

    def y(value: float) -> float:
        height = (min(max(value, ticks[0]), ticks[-1]) - ticks[0]) / (ticks[-1] - ticks[0])
        return round(bottom - 22 - (_HEIGHT - 28) * height, 1)

    parts = []
    for tick in ticks:
        parts.append(tag("path", class_="grid", d=f"M{_LEFT} {y(tick)}H{right}"))
        label = with_unit(Amount(tick, unit_of(report)))
        parts.append(text(label, "value", _LEFT - 8, y(tick) + 4))
    for place, change in enumerate(finding.changes):
        at = x[change.after]
        parts.append(tag("rect", class_="band", x=at - 8, y=top, width=16, height=_HEIGHT))
        parts.append(text(share(change.size.ratio), "tick bound", at, top - 6 - 14 * (place % 2)))
    points = " ".join(f"{x[index]},{y(level)}" for index, level in finding.levels)
    parts.append(tag("polyline", class_="level", points=points))
    for (index, outcome, end), value in zip(report.history, numbers, strict=True):
        how = how_it_ended(end.seen, report.options)
        tip = tag("title", escape(printable(f"#{end.trial} at {end.value} ({how})")))
        shape = (
            _SPIKE
            if value and not ticks[0] <= value <= ticks[-1]
            else MARKS[outcome or Outcome.SKIP]
        )
        path = f"M{x[index]} {y(value) if value else bottom - 8}{shape}"
        parts.append(tag("path", tip, class_=f"{outcome_name(end.seen)} run", d=path))
    labels, end_of_labels = _value_labels(report, x, bottom)
    notes = [
        "A dot is a run, a triangle one that is off the scale, and a diamond a skip.",
        "The line joins the typical levels, and a band marks a change. Values are not to scale.",
    ]
    key = [text(note, "note", MARGIN, end_of_labels + 20 * n) for n, note in enumerate(notes, 1)]
    axis = tag("path", class_="axis", d=f"M{_LEFT} {bottom}H{right}")
    return [*parts, axis, *labels, *key], end_of_labels + 40


def _extent(numbers: list[float], levels: list[float]) -> tuple[float, float]:
    """The levels, and the runs that are not so far out as to flatten them."""
    shown = [*numbers, *levels] or [1]
    if len(numbers) > 4:
        lower, _, upper = quantiles(numbers, n=4)
        low, high = min([lower, *levels]), max([upper, *levels])
        shown = [it for it in shown if low - 2 * (high - low) <= it <= high + 2 * (high - low)]
    return min(shown) * 0.999, max(shown) * 1.001


def _value_labels(report: Report, x: dict[int, float], y: float) -> tuple[list[str], float]:
    """Slanted, and as many as fit. The changes get theirs first."""
    changed = [change.after for change in report.finding.changes]
    parts, taken, longest = [], list[float](), 0
    for index in [*changed, *x]:
        if all(abs(x[index] - other) >= picture.LABEL_GAP for other in taken):
            taken.append(x[index])
            name = picture.label(report, index, _LONGEST_LABEL)
            longest, style = max(longest, len(name)), "value bound" if index in changed else "value"
            parts.append(picture.slanted(name, style, x[index], y))
    return parts, y + 20 + 7 * longest
