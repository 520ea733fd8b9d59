"""A plan as one self-contained page. Every number in it is worked out here, in Python."""

import json
import re
from html import escape
from string import Template
from typing import Any

from eggsect.puzzle import playbook
from eggsect.puzzle.plan import Plan, cost_unit, counts_drops, opening
from eggsect.puzzle.tree import grow
from eggsect.views import charts, summary
from eggsect.views.markup import asset
from eggsect.views.svg import tree_svg
from eggsect.views.text import rounded

MAX_FLOORS = 1000
MAX_CELLS = 13_000


def plan_page(plan: Plan) -> str:
    start, small = opening(plan), 0 < plan.floors <= MAX_FLOORS
    table = playbook.table(start, MAX_CELLS) if small else None
    whole_tree = grow(plan, 2 * MAX_FLOORS + 1) if small else None
    notice = ""
    if not plan.floors:
        notice = "With no floors there is nothing to find, so most of this page is left out."
    elif not small:
        notice = (
            f"The building, the game, the table and the chart by safe floor are left out: "
            f"they need {MAX_FLOORS:,} floors or fewer."
        )
    elif not table:
        notice = (
            f"The game and the table are left out: they would need over {MAX_CELLS:,} "
            f"cells. Try fewer eggs or floors."
        )
    data: dict[str, Any] = {}
    if small:
        data = {
            "floors": plan.floors,
            "eggs": None if plan.eggs is None or plan.eggs > MAX_FLOORS else plan.eggs,
            "countsDrops": counts_drops(plan),
            "dropCosts": [float(plan.fail_cost), float(plan.pass_cost)],
            "firstDrop": plan.first_drop,
            "nextDrops": playbook.next_drops(start),
        }
    if table:
        weights = sorted({cell.worst for row in table for cell in row})
        place = {weight: number for number, weight in enumerate(weights)}
        data["costs"] = [rounded(weight * cost_unit(plan)) for weight in weights]
        data["table"] = [[[place[cell.worst], *cell[1:]] for cell in row] for row in table]

    headings, rows, verdict = summary.comparison(plan)
    parts = {
        "floors": bool(plan.floors),
        "small": small,
        "table": bool(table),
        "notice": bool(notice),
    }
    html = asset("page.html")
    for part, wanted in parts.items():
        html = re.sub(
            f"<!--if {part}-->(.*?)<!--end {part}-->",
            r"\1" if wanted else "",
            html,
            flags=re.DOTALL,
        )
    return Template(html).substitute(
        title=escape(summary.title(plan)),
        headline=escape(summary.headline(plan)),
        measure="Drops" if counts_drops(plan) else "Cost",
        notice=notice,
        floors=plan.floors if small else 0,
        comparison=_cells("th", headings) + "".join(_cells("td", row) for row in rows),
        verdict=escape(verdict),
        tree=tree_svg(plan, whole_tree),
        by_safe_floor=charts.by_safe_floor(plan) if small else "",
        by_eggs=charts.by_eggs(plan, logarithmic=not small) if plan.floors else "",
        scale="" if small else " Bars are on a logarithmic scale.",
        style=asset("page.css"),
        script=asset("page.js"),
        data=json.dumps(data, separators=(",", ":")),
    )


def _cells(tag: str, texts: list[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>\n"
