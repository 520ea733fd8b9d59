"""The page's two charts. Floats here only place marks."""

from fractions import Fraction
from itertools import groupby
from math import log

from eggsect.numerals import brief
from eggsect.puzzle.costs import EQUAL
from eggsect.puzzle.plan import Plan, cost_unit, opening
from eggsect.puzzle.playbook import costs_by_safe_floor
from eggsect.views.text import rounded

_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 424, 12, 232


def _tick_step(span: Fraction, whole: bool) -> Fraction:
    """A round step that cuts `span` into at most five."""
    power = Fraction(1)
    while not whole and power > span / 10:
        power /= 10
    while 25 * power < span:
        power *= 10
    return next(step for step in (power, 2 * power, 5 * power) if 5 * step >= span)


def by_safe_floor(plan: Plan) -> str:
    start, unit, answers = opening(plan), cost_unit(plan), plan.floors + 1
    strategies = {
        "climb": start._replace(eggs=1),
        "bisection": start._replace(eggs=plan.floors, weights=EQUAL),
        "best": start,
    }
    costs = {name: costs_by_safe_floor(stage, start.weights) for name, stage in strategies.items()}
    # One by one would flatten the other two, so it may leave the chart at the top.
    others = max(costs["best"] + costs["bisection"])
    highest = min(max(others, *costs["climb"]), 3 * others // 2)
    step = _tick_step(highest * unit, whole=unit.denominator == 1)
    ticks = -(-highest * unit // step)

    def x(safe: float) -> str:
        return f"{_LEFT + (_RIGHT - _LEFT) * safe / answers:.1f}"

    def y(cost: Fraction) -> str:
        return f"{_BOTTOM - (_BOTTOM - _TOP) * float(cost / (ticks * step)):.1f}"

    parts = []
    for cost in (tick * step for tick in range(ticks + 1)):
        parts.append(f'<path class="rule" d="M{_LEFT} {y(cost)}H{_RIGHT}"/>')
        parts.append(
            f'<text x="{_LEFT - 6}" y="{y(cost)}" dy="5" text-anchor="end">{float(cost):.4g}</text>'
        )
    for safe in range(0, answers, int(_tick_step(Fraction(plan.floors), whole=True))):
        parts.append(
            f'<text x="{x(safe + 0.5)}" y="{_BOTTOM + 20}" text-anchor="middle">{safe}</text>'
        )
    parts.append(
        f'<text x="{x(answers / 2)}" y="{_BOTTOM + 42}" text-anchor="middle">safe floor</text>'
    )
    parts.append(
        f'<clipPath id="plot"><rect y="{_TOP - 2}" width="100%" height="100%"/></clipPath>'
    )
    for name, series in costs.items():
        path, safe = f"M{_LEFT} {y(series[0] * unit)}", 0
        for weight, run in groupby(series):
            safe += len(list(run))
            path += f"V{y(weight * unit)}H{x(safe)}"
        parts.append(f'<path class="series {name}" clip-path="url(#plot)" d="{path}"/>')
    body = "".join(parts)
    return f'<svg viewBox="0 0 444 284" role="img" aria-labelledby="by-floor-title">{body}</svg>'


def by_eggs(plan: Plan, logarithmic: bool) -> str:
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
    rows = []
    for eggs, cost in costs.items():
        name = "any" if eggs is None else brief(eggs)
        ours = eggs == plan.eggs
        bar = f'<span class="bar" style="width:{60 * length(cost) / length(costs[1]):.1f}%"></span>'
        text = f"<b>{rounded(cost)} (this plan)</b>" if ours else rounded(cost)
        rows.append(f'<tr><th scope="row">{name}</th><td>{bar} {text}</td></tr>')
    return "\n".join(rows)
