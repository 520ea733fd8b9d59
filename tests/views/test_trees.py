import subprocess
from itertools import combinations
from xml.etree import ElementTree

import pytest

from eggsect import Plan
from eggsect.puzzle.tree import grow
from support import program

PLANS = [
    "--eggs 2 --floors 36",
    "--eggs 2 --floors 100",
    "--eggs 3 --floors 100",
    "--floors 30 --pass-cost 5",
    "--eggs 3 --floors 1e18",
    "--floors 0",
]


@pytest.mark.parametrize("costs", [{}, {"fail_cost": 9}, {"pass_cost": 9}])
@pytest.mark.parametrize("eggs", [1, 2, 3, None])
def test_the_folded_tree_makes_the_plans_drops(eggs, costs):
    plan = Plan(eggs, 60, **costs)
    root = grow(plan).nodes[0]
    for safe in range(61):
        node, floors = root, []
        while node.children:
            floors.append(node.floor)
            node = node.children[node.floor <= safe]
        floors += range(node.stage.low + 1, min(safe + 1, node.stage.high) + 1)
        assert floors == list(plan.drops(safe))


@pytest.mark.parametrize("words", PLANS)
def test_no_label_overlaps_another_or_leaves_the_picture(visit, words):
    page = visit(words, "plan.svg")
    measure = "all => all.map(e => e.getBBox()).map(b => [b.x, b.y, b.x + b.width, b.y + b.height])"
    [(_, _, width, height)] = page.eval_on_selector_all(".paper", measure)
    labels = page.eval_on_selector_all("text", measure)
    assert all(0 <= x0 < x1 <= width and 0 <= y0 < y1 <= height for x0, y0, x1, y1 in labels)
    shapes_and_words = page.eval_on_selector_all("g > rect, ellipse, g > g > text", measure)
    for a, b in (*combinations(labels, 2), *combinations(shapes_and_words, 2)):
        assert min(a[2], b[2]) <= max(a[0], b[0]) or min(a[3], b[3]) <= max(a[1], b[1])


def test_the_picture_turns_dark(visit):
    page = visit(PLANS[0], "plan.svg", color_scheme="dark")
    assert page.eval_on_selector(".paper", "e => getComputedStyle(e).fill") == "rgb(20, 23, 29)"


@pytest.mark.parametrize("words", PLANS)
def test_graphviz_accepts_the_dot_file(shell, words):
    dot = program("dot")
    shell(f"plan {words} -o plan.DOT")
    drawn = subprocess.run(
        [dot, "-Tplain", "plan.DOT"], cwd=shell.folder, capture_output=True, text=True
    )
    assert (drawn.returncode, drawn.stderr) == (0, "")
    assert drawn.stdout.count("\nnode ") == drawn.stdout.count("\nedge ") + 1


def test_a_huge_tree_is_cut_and_says_so(shell):
    printed = shell("plan --floors 1e18 --tree").stdout
    assert "Cut at a depth of 4 drops" in printed
    assert "1 to 62499999999999999, not drawn" in printed


@pytest.mark.parametrize(
    "words",
    [
        "plan --floors 60 --pass-cost 20 --tree",
        "explain --eggs 2 --floors 9 --method recursion",
        "explain --eggs 3 --floors 99 --method table",
        "explain --eggs 2 --floors 9",
    ],
)
def test_a_narrow_ascii_terminal_without_colour(shell, words):
    shell.env |= {"COLUMNS": "40", "PYTHONIOENCODING": "ascii", "NO_COLOR": "1", "FORCE_COLOR": "1"}
    printed = shell(words).stdout
    assert max(map(len, printed.splitlines())) <= 40
    assert "\x1b" not in printed
    assert "\\u" not in printed


def test_the_c_locale_gets_ascii_and_a_narrow_table_splits_no_word(shell):
    shell.env |= {"LC_ALL": "C", "COLUMNS": "40"}
    printed = shell("plan --eggs 3 --floors 40 --fail-cost 3 --tree").stdout
    assert printed.isascii()
    assert "Strategy: Bisection" in printed


def test_a_bad_path_leaves_nothing_behind(shell):
    (shell.folder / "taken.svg").mkdir()
    for name, cause in [
        ("plan.png", ".svg, .dot or .html"),
        ("no/plan.svg", "folder"),
        ("taken.svg", "writable"),
    ]:
        assert cause in shell.refused(f"plan --floors 9 -o {name}")
    assert [path.name for path in shell.folder.iterdir()] == ["taken.svg"]


def test_notebooks():
    plan = Plan(2, 100)
    assert repr(plan) == "<Plan eggs=2 floors=100 worst_case=14 average=1045/101 first_drop=14>"
    assert "15 to 26" in ElementTree.fromstring(plan._repr_svg_()).itertext()
    assert "5001 digits" in repr(Plan(2, 10**5000))
