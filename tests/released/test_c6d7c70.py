"""Searches still go as they did in the second release. record_c6d7c70.py made the data."""

import pytest

from released.driving import (
    AdvisedSubject,
    as_released,
    in_rounds,
    load,
    plain,
    play_steps,
    unworded,
)

SEARCHES = load("c6d7c70/searches.jsonl")


def check_search(case, subject, result):
    assert as_released(unworded(result), case["result"]) == case["result"], case
    if "confidence" in case["options"]:
        assert result["confidence"] >= case["options"]["confidence"], case
        assert result["fields"][:3] == case["bounds"], case
    else:
        sizes = case.get("round_sizes", ())
        assert in_rounds(plain(subject.asked), sizes) == in_rounds(case["asked"], sizes), case


def check_steps(steps, now, then):
    for step, seen, released in zip(steps, now, then, strict=True):
        assert as_released(unworded(seen), released) == released, step


def test_find_asks_for_the_same_values():
    for case in SEARCHES:
        subject = AdvisedSubject(case)
        check_search(case, subject, subject.find())


def test_search_asks_for_the_same_values():
    for case in (case for case in SEARCHES if "jobs" not in case["options"]):
        subject = AdvisedSubject(case)
        check_search(case, subject, subject.search())


@pytest.mark.parametrize("case", load("c6d7c70/commands.jsonl"), ids=lambda case: case["name"])
def test_commands_give_the_same_results(tmp_path, case):
    seen = case["seen"]
    if case["name"] == "the last match counts":  # Its matches disagree, which now gets a warning.
        seen = [step | {"warnings": True} for step in seen]
    check_steps(case["steps"], play_steps(tmp_path, case), seen)


@pytest.mark.parametrize(
    ("case", "stop"),
    [
        pytest.param(case, stop, id=f"{case['name']}: {stop['name']}")
        for case in load("c6d7c70/journals.jsonl")
        for stop in case["stops"]
    ],
)
def test_a_released_journal_goes_on_in_the_same_way(tmp_path, case, stop):
    check_steps(stop["steps"], play_steps(tmp_path, case, stop), stop["seen"])
