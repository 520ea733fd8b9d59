"""The decision tree in words: its labels, for a terminal, and for Graphviz."""

from collections.abc import Iterator

from eggsect.numerals import brief, counted
from eggsect.puzzle.plan import Plan
from eggsect.puzzle.tree import Node, Tree, grow
from eggsect.views.summary import headline, title
from eggsect.views.terminal import outline

BRANCHES = ("breaks", "survives")


def label(node: Node) -> tuple[str, ...]:
    """One or two short lines."""
    stage = node.stage
    if node.kind == "drop":
        return (brief(node.floor),)
    if node.kind == "answer":
        return "safe floor", brief(stage.low)
    if stage.floors == 1:
        return brief(stage.high), "last drop"
    span = f"{brief(stage.low + 1)} to {brief(stage.high)}"
    return span, "one by one" if node.kind == "run" else "not drawn"


def cut_notice(tree: Tree) -> str:
    if tree.cut_depth is None:
        return ""
    return f"Cut at a depth of {counted(tree.cut_depth, 'drop')}; each cut branch shows its floors."


def tree_lines(plan: Plan) -> Iterator[str]:
    """An egg's drops stand in one column, and a break opens the next."""

    def ending(node: Node) -> str:
        first, second = label(node)
        return f"the safe floor is {second}" if node.kind == "answer" else f"then {first}, {second}"

    def rows(node: Node, depth: int) -> Iterator[tuple[int, str]]:
        lead = ""
        while node.children:
            breaks, node, floor = *node.children, brief(node.floor)
            if breaks.children:
                yield depth, f"{lead}drop from {floor}; if it breaks:"
                yield from rows(breaks, depth + 1)
            else:
                yield depth, f"{lead}drop from {floor}; if it breaks, {ending(breaks)}"
            lead = "else "
        yield depth, lead + ending(node).removeprefix("then ")

    tree = grow(plan)
    yield from outline(rows(tree.nodes[0], 0))
    if notice := cut_notice(tree):
        yield notice


_DOT_SHAPES = {
    "drop": "shape=ellipse",
    "run": "shape=box",
    "answer": "shape=box, peripheries=2",
    "cut": "shape=box, style=dashed",
}


def tree_dot(plan: Plan) -> str:
    tree = grow(plan)
    names = {node: f"n{number}" for number, node in enumerate(tree.nodes)}
    caption = f"{title(plan)}: {headline(plan)}. {cut_notice(tree)}".strip()
    lines = [
        f'graph [label="{caption}", labelloc=t, ordering=out, fontname=Helvetica]',
        "node [fontname=Helvetica]",
        "edge [fontname=Helvetica, fontsize=11]",
    ]
    for node, name in names.items():
        text = "\\n".join(label(node))
        lines.append(f'{name} [label="{text}", {_DOT_SHAPES[node.kind]}]')
        for child, branch, style in zip(node.children, BRANCHES, ("dashed", "solid"), strict=False):
            lines.append(f'{name} -> {names[child]} [label=" {branch}", style={style}]')
    return "digraph plan {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"
