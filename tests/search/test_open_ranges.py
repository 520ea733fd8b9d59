"""A range with no end is searched safely, and gets past skips."""

import pytest

import eggsect
from support import bounds


@pytest.mark.parametrize(("eggs", "jobs"), [(2, 2), (3, 3), (3, 8), (4, 3)])
def test_an_open_range_keeps_an_egg_for_the_gap_below_a_round(eggs, jobs):
    # Without that egg only a climb by ones is safe, and it would not reach the last limit.
    for limit in [*range(1, 40), 1000]:
        result = eggsect.find(limit.__ge__, eggsect.Steps(1), eggs, jobs=jobs)
        assert bounds(result) == ("found", limit, limit + 1)
        assert result.failures <= eggs


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_open_range_jumps_over_skips(jobs):
    def test(value):
        return eggsect.SKIP if 10 <= value < 10_000 else value <= 50_000

    # Walking through the stretch would reach the trial limit long before its end.
    result = eggsect.find(test, eggsect.Steps(1), jobs=jobs)
    assert bounds(result) == ("found", 50_000, 50_001)
    assert result.trials < 60
