"""Safeguards whose loss leaves most answers right, but less sure, dearer or over the budget.

The limits lie well between a search with the safeguard and one without, so priors can be retuned.
"""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from eggsect import Search, find
from released.driving import events, read_journal, write_journal
from support import bounds


def flaky(first_bad, good, bad, seed):
    """Values before `first_bad` fail at the rate `good`, and the rest at the rate `bad`."""
    rng = random.Random(seed)
    return lambda n: rng.random() >= (bad if n >= first_bad else good)


@pytest.mark.parametrize(
    ("good", "bad", "errs_both_ways"),
    [(0.08, 0.6, True), (0.3, 0.9, True), (0, 0.6, False), (0.08, 0.9, False), (0.3, 1, False)],
)
def test_only_a_test_that_errs_both_ways_needs_more_evidence_than_was_asked_for(
    good, bad, errs_both_ways
):
    """Its odds run high, so stopping as soon as they reach the confidence would overstate it."""

    def confidence_at_the_end(seed):
        search, test = Search(range(64), confidence=0.8), flaky(20 + seed, good, bad, seed)
        # These runs show the two rates, so that the ending doesn't hang on a lucky estimate.
        for run in range(100):
            search.tell(63, run * 37 % 100 >= 100 * bad)
            search.tell(0, run * 61 % 100 >= 100 * good)
        while not search.done:
            search.tell(value := search.ask(), test(value))
        return search.result.confidence if search.result.status == "found" else None

    reached = [*filter(None, map(confidence_at_the_end, range(8)))]
    assert len(reached) >= 5
    assert (min(reached) >= 0.95) == errs_both_ways, reached


def test_dear_failures_are_traded_for_passes_under_a_confidence():
    def failures_and_passes(**costs):
        results = [
            find(flaky(50 + 80 * seed, 0, 0.9, seed), range(1000), confidence=0.95, **costs)
            for seed in range(12)
        ]
        assert sum(it.first_fail == 50 + 80 * seed for seed, it in enumerate(results)) >= 10
        failures = sum(it.failures for it in results)
        return failures, sum(it.trials for it in results) - failures

    plain_failures, plain_passes = failures_and_passes()
    failures, passes = failures_and_passes(fail_cost=20)
    assert failures <= 0.7 * plain_failures
    assert 20 * failures + passes <= 0.85 * (20 * plain_failures + plain_passes)


@pytest.mark.parametrize(("eggs", "jobs"), [(12, 4), (16, 6), (24, 8)])
def test_trials_lost_in_a_crash_count_against_the_eggs_under_a_confidence(tmp_path, eggs, jobs):
    """Only the riskiest is recorded as a failure, but each of them broke something."""

    def search(folder, first_bad, **more):
        # One thread, so that a round's trials run in the same order every time.
        with ThreadPoolExecutor(1) as executor:
            options = {"jobs": jobs, "executor": executor, "state": folder / ".eggsect", **more}
            return find(lambda n: n < first_bad, range(1000), eggs, confidence=0.95, **options)

    for first_bad in (3, 10, 30):
        folder = tmp_path / str(first_bad)
        search(folder, first_bad)
        records = read_journal(folder)
        # As if the machine went down before any trial of the first round ended.
        crashed = records[: records.index(events(records, "end")[0])]
        write_journal(folder, crashed)
        assert sum(int(it["value"]) >= first_bad for it in events(crashed, "begin")) > 1

        result = search(folder, first_bad, on_crash="fail")
        begun = [int(it["value"]) for it in events(read_journal(folder), "begin")]
        assert sum(value >= first_bad for value in begun) <= eggs
        assert (result.last_pass or 0) < first_bad <= (result.first_fail or 1000)


@pytest.mark.parametrize("miss", [-20, -5, -2, 3, 6, 20])
def test_a_guess_that_just_misses_still_saves_many_trials(miss):
    guess, values = 600_000_000, range(10**9)
    last_pass = guess + miss
    plain = find(lambda n: n <= last_pass, values)
    guided = find(lambda n: n <= last_pass, values, guess=guess)
    assert bounds(guided) == ("found", last_pass, last_pass + 1)
    assert guided.trials <= 0.6 * plain.trials
