from decimal import Decimal
from fractions import Fraction
from itertools import islice

import pytest

from eggsect import EggsectError, Plan, min_drops
from eggsect.puzzle import rivals
from eggsect.puzzle.plan import opening
from support import slow_best, slow_option

COSTS = [(1, 1), (3, 3), (1, 2), (2, 1), (2, 3), (5, 2), (1, 20), (20, 1), (7, 11)]


def walk(drops_for, floors, a, b):
    """Check a strategy on every safe floor, knowing nothing of how it chooses."""
    costs, lengths, broken, choices = [], [], [], {}
    for safe in range(floors + 1):
        low, high, outcomes = 0, floors, ()
        for floor in drops_for(safe):
            assert low < floor <= high
            assert choices.setdefault(outcomes, floor) == floor, "it peeked at the safe floor"
            outcomes += (floor <= safe,)
            low, high = (floor, high) if floor <= safe else (low, floor - 1)
        assert low == high == safe
        costs.append(a * outcomes.count(True) + b * outcomes.count(False))
        lengths.append(len(outcomes))
        broken.append(outcomes.count(False))
    return max(lengths), max(broken), max(costs), Fraction(sum(costs), floors + 1)


@pytest.mark.parametrize(("a", "b"), COSTS)
@pytest.mark.parametrize("eggs", [1, 2, 3, 5, None])
def test_plans_match_exhaustive_search(eggs, a, b):
    for floors in range(42):
        plan = Plan(eggs, floors, pass_cost=a, fail_cost=b)
        figures = walk(plan.drops, floors, a, b)
        most = eggs or floors
        worst, total = slow_best(most, floors, a, b)
        assert figures == rivals.optimal(plan)
        assert figures[1] <= most
        assert (plan.worst_case, plan.average) == (worst, Fraction(total, floors + 1))
        best = [
            x for x in range(1, floors + 1) if slow_option(most, floors, x, a, b) == (worst, total)
        ]
        nearest = min(best, key=lambda x: abs(x - (floors + 1) // 2), default=None)
        assert plan.first_drop == nearest


@pytest.mark.parametrize(("a", "b"), [(1, 1), (1, 5), (5, 1)])
def test_rivals_match_their_walks(a, b):
    for floors in range(70):

        def halving(safe, floors=floors):
            low, high = 0, floors
            while low < high:
                yield (floor := (low + high + 1) // 2)
                low, high = (floor, high) if floor <= safe else (low, floor - 1)

        def climbing(safe, floors=floors):
            return range(1, min(safe + 1, floors) + 1)

        plan = Plan(2, floors, pass_cost=a, fail_cost=b)
        assert rivals.bisection(plan) == walk(halving, floors, a, b)
        assert rivals.one_by_one(plan) == walk(climbing, floors, a, b)


def test_known_plans():
    for eggs, floors, figures in [
        (2, 36, (8, Fraction(240, 37), 8)),
        (2, 100, (14, Fraction(1045, 101), 14)),
        (3, 100, (9, Fraction(754, 101), 37)),
    ]:
        plan = Plan(eggs, floors)
        assert (plan.worst_case, plan.average, plan.first_drop) == figures
    dear = Plan(None, 1000, fail_cost=20)
    assert (dear.worst_case, round(dear.average, 1)) == (72, Fraction("64.2"))


@pytest.mark.parametrize(("a", "b"), [(1, 1), (1, 10_000), (10_000, 1), (0.3, 1 / 3)])
@pytest.mark.parametrize("eggs", [2, 3, 40, 5000, None])
def test_a_huge_plan_is_its_first_drop_plus_its_two_halves(eggs, a, b):
    def plan(eggs, floors):
        return Plan(eggs, floors, pass_cost=a, fail_cost=b)

    floors = 10**18
    whole = plan(eggs, floors)
    x, a_exact, b_exact = whole.first_drop, whole.pass_cost, whole.fail_cost
    below, above = plan(eggs and eggs - 1, x - 1), plan(eggs, floors - x)
    assert whole.worst_case == max(b_exact + below.worst_case, a_exact + above.worst_case)
    total = x * (b_exact + below.average) + (floors - x + 1) * (a_exact + above.average)
    assert whole.average == total / (floors + 1)


def test_drops_are_lazy_and_the_limit_is_reached():
    assert list(islice(Plan(1, 10**18).drops(10**18), 3)) == [1, 2, 3]
    assert Plan(50, 10**10_000).worst_case == min_drops(50, 10**10_000)


@pytest.mark.parametrize("tenth", [0.1, Decimal("0.1"), Fraction(1, 10)])
def test_costs_are_exact(tenth):
    assert Plan(2, 36, pass_cost=tenth, fail_cost=tenth).worst_case == Fraction(4, 5)


def test_bad_plans():
    for cost in (0, -1, float("nan"), float("inf"), Decimal("NaN"), Decimal("1e999999999"), 10**50):
        with pytest.raises(EggsectError, match="fail_cost"):
            Plan(2, 10, fail_cost=cost)
    for cost in ("1", True, None):
        with pytest.raises(TypeError, match="pass_cost"):
            Plan(2, 10, pass_cost=cost)
    with pytest.raises(EggsectError, match="at most"):
        Plan(2, 10**100 + 1, fail_cost=2)
    with pytest.raises(EggsectError, match="from 0 to 10"):
        Plan(2, 10).drops(11)


def test_the_paths_match_the_plans_drops():
    plan = Plan(3, 50, fail_cost=4)
    for safe, path in zip(range(51), opening(plan).paths(), strict=True):
        survived = [floor <= safe for floor in plan.drops(safe)]
        assert path == (survived.count(True), survived.count(False))
