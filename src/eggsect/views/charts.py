"""The page's charts. Floats here only place marks.

Each line has a panel to itself, since lines that share one would lie on top of each other. The
labels are HTML, so the browser makes room for them however long they are.
"""

import json
from fractions import Fraction
from itertools import groupby
from math import ceil, log
from typing import NamedTuple

from eggsect.puzzle.costs import EQUAL
from eggsect.puzzle.plan import Plan, cost_unit, opening
from eggsect.puzzle.playbook import costs_by_safe_floor, worst_by_floors
from eggsect.views.markup import filled, tag
from eggsect.views.ticks import round_step
from eggsect.views.wording import CLIMBING, DAY, Wording

_MOST_STEPS = 10
_CLOCK_STEPS = [
    *(seconds * n for seconds in (1, 60) for n in (1, 2, 5, 10, 15, 30)),
    *(3600 * n for n in (1, 2, 3, 6, 12)),
]


class Line(NamedTuple):
    name: str
    style: str
    weights: list[int]  # By floor, from 0.
    own_scale: bool = False  # For a line so steep that it would flatten the others.


def _cost_step(least: Fraction, words: Wording) -> Fraction:
    if not words.timed or least < 1:
        return round_step(least)
    if least > _CLOCK_STEPS[-1]:
        return DAY * round_step(least / DAY)
    return Fraction(next(step for step in _CLOCK_STEPS if step >= least))


def _panel(line: Line, highest: int, unit: Fraction, words: Wording) -> str:
    most_steps = _MOST_STEPS // 2 if line.own_scale else _MOST_STEPS
    step = _cost_step(max(highest * unit / most_steps, unit), words)
    steps, width = ceil(highest * unit / step), len(line.weights)

    path, x, runs = "", 0, []
    for weight, run in groupby(line.weights):
        y, length = float(steps - weight * unit / step), len(list(run))
        path += f"V{y:.4g}" if x else f"M0 {y:.4g}"
        path += f"H{(x := x + length)}"
        runs.append([x, words.amount(weight * unit)])
    return filled(
        "page/panel.html",
        name=line.name,
        style=line.style,
        labels="".join(tag("span", words.cost(tick * step)) for tick in range(steps + 1)),
        width=width,
        steps=steps,
        rules="".join(f"M0 {tick}H{width}" for tick in range(steps + 1))
        + "".join(f"M{floor}.5 0V{steps}" for floor in _floor_ticks(width - 1)),
        path=path,
        runs=json.dumps(runs, separators=(",", ":")),
        ticks="".join(
            tag("span", words.number(floor), style=f"left:{(floor + 0.5) / width:.2%}")
            for floor in _floor_ticks(width - 1)
        ),
    )


def _floor_ticks(floors: int) -> range:
    return range(0, floors + 1, ceil(round_step(Fraction(floors, _MOST_STEPS))))


def _panels(lines: list[Line], plan: Plan, words: Wording) -> str:
    shared = max((max(line.weights) for line in lines if not line.own_scale), default=0)
    return "".join(
        _panel(line, max(line.weights) if line.own_scale else shared, cost_unit(plan), words)
        for line in lines
    )


def by_safe_floor(plan: Plan, words: Wording) -> str:
    start = opening(plan)
    best, halving, climbing = (
        costs_by_safe_floor(stage, start.weights)
        for stage in (
            start,
            start._replace(eggs=plan.floors, weights=EQUAL),
            start._replace(eggs=1),
        )
    )
    lines = [
        Line("This plan", "ours", best),
        Line("Bisection", "other", halving),
        Line(CLIMBING.capitalize(), "climbing", climbing, own_scale=True),
    ]
    return _panels(lines, plan, words)


def _eggs_name(eggs: int | None, plan: Plan, words: Wording) -> str:
    return words.counted(eggs, "egg").capitalize() + " (this plan)" * (eggs == plan.eggs)


def by_floors(plan: Plan, words: Wording) -> str:
    """The worst case in each smaller building, for this plan's eggs and for 3, 2 and 1."""
    start = opening(plan)
    lines = [Line(_eggs_name(plan.eggs, plan, words), "ours", worst_by_floors(start, start.eggs))]
    for eggs in (3, 2, 1):
        if eggs != plan.eggs:
            name, style = _eggs_name(eggs, plan, words), "other" if eggs > 1 else "climbing"
            lines.append(Line(name, style, worst_by_floors(start, eggs), own_scale=eggs == 1))
    if start.eggs == 1:
        lines[0] = lines[0]._replace(own_scale=True)
    return _panels(lines, plan, words)


def by_eggs(plan: Plan, words: Wording, *, logarithmic: bool) -> str:
    """Table rows with a bar for the worst case of each egg count."""

    def worst(eggs: int | None) -> Fraction:
        return Fraction(
            Plan(eggs, plan.floors, pass_cost=plan.pass_cost, fail_cost=plan.fail_cost).worst_case
        )

    def length(cost: Fraction) -> float:
        weight = int(cost / cost_unit(plan))
        return log(1 + weight) if logarithmic else weight

    counts = sorted({*range(1, min(8, plan.floors) + 1), plan.eggs or 1})
    costs = {eggs: worst(eggs) for eggs in (*counts, None)}
    floors = words.counted(plan.floors, "floor")
    rows = []
    for eggs, cost in costs.items():
        width = f"width:{60 * length(cost) / length(costs[1]):.1f}%"
        bar = tag("span", " ", class_="bar", style=width)
        cells = tag("th", words.counted(eggs, "egg"), scope="row")
        cells += tag("td", f"{bar} {words.cost(cost)}")
        reading = f"{_eggs_name(eggs, plan, words)}: {words.amount(cost)} for {floors}"
        style = "ours" if eggs == plan.eggs else "other"
        rows.append(tag("tr", cells, class_=style, tabindex=0, data_reading=reading))
    return "\n".join(rows)
