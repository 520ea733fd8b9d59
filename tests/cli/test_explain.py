import pytest

from eggsect import min_drops
from eggsect.cli import main
from eggsect.puzzle.methods import METHODS


@pytest.mark.parametrize(
    ("method", "work", "table"),
    [
        ("recursion", 31, None),
        ("table", 14, [[1, 2, 3, 4], [1, 2, 2, 3]]),
        ("memo", 21, None),
        ("moves", 6, [[1, 1], [2, 3], [3, 6]]),
        ("moves-1d", 6, [[1, 1], [2, 3], [3, 6]]),
        ("binomial", 4, None),
        ("two-eggs", 1, None),
        ("fast", 1, None),
    ],
)
def test_two_eggs_and_four_floors(shell, method, work, table):
    shown = shell.json(f"explain --eggs 2 --floors 4 --method {method}")
    assert (shown["method"], shown["drops"], shown["work"], shown.get("table")) == (
        method,
        3,
        work,
        table,
    )


@pytest.mark.parametrize("method", METHODS)
def test_every_size_is_explained_briefly_or_refused(method, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    for eggs in (1, 2, 3, 6, 99, 10**9):
        for floors in (0, 1, 9, 60, 10**8, 10**150):
            code = main(f"explain --eggs {eggs} --floors {floors} --method {method}".split())
            printed = capsys.readouterr()
            if code:
                assert "use the method fast" in printed.err
                continue
            assert f"Answer: {str(min_drops(eggs, floors))[:6]}" in printed.out
            assert printed.out.count("\n") < 130
            assert ("Shortened" in printed.out) >= ("\n..." in printed.out.replace(" ", ""))


def test_side_by_side_lists_what_it_does_not_run(shell):
    rows = {row["method"]: row for row in shell.json("explain --eggs 3 --floors 1e9")["methods"]}
    assert {name for name in rows if "not_run" in rows[name]} == {
        "recursion",
        "table",
        "memo",
        "two-eggs",
    }
    assert {row["drops"] for row in rows.values() if "seconds" in row} == {min_drops(3, 10**9)}
