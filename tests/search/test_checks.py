"""A doubtful result is run again, and a search whose check disagrees goes on by itself."""

import time
from itertools import count

import pytest

import histories
from eggsect import SKIP, Search, find, find_limits
from support import SH, bounds


def straying(safe, at):
    """Run number `at` gives the opposite of the truth."""
    runs = count()
    return lambda value: (value <= safe) != (next(runs) == at)


@pytest.mark.parametrize("options", [{}, {"eggs": 3}, {"fail_cost": 9}, {"guess": 40}])
def test_a_check_is_the_opposite_end_after_three_like_results(options):
    for safe in range(99):
        plain = find(safe.__ge__, range(100), check=False, **options)
        result = find(safe.__ge__, range(100), **options)
        closing = [it.outcome for it in plain.history[-3:]]
        due = {(True,) * 3: [safe + 1], (False,) * 3: [safe]}.get(tuple(closing), [])
        made = due if plain.failures != options.get("eggs") else []
        assert [it.value for it in result.history] == [it.value for it in plain.history] + made
        assert (bounds(result), result.trials, result.rounds) == (
            bounds(plain),
            plain.trials,
            plain.rounds,
        )
        assert (result.checks, len(result.warnings)) == (len(made), len(due) - len(made))
        assert (plain.checks, plain.warnings, result.confidence) == (0, [], None)


@pytest.mark.parametrize("at", range(6))
@pytest.mark.parametrize("safe", [123, 700])
def test_a_stray_result_is_corrected(safe, at):
    result = find(straying(safe, at), range(1000))
    assert bounds(result) == ("found", safe, safe + 1)
    assert (result.checks, result.confidence >= 0.95) == (1, True)
    assert result.trials + result.checks == len(result.history)


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("eggs", [None, 14])
def test_a_dead_rig_is_inconclusive_and_says_why(eggs, jobs):
    runs = count()
    result = find(lambda n: next(runs) < jobs and n <= 900, range(1000), eggs, jobs=jobs)
    assert result.status == "inconclusive"
    assert "passed, but now fails" in result.warnings[0]
    assert result.failures <= (eggs or 35)


@pytest.mark.parametrize(("max_trials", "more"), [(None, 200), (30, 20)])
def test_weighing_makes_at_most_200_more_runs_unless_told(max_trials, more):
    search = Search(range(1023), max_trials=max_trials)
    for outcome in [False] + [True] * 10:
        search.tell(search.ask(), outcome)
    assert (search.result.trials, search.result.checks) == (10, 1)
    while not search.done:
        search.tell(search.ask(), SKIP)
    assert (search.result.reason, search.result.trials) == ("trial_limit", 10 + more)


def test_a_check_that_is_skipped_leaves_a_warning():
    search = Search(range(16))
    for outcome in (True, False, False, False, SKIP):
        search.tell(search.ask(), outcome)
    assert (bounds(search.result), search.done) == (("found", 7, 8), True)
    assert "could not be checked" in search.result.warnings[0]


def test_each_row_of_a_table_is_checked():
    test = straying(700, 0)
    assert find_limits(lambda row, n: test(n), [1], range(1000))[1].last_pass == 700


def test_a_first_fail_that_alone_timed_out_is_checked(tmp_path):
    def test(value):
        if value == 3 and not (tmp_path / "warm").exists():
            (tmp_path / "warm").touch()
            time.sleep(300)
        return value <= 3

    assert bounds(find(test, range(1, 10), timeout=1)) == ("found", 3, 4)


def test_by_hand_a_person_is_told_why(shell):
    assert "4 trials and 1 check" in shell("start --range 1..15").stderr
    for verb in ("fail", "pass", "pass"):
        shell(verb)
    printed = shell("pass").stdout
    assert "Try next:   8" in printed
    assert "three passes in a row" in printed
    assert "until 95% sure" in shell("pass").stderr
    assert shell.json("undo")["next"] == "8"
    ended = shell.json("fail")
    assert (*bounds(ended), ended["trials"], ended["checks"]) == ("found", "7", "8", 4, 1)


def test_a_check_survives_a_crash(shell):
    script = "echo >>runs; test $(wc -l <runs) = 5 && kill -9 $PPID; test {} -le 8"
    assert shell.start("run --range 1..15", *SH, script).wait() == -9
    ended = shell.json("resume --on-crash retry")
    assert (*bounds(ended), ended["checks"]) == ("found", "8", "9", 1)


def test_files_left_in_a_worktree_are_named_and_the_advice_clears_them(shell):
    hashes = histories.build(shell.folder, histories.linear(60))
    script = "test ! -e junk && test $(cat n) -lt 40 || { touch junk; false; }"
    [warning] = shell.json("run --git good..main", *SH, script, code=1)["warnings"]
    assert "--setup 'git clean -fdxq'" in warning
    ended = shell.json("run --git good..main --setup", "git clean -fdxq", *SH, script)
    assert ended["first_fail"] == hashes[40]
