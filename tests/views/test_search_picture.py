"""The picture of a search can't be misread."""

from collections import Counter
from xml.etree import ElementTree

import pytest

from eggsect import find

SEARCHES = {
    "one egg": lambda: find(lambda n: n <= 70, range(1, 101), 1),
    "falling": lambda: find(lambda n: n >= 950, range(1200, 799, -1), 2),
    "measured": lambda: find(lambda n: 150 + 3 * n, range(1, 4097), at_most=900),
    "guessed": lambda: find(lambda n: n <= 250, range(1, 4097), guess=250),
    "many failures": lambda: find(lambda n: n <= 5, range(10**18)),
    "thinned": lambda: find(lambda n: n <= 4_000_000, range(5_000_000), 2),
}


def elements(result, style):
    picture = ElementTree.fromstring(result._repr_svg_())
    return [it for it in picture.iter() if style in it.get("class", "").split()]


@pytest.mark.parametrize("name", SEARCHES)
def test_each_bound_and_failure_is_named_once_on_its_own_line(name):
    result = SEARCHES[name]()
    labels = elements(result, "value")
    assert set(Counter(it.text for it in labels).values()) == {1}
    heights = {int(it.text): int(it.get("y")) - 4 for it in labels}
    failed = {trial.value for trial in result.history if not trial.outcome}
    assert failed | {result.last_pass} <= heights.keys()
    marks = [it for style in ("pass", "fail") for it in elements(result, style) if len(it)]
    for mark in marks:
        value, y = int(mark[0].text.split()[2]), float(mark.get("d").split()[1].split("m")[0])
        if value in heights:
            assert abs(heights[value] - y) <= 1
        assert all(abs(heights[it] - y) >= 15 for it in failed | {result.last_pass} if it != value)


def test_a_long_value_is_whole_on_hover():
    names = [f"{'long-' * 9}{n}{'-name' * 9}" for n in range(4)]
    [failure, *_] = elements(find(lambda name: name < names[2], names), "fail")
    assert names[2] in failure[0].text


@pytest.mark.parametrize("numbers", [(1073741800, 1073741900), (1.0000001, 1.0000002)])
def test_close_measurements_read_differently(numbers):
    result = find(numbers.__getitem__, range(2), at_most=sum(numbers) / 2)
    assert {it.text for it in elements(result, "reading")} == set(map(str, numbers))
