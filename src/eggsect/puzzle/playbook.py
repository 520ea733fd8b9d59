"""Every move in a small building, worked out ahead, so that a page only has to look them up."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from eggsect.puzzle.costs import Weights
from eggsect.puzzle.nodes import worst_cost
from eggsect.puzzle.plan import Stage


class Cell(NamedTuple):
    """For some eggs and floors: the least worst case, and what the adversary does."""

    worst: int
    lowest: int  # The first drops from here to `highest` keep to `worst`.
    highest: int
    breaks_from: int  # From this floor up, a break is the worse news.


def table(start: Stage, most_cells: int) -> list[list[Cell]] | None:
    """A row for each egg count, by floors from 0; None if that is over `most_cells`.

    Rows end once another egg changes nothing, and the last one then stands for any more eggs.
    """
    rows: list[list[Cell]] = []
    fewer = [0]  # With no eggs, only an empty building is settled.
    for eggs in range(1, start.eggs + 1):
        if eggs * (start.floors + 1) > most_cells:
            return None
        worst = worst_by_floors(start, eggs)
        rows.append([_cell(n, worst, fewer, start.weights) for n in range(start.floors + 1)])
        if worst == fewer:
            break
        fewer = worst
    return rows


def worst_by_floors(start: Stage, eggs: int) -> list[int]:
    """The least worst case with `eggs`, for each building from no floors up to `start`'s."""
    return [worst_cost(eggs, floors, start.weights) for floors in range(start.floors + 1)]


def _cell(floors: int, worst: list[int], fewer: list[int], weights: Weights) -> Cell:
    a, b = weights
    best = worst[floors]
    lowest = floors + 1 - bisect_right(worst, best - a, hi=floors)
    highest = min(floors, bisect_right(fewer, best - b))
    breaks_from = bisect_left(
        range(floors + 1),
        True,
        lo=1,
        key=lambda x: x > len(fewer) or b + fewer[x - 1] >= a + worst[floors - x],
    )
    return Cell(best, lowest, highest, breaks_from)


def _drops(start: Stage) -> dict[tuple[int, int], int]:
    """Every drop of a plan, by the span of safe floors that leads to it."""
    drops, pending = {}, [start]
    while pending:
        if (stage := pending.pop()).floors:
            floor = drops[stage.low, stage.high] = stage.drop()
            pending += [stage.after(floor, survived=way) for way in (False, True)]
    return drops


def next_drops(start: Stage) -> dict[int, list[int | None]]:
    """A plan drops from each floor at one stage. This maps it to the two drops that can follow."""
    drops = _drops(start)
    return {
        floor: [drops.get((low, floor - 1)), drops.get((floor, high))]
        for (low, high), floor in drops.items()
    }


def costs_by_safe_floor(start: Stage, weights: Weights) -> list[int]:
    """What finding each safe floor costs by `weights`, whichever costs `start` plans by."""
    costs = [0] * (start.floors + 1)
    for (low, high), floor in _drops(start).items():
        for safe in range(low, high + 1):
            costs[safe] += weights.survives if floor <= safe else weights.breaks
    return costs
