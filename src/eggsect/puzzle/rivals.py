"""The plan's figures beside those of the two obvious strategies."""

from fractions import Fraction
from typing import NamedTuple

from eggsect.puzzle.costs import EQUAL
from eggsect.puzzle.nodes import dearest_node, depth_bound
from eggsect.puzzle.plan import MAX_WEIGHTED_FLOORS, Plan, Stage, cost_unit, opening

_LONGEST_WALK = 200


class Figures(NamedTuple):
    most_drops: int
    most_broken: int
    worst_case: Fraction
    average: Fraction


def optimal(plan: Plan) -> Figures:
    start = opening(plan)
    return Figures(most_drops(start), most_broken(start), Fraction(plan.worst_case), plan.average)


def most_broken(stage: Stage) -> int:
    """The most eggs that the plan breaks from `stage` on; see `_run_length`."""
    return _run_length(stage, survived=False)


def most_drops(stage: Stage) -> int:
    """The most drops that the plan makes from `stage` on; see `_run_length`."""
    if not stage.floors:
        return 0
    a, b = stage.weights
    cost = dearest_node(stage.eggs, stage.floors, stage.weights)
    if a == b:
        return cost + 1
    if a < b:
        return _run_length(stage, survived=True)
    bound = depth_bound(stage.eggs, cost, stage.weights)
    if (
        bound == depth_bound(stage.eggs, cost - 1, stage.weights)
        or stage.floors > 5 * _LONGEST_WALK
    ):
        return bound
    stages, depth = [stage], 0
    while stages := [s for s in stages if s.floors]:
        stages = [s.after(s.drop(), survived=way) for s in stages for way in (False, True)]
        depth += 1
    return depth


def _run_length(stage: Stage, *, survived: bool) -> int:
    """How many drops the plan makes if all come out the same way.

    Only a walk tells whether a node that ties with the dearest is in the tree. Where that walk
    is long, this counts the node in, so it may be one too many but never too few.
    """
    if not stage.floors:
        return 0
    if not survived and stage.weights == EQUAL and stage.eggs >= stage.floors.bit_length():
        return (stage.floors + 1).bit_length() - 1
    cost = dearest_node(stage.eggs, stage.floors, stage.weights)
    steps, spare = divmod(cost, stage.weights.survives if survived else stage.weights.breaks)
    if not survived and steps >= stage.eggs:
        return stage.eggs
    if spare or steps > _LONGEST_WALK or stage.floors > MAX_WEIGHTED_FLOORS:
        return steps + 1
    return sum(1 for _ in stage.drops(stage.high if survived else stage.low))


def one_by_one(plan: Plan) -> Figures:
    """Up from floor 1 until an egg breaks."""
    n, a, b = plan.floors, plan.pass_cost, plan.fail_cost
    worst = (n - 1) * a + max(a, b) if n else Fraction(0)
    return Figures(n, min(n, 1), worst, (a * (n * (n + 1) // 2) + b * n) / (n + 1))


def bisection(plan: Plan) -> Figures:
    """Always the middle floor, however many eggs that takes."""
    a, b = opening(plan).weights
    answers = plan.floors + 1
    # Halving meets at most two sizes a level. Each maps to its (worst, total) cost.
    known = {1: (0, 0)}
    for shift in reversed(range(answers.bit_length())):
        halves, known = known, {1: (0, 0)}
        for size in {answers >> shift, -(-answers >> shift)} - {1}:
            below, above = size // 2, size - size // 2
            known[size] = (
                max(b + halves[below][0], a + halves[above][0]),
                b * below + halves[below][1] + a * above + halves[above][1],
            )
    worst, total = known[answers]
    unit = cost_unit(plan)
    return Figures(
        plan.floors.bit_length(), answers.bit_length() - 1, worst * unit, total * unit / answers
    )
