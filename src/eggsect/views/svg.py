"""The decision tree as a picture.

One egg's drops run along a line, and a break turns a corner. That keeps even a deep, thin tree
close to the shape of a slide. Every subtree has a rectangle of grid cells to itself, so nothing
can overlap.
"""

from html import escape
from typing import NamedTuple

from eggsect.puzzle.plan import Plan
from eggsect.puzzle.tree import Node, Tree, grow
from eggsect.views.markup import SVG, asset, tag
from eggsect.views.summary import headline, title
from eggsect.views.trees import BRANCHES, cut_notice, label

_MARGIN = 24
_ROW = 82
_HEIGHT = 42
_EDGE = 70  # Room for the word "survives".
_CHARACTER = 0.66  # In ems: a digit in the widest of the usual sans-serif fonts.
_KEY = "Ovals are floors to drop from. Solid arrow: the egg survives. Dashed arrow: it breaks."


class Box(NamedTuple):
    x: int
    y: int
    width: int


def _grid(nodes: list[Node]) -> dict[Node, tuple[int, int]]:
    """Each node's cell, as (along the first egg's line, across it)."""
    size: dict[Node, tuple[int, int]] = {}  # Along the node's own line, and across it.
    for node in reversed(nodes):
        size[node] = 1, 1
        if node.children:
            turned, onward = (size[child] for child in node.children)
            size[node] = turned[1] + onward[0], max(1 + turned[0], onward[1])
    places = {nodes[0]: (0, 0, (1, 0))}
    for node in nodes:
        if node.children:
            (x, y, (dx, dy)), (breaks, survives) = places[node], node.children
            places[breaks] = x + dy, y + dx, (dy, dx)
            places[survives] = x + dx * size[breaks][1], y + dy * size[breaks][1], (dx, dy)
    return {node: (x, y) for node, (x, y, _) in places.items()}


def _width(node: Node) -> int:
    longest = max(map(len, label(node)))
    if node.kind == "drop":
        return max(54, round(longest * 19 * _CHARACTER * 1.1) + 24)
    return max(88, round(longest * 14 * _CHARACTER))


def _boxes(nodes: list[Node], top: int) -> dict[Node, Box]:
    """The grid in pixels, with the first egg going across unless down fits a 16:9 slide better."""
    widths = {node: _width(node) for node in nodes}
    widest = max(widths.values())
    ovals = max((widths[node] for node in nodes if node.children), default=0)
    column = max(widest + 16, (widest + ovals) // 2 + _EDGE)
    cells = _grid(nodes)
    along, across = (1 + max(cell[axis] for cell in cells.values()) for axis in (0, 1))
    flat = max(along * column * 9, across * _ROW * 16)
    upright = max(across * column * 9, along * _ROW * 16)
    if flat > 1.2 * upright:
        cells = {node: (y, x) for node, (x, y) in cells.items()}
    left, top = _MARGIN + widest // 2, top + _HEIGHT // 2
    return {
        node: Box(left + x * column, top + y * _ROW, widths[node]) for node, (x, y) in cells.items()
    }


def _arrow(parent: Box, child: Box, branch: str) -> str:
    if parent.y == child.y:
        start, tip = parent.x + parent.width // 2, child.x - child.width // 2
        line, head = f"M{start} {child.y}H{tip - 7}", f"M{tip} {child.y}l-9-5v10z"
        word = tag("text", branch, x=start + 6, y=child.y - 8)
    else:
        start, tip = parent.y + _HEIGHT // 2, child.y - _HEIGHT // 2
        line, head = f"M{child.x} {start}V{tip - 7}", f"M{child.x} {tip}l-5-9h10z"
        word = tag("text", branch, x=child.x + 8, y=start + 20)
    return tag("g", tag("path", class_="line", d=line) + tag("path", d=head) + word, class_=branch)


def _shape(node: Node, box: Box) -> str:
    x, y, width = box
    lines = label(node)
    if node.kind == "drop":
        oval = tag("ellipse", cx=x, cy=y, rx=width // 2, ry=_HEIGHT // 2)
        return oval + tag("text", lines[0], x=x, y=y + 7)
    frame = tag("rect", x=x - width // 2, y=y - _HEIGHT // 2, width=width, height=_HEIGHT, rx=5)
    for line, baseline in zip(lines, (y - 3, y + 14), strict=True):
        frame += tag("text", line, x=x, y=baseline, class_="" if line[0].isdigit() else "small")
    return frame


def tree_svg(plan: Plan, tree: Tree | None = None) -> str:
    """A picture that stands alone, or with `tree`, one for the page to light up."""
    for_page, tree = tree is not None, tree or grow(plan)
    caption = escape(f"{title(plan)}: {headline(plan)}")
    captions = [(caption, "heading", 22), (_KEY, "key", 14), (cut_notice(tree), "key", 14)]
    parts, top, width = [], _MARGIN, 0
    for text, style, size in captions:
        if text and not for_page:
            parts.append(tag("text", text, class_=style, x=_MARGIN, y=top + size))
            top, width = top + size + 12, max(width, _MARGIN + round(len(text) * size * 0.6))
    boxes = _boxes(tree.nodes, top + 12 * bool(parts))
    arrows = {
        child: _arrow(boxes[node], boxes[child], branch)
        for node in tree.nodes
        for child, branch in zip(node.children, BRANCHES, strict=False)
    }
    for node, box in boxes.items():
        place = f"{node.stage.low} {node.stage.high} {node.depth}" if for_page else ""
        parts.append(
            tag("g", arrows.get(node, "") + _shape(node, box), class_=node.kind, data_at=place)
        )
    width = max(width, *(box.x + max(box.width // 2, 50) for box in boxes.values())) + _MARGIN
    height = max(box.y for box in boxes.values()) + _HEIGHT // 2 + _MARGIN
    head = [
        tag("title", f"Decision tree. {caption}"),
        tag("style", asset("tree.css")),
        tag("rect", class_="paper", width=width, height=height),
    ]
    size_attributes = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
    body = "\n".join(["", *head, *parts, ""])
    return tag("svg", body, xmlns=SVG, class_="eggsect-tree", role="img", **size_attributes) + "\n"
