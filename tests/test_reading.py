from fractions import Fraction

import pytest

from eggsect import EggsectError
from eggsect.inputs.amounts import read_cost
from eggsect.inputs.numbers import read_count


@pytest.mark.parametrize(
    "text",
    [
        *["1000000", "1_000_000", "1,000,000", "1e6", "10^6", "10**6", "1E+6", " +1000000 "],
        *["1 000 000", "1\u202f000\u202f000", "1000000.0", "0.1e7", "1\u00d710^6"],
    ],
)
def test_a_million_however_it_is_typed(text):
    assert read_count("--floors", text) == 10**6


def test_exponents_are_exact():
    assert read_count("--floors", "1e23") == 10**23
    assert read_count("--floors", "7" * 5000) == 7 * (10**5000 - 1) // 9


@pytest.mark.parametrize(
    "text",
    ["", "1,5", "1,00", "1.000", "2.5", "1e-3", "-1", "10\u2076", "nan", "1e99999999999", "9^9^9"],
)
def test_bad_counts(text):
    with pytest.raises(EggsectError, match="--floors"):
        read_count("--floors", text)


@pytest.mark.parametrize(
    ("text", "cost"),
    [
        ("2.5", "5/2"),
        ("90s", 90),
        ("10m", 600),
        ("10 min", 600),
        ("1h30m", 5400),
        ("50ms", "1/20"),
        ("1/3", "1/3"),
        ("500us", "1/2000"),
        ("2 \u00b5s", "1/500000"),
        ("1m500ms", "121/2"),
        ("1h 0.5min", 3630),
    ],
)
def test_costs(text, cost):
    assert read_cost("--fail-cost", text) == Fraction(cost)


@pytest.mark.parametrize(
    "text", ["0", "0s", "-1", "1,5s", "1h30", "5 years", "1/0", "1e999999", "inf"]
)
def test_bad_costs(text):
    with pytest.raises(EggsectError, match="--fail-cost"):
        read_cost("--fail-cost", text)
