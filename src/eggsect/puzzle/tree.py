"""A plan's decision tree, written out as far as is worth drawing."""

from dataclasses import dataclass
from typing import Literal

from .plan import Plan, Stage, opening


@dataclass(eq=False)
class Node:
    """A drop, the answer, a run of drops one floor at a time, or a branch that was cut off."""

    kind: Literal["drop", "answer", "run", "cut"]
    stage: Stage
    depth: int
    floor: int = 0
    children: tuple["Node", ...] = ()  # After a break, and after a survival.


Tree = list[Node]  # Parents before children.


def _unopened(stage: Stage, depth: int) -> Node:
    if not stage.floors:
        return Node("answer", stage, depth)
    floor = stage.drop()
    # Once the lowest floor is the best drop, it stays so for every smaller building.
    return Node("run" if floor == stage.low + 1 else "cut", stage, depth, floor)


def grow(plan: Plan, most_nodes: int | None = None) -> Tree:
    """Whole levels of the tree while they fit. Huge plans get fewer, as their labels are long."""
    most_nodes = most_nodes or (256 if plan.floors <= 10_000 else 40)
    level = [_unopened(opening(plan), 0)]
    nodes = list(level)
    while level := [node for node in level if node.kind == "cut"]:
        if len(nodes) + 2 * len(level) > most_nodes:
            break
        for node in level:
            node.kind = "drop"
            node.children = tuple(
                _unopened(node.stage.after(node.floor, survived=survived), node.depth + 1)
                for survived in (False, True)
            )
        level = [child for node in level for child in node.children]
        nodes += level
    return nodes
