"""`eggsect plan`."""

from argparse import Namespace

from eggsect.puzzle.plan import Plan
from eggsect.views import page, summary, svg, terminal, trees
from eggsect.views.text import as_json, exact
from eggsect.views.wording import Wording

from .files import check_name, write_whole

_DRAWERS = {".svg": svg.tree_svg, ".dot": trees.tree_dot, ".html": page.plan_page}


def plan(args: Namespace) -> int:
    (pass_cost, pass_timed), (fail_cost, fail_timed) = args.pass_cost, args.fail_cost
    best = Plan(args.eggs, args.floors, pass_cost=pass_cost, fail_cost=fail_cost)
    words = Wording.of(best, timed=pass_timed or fail_timed)
    if args.output is not None:
        draw = _DRAWERS[check_name(args.output, _DRAWERS)]
        write_whole(args.output, draw(best, words._replace(grouped=True)))
    if args.json:
        figures = {
            "eggs": best.eggs,
            "floors": best.floors,
            "first_drop": best.first_drop,
            "worst_case": exact(best.worst_case),
            "average": exact(best.average),
        }
        print(as_json(figures))
    else:
        tree = [trees.tree_text(best, words)] if args.tree else []
        terminal.show([*summary.describe(best, words), *tree])
    return 0
