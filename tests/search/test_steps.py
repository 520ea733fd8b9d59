import decimal
from decimal import Decimal
from fractions import Fraction
from itertools import islice, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eggsect import EggsectError, Steps, find
from eggsect.inputs.ranges import TextRange, read_range
from eggsect.inputs.steps import Numbers, values_of
from eggsect.inputs.values import Items
from eggsect.puzzle import rounds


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


@given(
    st.integers(1, 3000),
    st.integers(1, 3000),
    st.sampled_from([2, 10, *map(Decimal, ["1.5", "1.05", "1.004", "1.00001"])]),
    st.sampled_from([1, -1]),
)
def test_relative_steps_keep_their_promise(start, stop, ratio, sign):
    steps = Steps(sign * start, sign * stop, ratio=ratio)
    values = list(steps)
    assert (values[0], values[-1], len(values)) == (sign * start, sign * stop, len(steps))
    assert values == sorted(set(values), reverse=sign * start > sign * stop)
    for low, high in pairwise(sorted(map(abs, values))):
        assert high <= max(low + 1, low * ratio)
    positions = {value: position for position, value in enumerate(values)}
    for value in (0, -values[0], *values[::7], *range(-3100, 3100, 97)):
        assert values_of(steps).index(value) == positions.get(value)


def test_relative_steps_are_few_exact_and_lazy():
    assert 188 <= len(Steps(100, 10**6, ratio=Decimal("1.05"))) <= 193
    assert list(Steps(64, 1, ratio=4)) == [64, 16, 4, 1]
    assert list(Steps(Decimal("0.001"), 1, ratio=10)) == [
        *map(Decimal, ["0.001", "0.01", "0.1", "1"])
    ]
    assert Steps(Decimal("0.1"), 9, ratio=Decimal("1.05"))[1] == Decimal("0.105")
    assert Steps(1, ratio=2)[200] == 2**200
    fine = Steps(1, 10**60, ratio=Decimal("1.000000001"))
    assert find(lambda n: n <= 10**40, fine).first_fail <= 10**40 * Fraction(10**9 + 1, 10**9)
    assert find(lambda _: True, Steps(1, ratio=2)).status == "all_pass"
    for arguments, ratio in [((0, 9), 2), ((-1, 9), 2), ((-1,), 2), ((1, 9), 1), ((1, 9, 2), 2)]:
        with pytest.raises(EggsectError):
            Steps(*arguments, ratio=ratio)


@pytest.mark.parametrize(
    ("text", "step", "also"),
    [
        ("1..40", "7", ("3", "4", "38")),
        ("4..-4", "1.5", ("0",)),
        ("5..5", "1", ()),
        ("3..", "4", ("4",)),
        ("2..45", "30%", ("44",)),
        ("45..2", "x2", ("40",)),
        ("-2..-45", "x2", ()),
        ("-45..-2", "30%", ()),
        ("2..", "x3", ()),
    ],
)
def test_a_number_is_placed_as_bisection_would(text, step, also):
    values = TextRange(read_range(text, step)._replace(also=also))
    listed = Items([*map(values.at, range(values.count or 20))])
    for number in [*(Fraction(n, 3) for n in range(-150, 150)), *[10**1000] * bool(values.count)]:
        assert values.up_to(number) == listed.up_to(number)


def test_a_huge_guess_is_placed_without_a_search(monkeypatch):
    looks, look = iter(range(10)), Numbers.at
    monkeypatch.setattr(Numbers, "at", lambda *given: (next(looks), look(*given))[1])
    assert TextRange(read_range("1..", None)).near("1e9000") == 10**9000 - 1
    assert values_of(Steps(1, step=2)).near(10**9000) == 10**9000 // 2 - 1


def test_a_huge_range_is_planned_for_jobs_in_few_sums(monkeypatch):
    sums, told_apart = iter(range(10)), rounds.answers_told_apart
    monkeypatch.setattr(
        rounds, "answers_told_apart", lambda *given: (next(sums), told_apart(*given))[1]
    )
    fewest = rounds.fewest_rounds(3, 10**9000, 2)
    assert told_apart(3, 2, fewest - 1) <= 10**9000 < told_apart(3, 2, fewest)


def test_a_huge_ratio_is_one_step():
    assert TextRange(read_range("1..1e999", "x1e9000")).count == 2
