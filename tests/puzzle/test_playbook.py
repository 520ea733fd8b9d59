import pytest

from eggsect import Plan
from eggsect.puzzle import playbook
from eggsect.puzzle.plan import opening
from support import slow_best, slow_option


@pytest.mark.parametrize(("a", "b"), [(1, 1), (1, 4), (3, 2)])
def test_the_games_table_matches_exhaustive_search(a, b):
    rows = playbook.table(opening(Plan(None, 25, pass_cost=a, fail_cost=b)), 10_000)
    for eggs in range(1, 26):
        for floors in range(1, 26):
            cell = rows[min(eggs, len(rows)) - 1][floors]
            worst = {x: slow_option(eggs, floors, x, a, b)[0] for x in range(1, floors + 1)}
            assert cell.worst == min(worst.values())
            assert [x for x in worst if worst[x] == cell.worst] == [
                *range(cell.lowest, cell.highest + 1)
            ]
            for x in worst:
                breaks = b + slow_best(eggs - 1, x - 1, a, b)[0]
                survives = a + slow_best(eggs, floors - x, a, b)[0]
                assert (breaks if x >= cell.breaks_from else survives) == worst[x]


def test_the_charts_costs_match_the_plans_drops():
    plan = Plan(3, 50, fail_cost=4)
    start = opening(plan)
    expected = [sum(1 if floor <= safe else 4 for floor in plan.drops(safe)) for safe in range(51)]
    assert playbook.costs_by_safe_floor(start, start.weights) == expected
