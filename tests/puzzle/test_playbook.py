from eggsect import Plan
from eggsect.puzzle import playbook
from eggsect.puzzle.plan import opening


def test_the_charts_costs_match_the_plans_drops():
    plan = Plan(3, 50, fail_cost=4)
    start = opening(plan)
    expected = [sum(1 if floor <= safe else 4 for floor in plan.drops(safe)) for safe in range(51)]
    assert playbook.costs_by_safe_floor(start, start.weights) == expected
