"""The search over merge histories, without git."""

import random

import pytest

import histories
from eggsect import min_drops
from eggsect.api.result import result_of
from eggsect.inputs.values import Ancestry, Items
from eggsect.record.ledger import Ledger
from eggsect.record.observations import Cause, Observation, Outcome
from eggsect.record.options import Options
from eggsect.search.session import Session, Store
from eggsect.spaces.graph import CommitGraph
from support import bounds


def search(parents, bad, skips=(), eggs=None, jobs=1):
    values = Items(range(len(parents)))
    values.ancestry = Ancestry(parents)
    session = Session(Ledger(Options(eggs=eggs, jobs=jobs)), Store(), values)
    outcomes = {}
    while commits := session.next_round():
        assert len(commits) <= min(jobs, session.ledger.eggs_left or jobs)
        assert all(
            session.policy.claim(commit, Outcome.FAIL) == (None, False, None) for commit in commits
        )
        for commit, begin in zip(commits, session.begin(commits), strict=True):
            outcomes[commit] = "skip" if commit in skips else "fail" if commit in bad else "pass"
            session.end(begin, Observation(Outcome(outcomes[commit]), Cause.TOLD))
    result = result_of(session.report())
    assert result.last_pass is None or outcomes[result.last_pass] == "pass"
    assert result.first_fail is None or outcomes[result.first_fail] == "fail"
    return result


@pytest.mark.parametrize("seed", range(12))
def test_every_culprit_is_found_within_the_eggs(seed):
    rng = random.Random(seed)
    parents = histories.merged(50, rng)
    for culprit in range(1, 51):
        bad = histories.descendants(parents, culprit)
        eggs, jobs = rng.choice([1, 2, 3, 5, None]), rng.choice([1, 1, 2, 4])
        result = search(parents, bad, eggs=eggs, jobs=jobs)
        assert result.first_fail == culprit
        assert result.status == "found" or (result.last_pass, result.failures) == (None, eggs)

        skips = set(rng.sample(range(51), rng.randrange(25)))
        result = search(parents, bad, skips, eggs, jobs)
        assert culprit in (result.first_fail, *result.skipped)
        assert set(result.skipped) <= skips


def test_ranks_count_untried_ancestors():
    parents = histories.merged(80, random.Random(1))
    history = CommitGraph(Ancestry(parents))
    history.narrow(20, Outcome.PASS)
    history.narrow(40, Outcome.SKIP)
    after = {commit: histories.descendants(parents, commit) for commit in range(1, 81)}
    untried = [commit for commit in after if 20 not in after[commit] and commit != 40]
    expected = {commit: sum(commit in after[other] for other in untried) for commit in untried}
    assert history._ranks_up_to(999) == expected


@pytest.mark.parametrize("eggs", [2, 3, None])
def test_trials_are_optimal_on_a_line_and_near_it_with_merges(eggs):
    best = min_drops(eggs, 200)
    for parents, most in [
        (histories.linear(200), best),
        (histories.merged(200, random.Random(2)), best + 4),
    ]:
        for culprit in range(1, 201):
            result = search(parents, histories.descendants(parents, culprit), eggs=eggs)
            assert result.trials - (result.last_pass == 0) <= most


def test_the_ends_are_not_trusted():
    parents = histories.linear(20)
    assert bounds(search(parents, set())) == ("all_pass", 20, None)
    assert bounds(search(parents, range(21))) == ("all_fail", None, 0)
    assert bounds(search(parents, range(1, 21))) == ("found", 0, 1)
    assert bounds(search(parents, range(1, 21), eggs=2)) == ("all_fail", None, 1)


@pytest.mark.parametrize("culprit", [100, 290, 710, 950])
def test_skips_move_clear_of_an_unbuildable_stretch(culprit):
    result = search(histories.linear(1000), range(culprit, 1001), range(300, 700))
    assert (result.status, result.first_fail) == ("found", culprit)
    assert result.trials < 30
