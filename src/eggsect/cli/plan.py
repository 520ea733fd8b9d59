"""`eggsect plan`."""

from argparse import Namespace

from eggsect.puzzle.plan import Plan
from eggsect.views.text import as_json, exact


def plan(args: Namespace) -> int:
    best = Plan(args.eggs, args.floors, pass_cost=args.pass_cost, fail_cost=args.fail_cost)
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
        from eggsect.views import summary, terminal

        terminal.show(summary.describe(best))
    return 0
