"""Safeguards whose loss leaves most answers right, but less sure, dearer or over the budget.

The limits lie well between a search with the safeguard and one without, so priors can be retuned.
"""

import random
from concurrent.futures import ThreadPoolExecutor
from statistics import mean, median

import pytest

from eggsect import find
from released.driving import events, read_journal, write_journal
from support import bounds


def flaky(first_bad, good, bad, seed):
    """Values before `first_bad` fail at the rate `good`, and the rest at the rate `bad`."""
    rng = random.Random(seed)
    return lambda n: rng.random() >= (bad if n >= first_bad else good)


def test_a_test_that_errs_both_ways_needs_more_evidence_than_was_asked_for():
    """Its odds run high, so stopping as soon as they reach the confidence would overstate it."""
    found = []
    for seed in range(40):
        first_bad = 4 + seed % 24
        result = find(flaky(first_bad, 0.15, 0.65, seed), range(32), confidence=0.95)
        if result.status == "found":
            found.append((result.confidence, result.first_fail == first_bad))
    assert len(found) >= 25
    assert median(confidence for confidence, _ in found) >= 0.975
    assert mean(right for _, right in found) >= 0.75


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
