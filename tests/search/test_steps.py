import decimal
from decimal import Decimal
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eggsect import EggsectError, Steps
from eggsect.search.values.base import values_of


@given(
    st.integers(-40, 40),
    st.integers(-40, 40),
    st.integers(1, 15),
    st.sampled_from([1, Decimal("0.01")]),
)
def test_steps_match_a_plain_list(start, stop, step, unit):
    expected = [n * unit for n in (*range(start, stop, step if stop > start else -step), stop)]
    steps = Steps(start * unit, stop * unit, step * unit)
    assert (list(steps), len(steps), steps[-1]) == (expected, len(expected), stop * unit)
    for value in (n * unit for n in range(-60, 60)):
        assert values_of(steps).index(value) == (
            expected.index(value) if value in expected else None
        )


def test_no_step_goes_past_the_upper_bound():
    assert list(Steps(1, 10, 4)) == [1, 5, 9, 10]


def test_decimals_are_exact_whatever_the_context():
    with decimal.localcontext(prec=2):
        assert str(Steps(Decimal("0.4"), Decimal("0.5"), Decimal("0.025"))[1]) == "0.425"
        assert Steps(10**40, step=Decimal("0.5"))[1] == Decimal(f"{10**40}.5")


def test_open_ends():
    assert list(islice(Steps(-1, step=2), 3)) == [-1, 1, 3]
    assert 10**30 + 1 in Steps(-1, step=2)


def test_bad_steps():
    for arguments in [(1, 9, 0), (9, 1, -1), (Decimal("NaN"), 1), (0, Decimal("1e999999999"))]:
        with pytest.raises(EggsectError):
            Steps(*arguments)
    with pytest.raises(TypeError, match="Decimal"):
        Steps(0, 1, 0.1)
