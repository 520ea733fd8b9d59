import pytest

from eggsect import find
from support import bounds


def test_nothing_passes():
    result = find(lambda _: False, range(1, 4097), eggs=3)
    assert (*bounds(result), result.failures) == ("all_fail", None, 1, 3)


def test_one_egg_goes_all_the_way():
    assert find(lambda _: True, range(20_000), eggs=1).trials == 20_000


def allocate(size):
    if size > 30:
        raise MemoryError


def test_fails_on():
    for kinds in (MemoryError, (OSError, MemoryError), [MemoryError]):
        assert bounds(find(allocate, range(100), fails_on=kinds)) == ("found", 30, 31)
    with pytest.raises(MemoryError):
        find(allocate, range(100), fails_on=OSError)
    with pytest.raises(TypeError, match="fails_on"):
        find(allocate, range(10))
    with pytest.raises(TypeError, match="not int"):
        find(lambda _: 1, range(10), fails_on=Exception)
    with pytest.raises(TypeError, match="exception type"):
        find(allocate, range(10), fails_on="MemoryError")


def test_repeat_catches_a_flaky_failure_and_stops_at_it():
    calls = []

    def flaky(value):
        calls.append(value)
        return value <= 2 or calls.count(value) != 2

    result = find(flaky, range(1, 10), eggs=1, repeat=3)
    assert calls == [1, 1, 1, 2, 2, 2, 3, 3]
    assert (result.last_pass, result.trials) == (2, 3)
