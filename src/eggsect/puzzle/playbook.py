"""A small building's costs, floor by floor, for the page's charts."""

from eggsect.puzzle.costs import Weights
from eggsect.puzzle.nodes import worst_cost
from eggsect.puzzle.plan import Stage


def worst_by_floors(start: Stage, eggs: int) -> list[int]:
    """The least worst case with `eggs`, for each building from no floors up to `start`'s."""
    return [worst_cost(eggs, floors, start.weights) for floors in range(start.floors + 1)]


def _drops(start: Stage) -> dict[tuple[int, int], int]:
    """Every drop of a plan, by the span of safe floors that leads to it."""
    drops, pending = {}, [start]
    while pending:
        if (stage := pending.pop()).floors:
            floor = drops[stage.low, stage.high] = stage.drop()
            pending += [stage.after(floor, survived=way) for way in (False, True)]
    return drops


def costs_by_safe_floor(start: Stage, weights: Weights) -> list[int]:
    """What finding each safe floor costs by `weights`, whichever costs `start` plans by."""
    costs = [0] * (start.floors + 1)
    for (low, high), floor in _drops(start).items():
        for safe in range(low, high + 1):
            costs[safe] += weights.survives if floor <= safe else weights.breaks
    return costs
