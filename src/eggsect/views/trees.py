"""The decision tree in words: its labels, for a terminal, and for Graphviz."""

from collections.abc import Iterator

from eggsect.puzzle.plan import Node, Plan, Tree, grow

from .summary import headline, title
from .terminal import outline
from .wording import CLIMBING, Wording

BRANCHES = ("breaks", "survives")


def label(node: Node, words: Wording) -> tuple[str, ...]:
    """One or two short lines."""
    stage = node.stage
    if node.kind == "drop":
        return (words.number(node.floor),)
    if node.kind == "answer":
        return "safe floor", words.number(stage.low)
    if stage.floors == 1:
        return words.number(stage.high), "last drop"
    span = f"{words.number(stage.low + 1)} to {words.number(stage.high)}"
    return span, CLIMBING if node.kind == "run" else "not drawn"


def cut_notice(tree: Tree, words: Wording) -> str:
    if not (cuts := [node for node in tree if node.kind == "cut"]):
        return ""
    depth = words.counted(cuts[0].depth, "drop")
    return f"Cut at a depth of {depth}; each cut branch shows its floors."


def tree_text(plan: Plan, words: Wording) -> str:
    """An egg's drops stand in one column, and a break opens the next."""

    def ending(node: Node) -> str:
        first, second = label(node, words)
        return f"the safe floor is {second}" if node.kind == "answer" else f"then {first}, {second}"

    def rows(node: Node, depth: int) -> Iterator[tuple[int, str]]:
        lead = ""
        while node.children:
            breaks, node, floor = *node.children, words.number(node.floor)
            if breaks.children:
                yield depth, f"{lead}drop from {floor}; if it breaks:"
                yield from rows(breaks, depth + 1)
            else:
                yield depth, f"{lead}drop from {floor}; if it breaks, {ending(breaks)}"
            lead = "else "
        yield depth, lead + ending(node).removeprefix("then ")

    tree = grow(plan)
    return f"{outline(rows(tree[0], 0))}\n{cut_notice(tree, words)}".rstrip()


_DOT_SHAPES = {
    "drop": "shape=ellipse",
    "run": "shape=box",
    "answer": "shape=box, peripheries=2",
    "cut": "shape=box, style=dashed",
}


def tree_dot(plan: Plan, words: Wording) -> str:
    tree = grow(plan)
    names = {node: f"n{number}" for number, node in enumerate(tree)}
    caption = f"{title(plan, words)}: {headline(plan, words)}. {cut_notice(tree, words)}".strip()
    lines = [
        f'graph [label="{caption}", labelloc=t, ordering=out, fontname=Helvetica]',
        "node [fontname=Helvetica]",
        "edge [fontname=Helvetica, fontsize=11]",
    ]
    for node, name in names.items():
        text = "\\n".join(label(node, words))
        lines.append(f'{name} [label="{text}", {_DOT_SHAPES[node.kind]}]')
        for child, branch, style in zip(node.children, BRANCHES, ("dashed", "solid"), strict=False):
            lines.append(f'{name} -> {names[child]} [label=" {branch}", style={style}]')
    return "digraph plan {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"
