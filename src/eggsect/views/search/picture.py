"""A search as a picture: each trial's value, its outcome, and the bounds closing in."""

import textwrap
from html import escape
from itertools import pairwise

from eggsect.search.policies.base import Belief
from eggsect.search.record.observations import Outcome
from eggsect.search.report import Report, Tried
from eggsect.views.markup import SVG, asset, tag
from eggsect.views.search import words
from eggsect.views.text import printable

_WIDTH = 760
_MARGIN = 20
_LINE = 19
_LABEL_GAP = 16
_CHARACTER = 7.8  # The width of a digit in the labels.
_LONGEST_LABEL = 26
_PANEL = 130  # For the chances of a search with a confidence.
_MOST_READINGS = 30
_MOST_MARKS = 600
# Shape as well as colour tells the outcomes apart.
_MARKS = {
    Outcome.PASS: "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
    Outcome.FAIL: "m-5-5l10 10m0-10l-10 10",
    Outcome.SKIP: "m0-6l6 6l-6 6l-6-6z",
}


def _text(content: str, style: str, x: float, y: float) -> str:
    return tag("text", escape(printable(content)), class_=style, x=round(x), y=round(y))


def _label(report: Report, index: int) -> str:
    text = printable(words.short(report, report.at(index)))
    return text if len(text) <= _LONGEST_LABEL else f"{text[:12]}\u2026{text[-13:]}"


class _Plot:
    """Where a trial and an index go. Risk rises up the page.

    To scale, the last trials would all overlap. So most of the height is shared out evenly among
    the values that were tried, and only the rest goes by their distances.
    """

    def __init__(self, report: Report, shown: list[Tried], top: float) -> None:
        indexes = sorted({index for index, _ in shown})
        self.labels = {index: _label(report, index) for index in indexes}
        self.left = _MARGIN + 10 + _CHARACTER * max(map(len, self.labels.values()))
        self.right = _WIDTH - _MARGIN - _PANEL * bool(report.standing.belief)
        self.top, self.bottom = top, top + min(max(26 * len(indexes), 150), 460)
        self._trials = report.length
        span, gaps = indexes[-1] - indexes[0] or 1, len(indexes) - 1
        self.y = {
            index: self.bottom - 18 - (self.bottom - top - 36) * share
            for place, index in enumerate(indexes)
            for share in [
                0.75 * place / gaps + 0.25 * ((index - indexes[0]) / span) if gaps else 0.5
            ]
        }

    def x(self, number: float) -> float:
        return round(self.left + (self.right - self.left) * (number - 0.5) / self._trials, 1)


def search_svg(report: Report) -> str:
    parts, top = _captions(report)
    if report.history:
        numbered = list(enumerate(sorted(report.history, key=lambda tried: tried.end.trial), 1))
        stride = -(-len(numbered) // _MOST_MARKS)
        # A long search is thinned out, but keeps its ending and its bounds.
        bounds = (report.standing.last_pass, report.standing.first_fail)
        shown = [
            (number, tried)
            for number, tried in numbered
            if number % stride == 0 or number > len(numbered) - 20 or tried.position in bounds
        ]
        plot = _Plot(report, [tried for _, tried in shown], top)
        belief = report.standing.belief
        parts += _chances(belief, plot) if belief else [_band(plot, shown)]
        parts += [*_axes(report, plot), *_marks(report, plot, shown)]
        shaded = (
            "the chance that the boundary lies between two tried values"
            if belief
            else "between the highest pass and the lowest failure"
        )
        thinned = f" One trial in {stride} is drawn." if stride > 1 else ""
        if report.options.limit and report.length <= _MOST_READINGS:
            thinned = " The number beside a mark is its measurement."
        parts += _key(
            plot.bottom + 62, shaded, f"Riskier values are higher up, not to scale.{thinned}"
        )
        top = plot.bottom + 86
    height = round(top + _MARGIN)
    head = [
        tag("title", escape(printable(words.headline(report)))),
        tag("style", asset("search.css")),
        tag("rect", class_="paper", width=_WIDTH, height=height),
    ]
    size = {"width": _WIDTH, "height": height, "viewBox": f"0 0 {_WIDTH} {height}"}
    body = "\n".join(["", *head, *parts, ""])
    return tag("svg", body, xmlns=SVG, class_="eggsect-search", role="img", **size) + "\n"


def _captions(report: Report) -> tuple[list[str], float]:
    headline, *facts = words.summary(report, {})
    lines = [(line, "heading") for line in textwrap.wrap(printable(headline), 68, max_lines=3)]
    for fact in map(printable, facts):
        style = "warning" if fact.startswith("Warning") else ""
        lines += [(line, style) for line in textwrap.wrap(" ".join(fact.split()), 96, max_lines=4)]
    parts, y = [], _MARGIN
    for line, style in lines:
        y += _LINE
        parts.append(_text(line, style, _MARGIN, y))
        y += 6 * (style == "heading")
    return parts, y + 16


def _band(plot: _Plot, shown: list[tuple[int, Tried]]) -> str:
    """The stretch between the highest pass and the lowest failure, after each trial."""
    low, high = plot.bottom, plot.top
    lower, upper = [(plot.left, low)], [(plot.left, high)]
    for number, (index, end) in shown:
        x = plot.x(number)
        lower.append((x, low))
        upper.append((x, high))
        if end.outcome is Outcome.PASS:
            low = max(min(low, plot.y[index]), high)
        elif end.outcome is Outcome.FAIL:
            high = min(max(high, plot.y[index]), low)
        lower.append((x, low))
        upper.append((x, high))
    outline = [*upper, (plot.right, high), (plot.right, low), *reversed(lower)]
    return tag("polygon", class_="band", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in outline))


def _chances(belief: Belief, plot: _Plot) -> list[str]:
    """The posterior: a bar for each gap between tried values, and one beyond each end."""
    bad = [(plot.y[index], chance) for index, chance in belief.bad_chances if index in plot.y]
    left = plot.right + 12
    parts = [tag("path", class_="axis", d=f"M{left} {plot.top}V{plot.bottom}")]
    steps = [(plot.bottom, 0.0), *bad, (plot.top, 1.0)] if not belief.cause else []
    below, labelled = 0.0, plot.bottom + _LABEL_GAP
    for (low, _), (high, upto) in pairwise(steps):
        chance, below = upto - below, max(below, upto)  # With merges, the order is only rough.
        if chance > 0.004:
            width = round(chance * (_PANEL - 56), 1)
            height = round(low - high, 1)
            parts.append(
                tag("rect", class_="band", x=left, y=round(high, 1), width=width, height=height)
            )
            if chance >= 0.02 and labelled - (middle := (low + high) / 2) >= _LABEL_GAP - 3:
                parts.append(_text(words.percent(chance), "note", left + width + 5, middle + 4))
                labelled = middle
    return [*parts, _text("Chance", "tick", left + 40, plot.bottom + 36)]


def _axes(report: Report, plot: _Plot) -> list[str]:
    standing = report.standing
    bounds = [index for index in (standing.last_pass, standing.first_fail) if index in plot.y]
    parts, taken = [], list[float]()
    for index in [*bounds, *plot.y]:
        y = plot.y[index or 0]
        if index in bounds and taken and abs(y - taken[0]) < _LABEL_GAP:
            y = taken[0] - _LABEL_GAP * (1 if y < taken[0] else -1)  # Both bounds are always named.
        if all(abs(y - other) > _LABEL_GAP - 1 for other in taken):
            taken.append(y)
            style = "value bound" if index in bounds else "value"
            parts.append(
                tag(
                    "path",
                    class_="grid",
                    d=f"M{plot.left:.1f} {plot.y[index or 0]:.1f}H{plot.right}",
                )
            )
            parts.append(_text(plot.labels[index or 0], style, plot.left - 8, y + 4))
    strides = (base * 10**power for power in range(20) for base in (1, 2, 5))
    stride = next(it for it in strides if report.length <= (20 if it < 100 else 10) * it)
    for number in range(stride, report.length + 1, stride):
        parts.append(_text(f"{number:,}", "tick", plot.x(number), plot.bottom + 17))
    parts.append(tag("path", class_="axis", d=f"M{plot.left:.1f} {plot.bottom}H{plot.right}"))
    return [*parts, _text("Trial", "tick", (plot.left + plot.right) / 2, plot.bottom + 36)]


def _marks(report: Report, plot: _Plot, shown: list[tuple[int, Tried]]) -> list[str]:
    marks = []
    for number, (index, end) in shown:
        tip = f"{end.outcome.value} at {plot.labels[index]} ({words.how_it_ended(end)})"
        path = f"M{plot.x(number)} {plot.y[index]:.1f}{_MARKS[end.outcome]}"
        title = tag("title", escape(printable(tip)))
        marks.append(tag("path", title, class_=end.outcome.value, d=path))
        if end.measured is not None and len(shown) <= _MOST_READINGS:
            above = -9 if len(shown) <= 12 or number % 2 else 18  # So that neighbours don't touch.
            marks.append(
                _text(f"{end.measured:.5g}", "reading", plot.x(number), plot.y[index] + above)
            )
    return marks


def _key(y: float, shaded: str, note: str) -> list[str]:
    parts, x = [], _MARGIN + 6
    for outcome, shape in _MARKS.items():
        parts.append(tag("path", class_=outcome.value, d=f"M{x} {y - 4}{shape}"))
        parts.append(_text(outcome.value, "", x + 12, y))
        x += 70
    parts.append(tag("rect", class_="band", x=x - 6, y=y - 11, width=18, height=13))
    parts.append(_text(shaded, "", x + 18, y))
    return [*parts, _text(note, "note", _MARGIN, y + 22)]
