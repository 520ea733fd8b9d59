"""A plan as one self-contained page, put together from the sections that its size allows.

The tree, the comparison and the charts are drawn here. The scripts work out the rest.
"""

import json
from html import escape
from typing import Any

from eggsect.puzzle.plan import Plan, cost_unit, opening
from eggsect.puzzle.tree import grow
from eggsect.views import charts, summary, svg
from eggsect.views.markup import asset, filled, tag
from eggsect.views.trees import cut_notice
from eggsect.views.wording import Wording

MAX_FLOORS = 1000


def plan_page(plan: Plan, words: Wording) -> str:
    small = 0 < plan.floors <= MAX_FLOORS
    sections, scripts = [_walk(plan, words, small)], ["bars"]
    data: dict[str, Any] = {}
    if small:
        scripts += ["words", "nodes", "moves", "fields", "building", "walk", "lines"]
        scripts += ["game", "table"]
        sections += [asset("page/game.html"), _table(words)]
        data = _data(plan, words)
    sections.append(_comparison(plan, words, small))
    return filled(
        "page/frame.html",
        title=escape(summary.title(plan, words)),
        headline=escape(summary.headline(plan, words)),
        notice="" if small else tag("p", _left_out(plan), class_="notice"),
        sections="\n".join(sections),
        style=asset("page/page.css") + asset("tree.css"),
        data=json.dumps(data, separators=(",", ":")),
        script="\n".join(asset(f"page/{name}.js") for name in scripts),
    )


def _left_out(plan: Plan) -> str:
    if not plan.floors:
        return "With no floors there is nothing to find, so most of this page is left out."
    return (
        "The building, the game, the table and the line charts are left out: "
        f"they need {MAX_FLOORS:,} floors or fewer."
    )


def _picker(name: str, label: str, plan: Plan) -> str:
    return filled("page/picker.html", name=name, label=label, floors=plan.floors)


def _walk(plan: Plan, words: Wording, small: bool) -> str:
    tree = grow(plan, 2 * MAX_FLOORS + 1 if small else None)
    picture = {"tree": svg.page_tree(tree, words, placed=small), "key": svg.page_key(tree)}
    if small:
        return filled("page/walk.html", picker=_picker("safe", "Safe floor", plan), **picture)
    return filled("page/tree.html", notice=cut_notice(tree, words), **picture)


def _table(words: Wording) -> str:
    return filled(
        "page/table.html",
        least="the fewest drops" if words.drops else f"the least {words.measure}",
        measure=words.measure.capitalize(),
    )


def _comparison(plan: Plan, words: Wording, small: bool) -> str:
    def row(texts: list[str]) -> str:
        pairs = zip(headings, texts, strict=True)
        return tag("tr", "".join(tag("td", escape(text), data_heading=h) for h, text in pairs))

    headings, rows, verdict = summary.comparison(plan, words)
    top = tag("tr", "".join(tag("th", heading) for heading in headings))
    figures, measure = "", words.measure.capitalize()
    if small:
        figures += filled(
            "page/lines.html",
            measure=measure,
            floors_picker=_picker("height", "Floors", plan),
            by_floors=charts.by_floors(plan, words),
            safe_picker=_picker("answer", "Safe floor", plan),
            by_safe_floor=charts.by_safe_floor(plan, words),
        )
    if plan.floors:
        figures += filled(
            "page/bars.html",
            measure=measure,
            rows=charts.by_eggs(plan, words, logarithmic=not small),
            scale="" if small else " The bars are on a logarithmic scale.",
        )
    return filled(
        "page/compare.html",
        rows="\n".join([top, *map(row, rows)]),
        verdict=escape(verdict),
        figures=figures,
    )


def _data(plan: Plan, words: Wording) -> dict[str, Any]:
    weights = opening(plan).weights
    return {
        "floors": plan.floors,
        "eggs": None if plan.eggs is None or plan.eggs > MAX_FLOORS else plan.eggs,
        "measure": words.measure,
        # As text, since JavaScript would round large numbers.
        "survives": str(weights.survives),
        "breaks": str(weights.breaks),
        "unit": [str(part) for part in cost_unit(plan).as_integer_ratio()],
    }
