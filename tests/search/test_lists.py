import pytest

from eggsect import EggsectError
from eggsect.search.values.lists import read_list

VALUES = ["v9", "v10", "café 2", "1,5"]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("between", ["\n", "\r\n", "\r", " \t\n\n\u00a0", "\u200b\n\ufeff"])
def test_lists_however_they_are_saved(encoding, between):
    assert read_list("list", between.join(VALUES).encode(encoding)) == VALUES


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"a\n\nb\n a", "line 4: 'a' repeats line 1"),
        (b" \n\r\n", "empty"),
        (b"a\ncaf\xe9\n", "line 2: .* UTF-8"),
        (b"long enough\0line\n", "not text"),
    ],
)
def test_bad_lists(data, cause):
    with pytest.raises(EggsectError, match=cause):
        read_list("list", data)
