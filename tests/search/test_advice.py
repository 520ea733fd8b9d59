"""Guesses and measurements: advice that may lie, under a guard that holds."""

import pickle
import random
from decimal import Decimal
from fractions import Fraction

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eggsect import SKIP, EggsectError, Plan, Search, Steps, find, min_drops
from eggsect.puzzle.rounds import fewest_rounds
from support import bounds

INF, NAN = float("inf"), float("nan")
LIES = {
    "constant": lambda rng, n, passes: 0 if passes else 101,
    "random": lambda rng, n, passes: rng.uniform(-99, 100) if passes else rng.uniform(101, 999),
    "backwards": lambda rng, n, passes: 100 - n if passes else 100 + 1 / n,
    "creeping": lambda rng, n, passes: 100 - 2.0**-n if passes else 1e6,
    "huge": lambda rng, n, passes: rng.choice(
        [-(10**999), -INF, -1e299] if passes else [10**999, 1e299]
    ),
    "missing": lambda rng, n, passes: n / 1000 if passes else rng.choice([NAN, INF, False]),
}


@settings(max_examples=400)
@given(
    st.integers(1, 300),
    st.sampled_from([1, 2, 3, 5, None]),
    st.sampled_from([(1, 1), (1, 1), (1, 7), (3, 1)]),
    st.sampled_from([None, *LIES]),
    st.integers(0, 10**6),
)
def test_the_guard_holds_against_an_adversary(count, eggs, costs, lie, seed):
    """It picks the boundary as late as it can: mostly so as to leave the dearer side."""
    rng, (a, b) = random.Random(seed), costs
    guess = rng.choice([None, rng.randint(1, count)]) if lie else rng.randint(1, count)
    search = Search(
        range(1, count + 1),
        eggs,
        pass_cost=a,
        fail_cost=b,
        guess=guess,
        at_most=lie and 100,
        check=False,
    )
    promise = search._session.policy.finding().left.bound
    low, high, left, spent = 0, count, eggs or count, 0
    while not search.done:
        value = search.ask()
        assert low < value <= high
        assert left > 1 or value == low + 1
        above = a + Plan(left, high - value, pass_cost=a, fail_cost=b).worst_case
        below = b + Plan(left - 1, value - 1 - low, pass_cost=a, fail_cost=b).worst_case
        passes = rng.random() < 0.5 if rng.random() < 0.2 else above >= below
        search.tell(value, LIES[lie](rng, value, passes) if lie else passes)
        low, high, left = (value, high, left) if passes else (low, value - 1, left - 1)
        spent += a if passes else b
    result = search.result
    assert (result.last_pass or 0) == low == high
    assert spent <= Plan(eggs, count, pass_cost=a, fail_cost=b).worst_case + 2 * max(costs)
    assert result.trials <= promise.trials
    assert result.failures <= promise.failures <= (eggs or count)


@pytest.mark.parametrize("eggs", [2, 3, 6, None])
@pytest.mark.parametrize("jobs", [2, 5])
def test_the_guard_with_jobs_and_skips(eggs, jobs):
    rng = random.Random(jobs)
    most = fewest_rounds(eggs or 99, 99, jobs) * min(jobs, eggs or jobs) + 2
    for safe in range(1, 99, 3):
        advice = {"guess": rng.randint(1, 99), "at_most": safe * safe, "jobs": jobs}
        result = find(lambda n: n * n, range(1, 100), eggs, **advice)
        assert (result.last_pass, result.trials <= most) == (safe, True)
        skips = set(rng.sample(range(100), 9)) - {safe, safe + 1}
        result = find(lambda n, s=skips: SKIP if n in s else n * n, range(1, 100), eggs, **advice)
        assert (result.last_pass, result.failures <= (eggs or 99)) == (safe, True)


@pytest.mark.parametrize(
    "values",
    [
        range(4096),
        range(10**30),
        Steps(0),
        [*range(2000)],
        Steps(1500, 3000, ratio=Decimal("1.0001")),
    ],
)
def test_a_right_guess_takes_two_trials(values):
    result = find(lambda n: n <= 1500, values, guess=1500)
    assert (*bounds(result), result.trials) == ("found", 1500, 1501, 2)


@pytest.mark.parametrize("eggs", [2, 3, None])
@pytest.mark.parametrize("safe", [3, 90, 400])
def test_a_wrong_guess_in_an_open_range(eggs, safe):
    result = find(lambda n: n <= safe, Steps(1), eggs, guess=100)
    assert (result.last_pass, result.failures <= (eggs or 99)) == (safe, True)


def test_measurements_steer_in_either_direction():
    rising = find(lambda n: 20 + n * n / 8, range(1, 4097), at_most=281_270)
    falling = find(lambda v: 90 * v, Steps(9, 0, Decimal("0.001")), at_least=numpy.float32(81))
    assert (rising.last_pass, falling.last_pass) == (1500, Decimal("0.9"))
    assert max(rising.trials, falling.trials) <= 6 < min_drops(None, 4096)
    assert rising.history[0].measured == 20 + rising.history[0].value ** 2 / 8


def test_numbers_are_judged_exactly():
    for number, limit in [(0.1, Decimal("0.1")), (10**30, 10**30), (numpy.int64(3), Fraction(3))]:
        assert find(lambda _, n=number: n, [1], at_most=limit).status == "all_pass"
    assert find(lambda _: 10**30 + 1, [1], at_most=10**30).status == "all_fail"
    for answer in (True, None, "5"):
        with pytest.raises(TypeError, match="must be a number"):
            find(lambda _, it=answer: it, [1], at_most=9)
    for options in ({"at_most": 1, "at_least": 0}, {"at_most": NAN}, {"guess": 10}, {"guess": "3"}):
        with pytest.raises(EggsectError):
            Search(range(10), **options)


def test_advice_with_a_confidence_and_a_journal(tmp_path):
    plain = find(lambda n: n <= 700, range(1000), confidence=0.95)
    for advice, test in [({"guess": 700}, lambda n: n <= 700), ({"at_most": 700}, int)]:
        result = find(test, range(1000), confidence=0.95, **advice)
        assert bounds(result) == bounds(plain)
        assert [trial.value for trial in result.history[:4]].count(700)
    values = Steps(1, 10**6, ratio=Fraction(21, 20))
    for limit in (1, 99):
        kept = find(int, values, at_most=1500.5, guess=999, state=tmp_path, max_trials=limit)
    assert kept == find(int, values, at_most=1500.5, guess=999)
    assert list(pickle.loads(pickle.dumps(values))) == list(values)


def test_search_and_find_give_the_same_warnings():
    for safe in range(20, 1000, 18):

        def number(value, safe=safe):
            return 1 if value <= safe else 9

        search = Search(range(1, 1001), at_most=5)
        while not search.done:
            search.tell(search.ask(), number(search.ask()))
        assert search.result.warnings == find(number, range(1, 1001), at_most=5).warnings == []
