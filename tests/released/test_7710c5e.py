"""Searches still go as they did in the first release. record_7710c5e.py made the data."""

import pytest

from released.driving import (
    Subject,
    as_released,
    in_rounds,
    load,
    plain,
    play_history,
    play_journal,
)

SEARCHES = load("7710c5e/searches.jsonl")


def test_find_asks_for_the_same_values():
    for case in (case for case in SEARCHES if "told" not in case):
        subject = Subject(case)
        result, sizes = subject.find(), case.get("round_sizes", ())
        assert in_rounds(plain(subject.asked), sizes) == in_rounds(case["asked"], sizes), case
        assert result == case["result"], case


def test_search_asks_for_the_same_values():
    for case in (case for case in SEARCHES if "jobs" not in case["options"]):
        subject = Subject(case)
        result = subject.search()
        assert plain(subject.asked) == case["asked"], case
        assert result == case["result"], case


@pytest.mark.parametrize(
    "case",
    load("7710c5e/histories.jsonl"),
    ids=lambda case: f"{case['flags'] or 'plain'}{', skips' if case['skips'] else ''}",
)
def test_a_history_is_searched_at_the_same_commits(tmp_path, case):
    seen = play_history(tmp_path, case)
    assert seen["tried"] == case["tried"]
    assert as_released(seen["result"], case["result"]) == case["result"]


@pytest.mark.parametrize(
    ("case", "stop"),
    [
        pytest.param(case, stop, id=f"{case['name']}: {stop['name']}")
        for case in load("7710c5e/journals.jsonl")
        for stop in case["stops"]
    ],
)
def test_a_released_journal_goes_on_in_the_same_way(tmp_path, case, stop):
    assert as_released(play_journal(tmp_path, case, stop), stop["seen"]) == stop["seen"]
