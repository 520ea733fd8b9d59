"""No commit is named before its own parent was seen to be different, and no old code is run."""

import random
import sys

import pytest

import histories
from support import SH

# The root, the old end, six commits that fork from the root, their merge, and two more.
FORKED = [[], [0], [0], [2], [3], [4], [5], [6], [1, 7], [8], [9]]


def failing(commits):
    return (*SH, f"read n <n; echo $n >>$0; case $n in {'|'.join(map(str, commits))}) false; esac")


def search(shell, flags, bad, **options):
    (shell.folder / "tried").write_text("")
    result = shell.json(f"run {flags}", *failing(bad), shell.folder / "tried", **options)
    return result, list(map(int, shell.lines("tried")))


@pytest.mark.parametrize("flags", ["", "--confidence 95", "--jobs 3", "--eggs 9", "--no-check"])
@pytest.mark.parametrize("fix", [True, False])
def test_a_branch_that_only_predates_the_range_is_not_named(shell, fix, flags):
    hashes, like_the_new_end = histories.build(shell.folder, FORKED), {0, *range(2, 8), 10}
    bad = set(range(11)) - like_the_new_end if fix else like_the_new_end
    words = f"--git {hashes[1]}..main {flags} {'--find-fix' * fix}"
    result, tried = search(shell, words, bad)
    assert (result["status"], result["last_pass" if fix else "first_fail"]) == ("found", hashes[10])
    log = shell.json("log")
    assert (len(log["history"]), log["first_fail"]) == (len(tried), result["first_fail"])
    assert 0 not in tried or "Set aside" in shell("status").stdout


@pytest.mark.parametrize("flags", ["", "--confidence 95", "--eggs 1", "--eggs 2"])
def test_the_first_commit_of_such_a_branch_is_named_once_its_parent_passed(shell, flags):
    hashes = histories.build(shell.folder, FORKED)
    result, tried = search(shell, f"--git {hashes[1]}..main {flags}", range(2, 11))
    assert (result["first_fail"], result["last_pass"], 0 in tried) == (hashes[2], hashes[0], True)


@pytest.mark.parametrize("flags", ["", "--confidence 95", "--eggs 1", "--eggs 2", "--find-fix"])
@pytest.mark.parametrize("culprit", [2, 13, 20])
def test_a_culprit_outside_the_paths_is_found(shell, culprit, flags):
    touched = [5, 10, 20, 30, 40]
    hashes = histories.build(shell.folder, histories.linear(40), {"src": touched})
    fix = flags == "--find-fix"
    bad = range(culprit) if fix else range(culprit, 41)
    result, tried = search(shell, f"--git good..main --path src {flags}", bad)
    assert (result["status"], result["last_pass" if fix else "first_fail"]) == (
        "found",
        hashes[culprit],
    )
    if culprit in touched and flags in ("", "--find-fix"):
        assert set(tried) - {0, *touched} == {culprit - 1}


def test_a_change_outside_the_paths_is_found(shell):
    hashes = histories.build(shell.folder, histories.linear(20), {"src": [5, 15, 20]})
    script = "echo $((100 + 30 * ($(cat n) >= 12)))"
    result = shell.json("run --git good..main --path src --find-change --measure .+", *SH, script)
    assert [it["after"] for it in result["changes"]] == [hashes[12]]


def test_by_hand_each_command_sees_the_same_wider_search(shell):
    hashes = histories.build(shell.folder, histories.linear(12), {"src": [4, 8, 12]})
    now = shell.json("start --git good..main --path src")
    while now["next"]:
        assert shell.json("status") == now
        now = shell.json("pass" if hashes.index(now["next"]) < 6 else "fail")
    assert (now["last_pass"], now["first_fail"]) == (hashes[5], hashes[6])
    assert shell.json("undo")["status"] == "searching"


@pytest.mark.parametrize("seed", range(6))
def test_a_bug_that_the_old_end_mended_never_gets_the_blame(shell, seed):
    rng = random.Random(seed)
    parents, good = histories.forked(30, rng)
    hashes, mended = histories.build(shell.folder, parents), histories.descendants(parents, good)
    for culprit in rng.sample(sorted(mended - {good}), 3):
        bad = set(range(31)) - mended | histories.descendants(parents, culprit)
        assert search(shell, f"--git {hashes[good]}..main", bad)[0]["first_fail"] == hashes[culprit]


@pytest.mark.parametrize("in_a_submodule", [False, True])
def test_no_trial_runs_the_last_commits_bytecode(shell, in_a_submodule):
    outer, inner = shell.folder, shell.folder / "lib"
    inner.mkdir()
    for folder in {outer, inner if in_a_submodule else outer}:
        histories.git(folder, "init", "-q", "-b", "main")
    hashes = []
    for number in range(5):
        if in_a_submodule:
            histories.commit(inner, "Change", **{"code_.py": f"n = {number}"})
            histories.git(outer, "add", "lib")
            files = {".gitmodules": f'[submodule "lib"]\npath = lib\nurl = {inner}\n'}
        else:
            files = {"lib/code_.py": f"n = {number}"}
        hashes.append(histories.commit(outer, "Change", **files))
    setup = "git -c protocol.file.allow=always submodule update --init -q"
    cache = f"PYTHONPYCACHEPREFIX={outer / 'cache' if not in_a_submodule else ''}"
    trial = ("env", "PYTHONDONTWRITEBYTECODE=", cache, "PYTHONPATH=lib", sys.executable, "-S", "-c")
    words = f"run --git {hashes[0]}..main --no-check --setup"
    result = shell.json(words, setup, "--", *trial, "import code_; assert code_.n < 3")
    assert result["first_fail"] == hashes[3]


def test_a_commit_is_not_blamed_if_its_parent_is_skipped_though_a_sibling_passed(shell):
    histories.build(shell.folder, [[], [0], [1], [1], [2, 3]], {"src": [2, 3]})
    script = "read n <n; test $n != 1 || exit 125; test $n -lt 3"
    result = shell.json("run --git good..main --path src", *SH, script, code=1)
    assert (result["status"], result["reason"]) == ("inconclusive", "skips")
