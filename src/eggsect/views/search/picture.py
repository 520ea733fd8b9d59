"""A search as a picture: each trial's value, its outcome, and the bounds closing in."""

import textwrap
from html import escape
from itertools import accumulate, pairwise

from eggsect.record import Outcome
from eggsect.search.report import Report
from eggsect.views.markup import SVG, asset, tag
from eggsect.views.text import printable

from . import words
from .observations import how_it_ended, outcome_name

WIDTH = 760
MARGIN = 20
_LINE = 19
LABEL_GAP = 16
_PADDING = 22
_ENDING = 20
_CHARACTER = 7.8  # The width of a digit in the labels.
_LONGEST_LABEL = 26
_MOST_READINGS = 30
_MOST_MARKS = 1000
# Shape as well as colour tells the outcomes apart.
MARKS = {
    Outcome.PASS: "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
    Outcome.FAIL: "m-5-5l10 10m0-10l-10 10",
    Outcome.SKIP: "m0-6l6 6l-6 6l-6-6z",
}


def text(content: str, style: str, x: float, y: float) -> str:
    return tag("text", escape(printable(content)), class_=style, x=round(x), y=round(y))


def slanted(content: str, style: str, x: float, axis: float) -> str:
    """A label under the place `x` of a level axis, turned so that long ones don't overlap."""
    turned = f"translate({x + 4} {axis + 12}) rotate(-60)"
    return tag("g", text(content, style, 0, 0), transform=turned)


def label(report: Report, index: int, longest: int = _LONGEST_LABEL) -> str:
    return shortened(words.short(report, report.at(index)), longest)


def shortened(name: str, longest: int) -> str:
    name, half = printable(name), longest // 2
    return name if len(name) <= longest else f"{name[: half - 1]}\u2026{name[-half:]}"


def spread(indexes: list[int]) -> dict[int, float]:
    """A place from 0 to 1 for each of these rising indexes.

    To scale, the last trials would all overlap. So most of the room is shared out evenly among
    the values that were tried, and only the rest goes by their distances.
    """
    span, gaps = indexes[-1] - indexes[0], len(indexes) - 1
    return {
        index: 0.75 * place / gaps + 0.25 * ((index - indexes[0]) / span) if gaps else 0.5
        for place, index in enumerate(indexes)
    }


class Plot:
    """Where a trial and an index go. Risk rises up the page."""

    def __init__(self, report: Report, top: float, panel: int = 0) -> None:
        numbered = list(enumerate(sorted(report.history, key=lambda tried: tried.end.trial), 1))
        self._report, self._stride = report, -(-len(numbered) // _MOST_MARKS)
        finding = report.finding
        self.bounds = {finding.last_pass, finding.first_fail}
        failures = {it.position: number for number, it in numbered if it.outcome is Outcome.FAIL}
        self.named = self.bounds | failures.keys()
        # A long search is thinned out, but keeps its ending, its bounds and each value that failed.
        self.shown = [
            (number, tried)
            for number, tried in numbered
            if number % self._stride == 0
            or number > len(numbered) - _ENDING
            or tried.position in self.bounds
            or failures.get(tried.position) == number
        ]
        indexes = sorted({tried.position for _, tried in self.shown})
        self.labels = {index: label(report, index) for index in indexes}
        self.left = MARGIN + 10 + _CHARACTER * max(map(len, self.labels.values()))
        self.right = WIDTH - MARGIN - panel
        self._trials = report.length
        heights = self._heights(indexes)
        self.top, self.bottom = top, top + round(heights[-1]) + 2 * _PADDING
        self.y = {
            index: self.bottom - _PADDING - height
            for index, height in zip(indexes, heights, strict=True)
        }

    def _heights(self, indexes: list[int]) -> list[float]:
        """A value that must be named gets room for its label, so that this stays on its line."""
        room, places = min(max(26 * len(indexes), 120), 430), spread(indexes)
        gaps = (
            max(room * (places[high] - places[low]), LABEL_GAP * bool({low, high} & self.named))
            for low, high in pairwise(indexes)
        )
        return [*accumulate(gaps, initial=0.0)]

    def x(self, number: float) -> float:
        return round(self.left + (self.right - self.left) * (number - 0.5) / self._trials, 1)

    def over(self, backdrop: list[str], shaded: str) -> tuple[list[str], float]:
        """The trials over `backdrop` with a key to what is `shaded`, and where that ends."""
        report, note = self._report, "Riskier values are higher up, not to scale."
        if report.options.limits and report.length <= _MOST_READINGS:
            note += " The number beside a mark is its measurement."
        elif self._stride > 1:
            note += f" One trial in {self._stride} is drawn."
        key = _key(self.bottom + 62, shaded, note)
        return [*backdrop, *_axes(report, self), *_marks(report, self), *key], self.bottom + 86


def framed(headline: str, parts: list[str], top: float) -> str:
    height = round(top + MARGIN)
    head = [
        tag("title", escape(printable(headline))),
        tag("style", asset("search.css")),
        tag("rect", class_="paper", width=WIDTH, height=height),
    ]
    size = {"width": WIDTH, "height": height, "viewBox": f"0 0 {WIDTH} {height}"}
    body = "\n".join(["", *head, *parts, ""])
    return tag("svg", body, xmlns=SVG, class_="eggsect-search", role="img", **size) + "\n"


def captions(headline: str, facts: list[str], warnings: list[str]) -> tuple[list[str], float]:
    lines = [(line, "heading") for line in textwrap.wrap(printable(headline), 68, max_lines=3)]
    for fact in facts + warnings:
        style, fact = "warning" if fact in warnings else "", printable(fact)
        lines += [(line, style) for line in textwrap.wrap(" ".join(fact.split()), 96, max_lines=4)]
    parts, y = [], MARGIN
    for line, style in lines:
        y += _LINE
        parts.append(text(line, style, MARGIN, y))
        y += 6 * (style == "heading")
    return parts, y + 16


def _axes(report: Report, plot: Plot) -> list[str]:
    parts, taken = [], list[float]()
    for index in sorted(plot.y, key=lambda index: index not in plot.named):
        y = plot.y[index]
        if index in plot.named or all(abs(y - other) >= LABEL_GAP for other in taken):
            taken.append(y)
            style = "value bound" if index in plot.bounds else "value"
            parts.append(tag("path", class_="grid", d=f"M{plot.left:.1f} {y:.1f}H{plot.right}"))
            parts.append(text(plot.labels[index], style, plot.left - 8, y + 4))
    strides = (base * 10**power for power in range(20) for base in (1, 2, 5))
    stride = next(it for it in strides if report.length <= (20 if it < 100 else 10) * it)
    for number in range(stride, report.length + 1, stride):
        parts.append(text(f"{number:,}", "tick", plot.x(number), plot.bottom + 17))
    parts.append(tag("path", class_="axis", d=f"M{plot.left:.1f} {plot.bottom}H{plot.right}"))
    return [*parts, text("Trial", "tick", (plot.left + plot.right) / 2, plot.bottom + 36)]


def _marks(report: Report, plot: Plot) -> list[str]:
    marks, shown = [], plot.shown
    numbers = (tried.end.seen.measured(report.options.limits) for _, tried in shown)
    readings = _told_apart({it for it in numbers if it is not None})
    for number, (index, outcome, end) in shown:
        how = how_it_ended(end.seen, report.options)
        tip = f"{outcome_name(end.seen)} at {report.at(index)} ({how})"
        path = f"M{plot.x(number)} {plot.y[index]:.1f}{MARKS[outcome or Outcome.PASS]}"
        title = tag("title", escape(printable(tip)))
        marks.append(tag("path", title, class_=outcome_name(end.seen), d=path))
        measured = end.seen.measured(report.options.limits)
        if measured is not None and len(shown) <= _MOST_READINGS:
            above = -9 if len(shown) <= 12 or number % 2 else 18  # So that neighbours don't touch.
            x = min(plot.x(number), WIDTH - _CHARACTER * len(readings[measured]) / 2)
            marks.append(text(readings[measured], "reading", x, plot.y[index] + above))
    return marks


def _told_apart(numbers: set[float]) -> dict[float, str]:
    """Each with five digits, or with as many more as it takes for no two to read alike.

    >>> sorted(_told_apart({1073741800, 1073741900}).values()), _told_apart({2 / 3})[2 / 3]
    (['1073741800', '1073741900'], '0.66667')
    """
    wholes = {it: str(it) for it in numbers if isinstance(it, int) and abs(it) < 10**15}
    for digits in range(5, 18):
        texts = {it: f"{it:.{digits}g}" for it in numbers} | wholes
        if len(set(texts.values())) == len(numbers):
            break
    return texts


def _key(y: float, shaded: str, note: str) -> list[str]:
    parts, x = [], MARGIN + 6
    for outcome, shape in MARKS.items():
        parts.append(tag("path", class_=outcome.value, d=f"M{x} {y - 4}{shape}"))
        parts.append(text(outcome.value, "", x + 12, y))
        x += 70
    parts.append(tag("rect", class_="band", x=x - 6, y=y - 11, width=18, height=13))
    parts.append(text(shaded, "", x + 18, y))
    return [*parts, text(note, "note", MARGIN, y + 22)]
