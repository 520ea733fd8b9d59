import subprocess
from xml.etree import ElementTree

import pytest

from eggsect import Plan
from eggsect.puzzle.plan import grow
from support import program
from views.samples import PLANS


@pytest.mark.parametrize("costs", [{}, {"fail_cost": 9}, {"pass_cost": 9}])
@pytest.mark.parametrize("eggs", [1, 2, 3, None])
def test_the_folded_tree_makes_the_plans_drops(eggs, costs):
    plan = Plan(eggs, 60, **costs)
    root = grow(plan)[0]
    for safe in range(61):
        node, floors = root, []
        while node.children:
            floors.append(node.floor)
            node = node.children[node.floor <= safe]
        floors += range(node.stage.low + 1, min(safe + 1, node.stage.high) + 1)
        assert floors == list(plan.drops(safe))


@pytest.mark.parametrize("words", [*PLANS, "--floors 1000", "--floors 100 --pass-cost 100"])
def test_the_picture_fits_a_readme_without_shrinking(draw, words):
    assert int(ElementTree.parse(draw(words, "plan.svg")).getroot().get("width")) <= 830


def test_a_page_for_more_digits_than_str_allows(draw):
    assert "(5001 digits) floors" in draw("--eggs 2 --floors 1e5000").read_text()


def test_pictures_use_the_users_units_and_commas(draw):
    for name in ("plan.svg", "plan.dot"):
        text = draw("--eggs 2 --floors 2000 --pass-cost 5m --fail-cost 30m", name).read_text()
        assert "2,000 floors; surviving costs 5m, breaking 30m: 6h5m at worst" in text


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
        ("plan.png", ".svg or .dot or .html"),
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
