"""`find_limits`: every row is its own exact search, and the others only advise it."""

import random
from decimal import Decimal

import pytest

from eggsect import SKIP, EggsectError, Plan, Steps, find_limits
from released.driving import state

ROWS = [128, 256, 384, 512, 768, 1024, 1536, 2048]


def total(table):
    return sum(result.trials for result in table.values())


@pytest.mark.parametrize("eggs", [None, 1, 2, 3])
def test_whatever_the_rows_give_each_is_exact_and_within_two_trials(eggs):
    for seed in range(25):
        rng = random.Random(seed)
        rows = rng.sample([-4, 0, 1, 2, 3.5, 10, 10**30, 10**400][: rng.choice([7, 8])], 6)
        limits = {row: rng.choice([0, 60, 99, rng.randrange(61)]) for row in rows}
        table = find_limits(
            lambda row, v, limits=limits: v <= limits[row], rows, range(1, 61), eggs
        )
        assert [*table] == rows
        for row, result in table.items():
            assert result.last_pass == (min(limits[row], 60) or None)
            assert result.trials <= Plan(eggs, 60).worst_case + 2
            assert result.failures <= (eggs or 60)


@pytest.mark.parametrize(
    ("rows", "limit", "values", "most"),
    [
        (ROWS, lambda n: 400_000 / n, range(1, 4097), 32),
        (ROWS[::-1], lambda n: 400_000 / (n + n * n / 2000), range(1, 4097), 72),
        (ROWS, lambda n: 3 * n + 7, Steps(1), 70),
        (
            ROWS,
            lambda n: 50 / Decimal(n).sqrt(),
            Steps(Decimal(0), Decimal(9), Decimal("0.001")),
            62,
        ),
        (
            ["512K", "1M", "2M", "4M"],
            {"512K": 800, "1M": 400, "2M": 200, "4M": 100}.get,
            range(999),
            20,
        ),
        ([*"abcdef"], lambda name: 777, range(1, 4097), 22),
    ],
)
def test_a_pattern_saves_trials(rows, limit, values, most):
    assert total(find_limits(lambda row, value: value <= limit(row), rows, values)) <= most


def test_a_limit_in_inverse_proportion_takes_two_trials_a_row():
    table = find_limits(lambda n, v: n * v <= 400_000, [128, 256, 512, 1024], range(1, 4097))
    assert [result.trials for result in table.values()] == [12, 2, 2, 2]


def test_rows_without_a_pattern_cost_at_most_a_tenth_more_than_searching_afresh():
    trials = 0
    for rng in map(random.Random, range(10)):
        limit = {row: rng.randrange(1, 4096) for row in range(1, 13)}.get
        trials += total(find_limits(lambda n, v, f=limit: v <= f(n), range(1, 13), range(1, 4097)))
    assert trials <= 1.1 * 10 * 12 * 12


def test_values_that_are_no_numbers_and_the_options_of_find():
    names = [f"v{n}" for n in range(40)]
    table = find_limits(lambda n, name: names.index(name) < 5 * n, range(1, 6), names, jobs=2)
    assert [result.first_fail for result in table.values()] == names[5:30:5]
    table = find_limits(lambda n, v: SKIP if n == 2 else n * v, [1, 2, 4], range(30), at_most=20)
    assert [(it.status, it.last_pass) for it in table.values()] == [
        ("found", 20),
        ("inconclusive", None),
        ("found", 5),
    ]
    assert find_limits(lambda n, v: v <= 40, [1], range(99), guess=40)[1].trials == 2


def test_state_repeats_nothing_when_a_row_is_added(tmp_path):
    asked = []

    def test(row, value):
        asked.append(row)
        return row * value <= 900

    first = find_limits(test, [10, 30], range(1, 200), state=tmp_path / ".eggsect")
    asked.clear()
    again = find_limits(test, [5, 10, 20, 30], range(1, 200), state=tmp_path / ".eggsect")
    assert (set(asked), again[30], again[5].last_pass) == ({5, 20}, first[30], 180)
    assert [it["row"] for it in state(tmp_path, "status")["rows"]] == ["5", "10", "20", "30"]
    with pytest.raises(EggsectError, match="different search"):
        find_limits(test, [30], range(1, 9), state=tmp_path / ".eggsect")


@pytest.mark.parametrize(("rows", "cause"), [([], "0 rows"), ([1, 2, 1], "twice")])
def test_bad_rows(rows, cause):
    with pytest.raises(ValueError, match=cause):
        find_limits(max, rows, range(9))


def test_a_guess_that_is_one_short_is_no_sign_of_a_dead_rig():
    [result] = find_limits(lambda n, v: v <= 376, [1], range(1, 4097), guess=375).values()
    assert (result.last_pass, result.warnings) == (376, [])


@pytest.mark.parametrize("options", [{}, {"confidence": 0.9}, {"jobs": 2}])
def test_a_row_that_fails_everywhere_is_checked_in_an_earlier_row(options):
    [alone] = find_limits(lambda n, v: v <= n, [40], range(1, 99), **options).values()
    table = find_limits(lambda n, v: v <= n, [40, 0], range(1, 99), **options)
    assert (table[0].status, table[40].last_pass) == ("all_fail", 40)
    assert (table[40].trials, table[40].checks) == (alone.trials, alone.checks + 1)
    assert table[40].history[-1][:2] == (40, True)


@pytest.mark.parametrize("saved", [False, True])
def test_a_dead_rig_raises_and_keeps_the_earlier_answers(tmp_path, saved):
    asked, folder = [], tmp_path if saved else None

    def dies(row, value):
        asked.append(row)
        return 20 not in asked and value <= row

    with pytest.raises(EggsectError, match="10 passed for the row 10 and now fails") as caught:
        find_limits(dies, [10, 20, 30], range(1, 99), state=folder)
    assert {row: it.last_pass for row, it in caught.value.results.items()} == {10: 10}
    assert 30 not in asked
    table = find_limits(lambda n, v: v <= n, [10, 20, 30], range(1, 99), state=folder)
    assert [it.last_pass for it in table.values()] == [10, 20, 30]
