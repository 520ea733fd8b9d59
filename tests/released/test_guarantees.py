"""Promises that are easy to lose in a rewrite, each checked from outside."""

import os
import stat

import psutil
import pytest

import eggsect
import histories
from released.driving import (
    ANOTHER_BOOT,
    JOURNAL,
    command,
    events,
    read_journal,
    rounds_begun,
    sealed,
    state,
    write_journal,
)
from support import bounds

RECOVER = "--recover 'echo $EGGSECT_VALUE >> recovered'"


def crash(folder, flags, script, *, before, **edits):
    """Leave the journal of a run that died just `before` its first record of that kind."""
    state(folder, f"run {flags}", "--", "sh", "-c", script)
    records = read_journal(folder)
    records = records[: records.index(events(records, before)[0])]
    records[-1] |= edits
    write_journal(folder, records)
    (folder / "recovered").unlink(missing_ok=True)
    return records


def test_a_trial_lost_in_anothers_crash_holds_its_egg(tmp_path):
    records = crash(tmp_path, "--range 1..100 --eggs 4 --jobs 3", "exit 1", before="end")
    assert len(events(records, "begin")) == 3
    assert bounds(state(tmp_path, "resume --on-crash fail")) == ("all_fail", None, "1")
    # All three may have broken, so the one egg that is surely left can risk only the first value.
    assert rounds_begun(read_journal(tmp_path)[len(records) :]) == [["1"]]


@pytest.mark.parametrize(
    ("first", "contradiction", "unrelated"),
    [(("fail", 2), ("pass", 5), ("pass", 4)), (("pass", 4), ("fail", 3), ("fail", 2))],
    ids=["a pass after a failure", "a failure before a pass"],
)
def test_a_contradiction_in_a_history_is_refused(tmp_path, first, contradiction, unrelated):
    # Commit 5 merges the branches 1-2 and 3-4, so order alone says nothing about 2 and 4.
    hashes = histories.build(tmp_path, [[], [0], [1], [0], [3], [2, 4], [5]])

    def tell(outcome, commit):
        return command(tmp_path, outcome, hashes[commit])

    assert command(tmp_path, "start --git good..main").code == 0
    assert tell(*first).code == 0
    before = read_journal(tmp_path)
    refusal = tell(*contradiction)
    assert refusal.code == 2
    assert "contradicts" in refusal.err
    assert read_journal(tmp_path) == before
    assert tell(*unrelated).code == 0


@pytest.mark.parametrize(("eggs", "jobs"), [(2, 2), (3, 3), (3, 8), (4, 3)])
def test_an_open_range_keeps_an_egg_for_the_gap_below_a_round(eggs, jobs):
    # Without that egg only a climb by ones is safe, and it would not reach the last limit.
    for limit in [*range(1, 40), 1000]:
        result = eggsect.find(limit.__ge__, eggsect.Steps(1), eggs, jobs=jobs)
        assert bounds(result) == ("found", limit, limit + 1)
        assert result.failures <= eggs


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_open_range_jumps_over_skips(jobs):
    def test(value):
        return eggsect.SKIP if 10 <= value < 10_000 else value <= 50_000

    # Walking through the stretch would reach the trial limit long before its end.
    result = eggsect.find(test, eggsect.Steps(1), jobs=jobs)
    assert bounds(result) == ("found", 50_000, 50_001)
    assert result.trials < 60


@pytest.mark.parametrize(
    "tail", [b'{"event": "end", "detail": "' + b"x" * 2000, bytes(2000)], ids=["cut", "zeros"]
)
def test_a_torn_line_is_cut_off_before_the_next_record(tmp_path, tail):
    state(tmp_path, "start --range 1..36")
    path = tmp_path / JOURNAL
    whole = path.read_bytes()
    path.write_bytes(whole + tail)
    assert state(tmp_path, "pass 5")["last_pass"] == "5"
    now = path.read_bytes()
    # The tail is longer than the new record, so merely writing over it would leave some.
    assert len(now) < len(whole + tail)
    assert now.startswith(whole)
    assert now.decode() == sealed(read_journal(tmp_path))


def test_only_its_owner_can_read_a_journal(tmp_path):
    umask = os.umask(0)
    try:
        for words in ("start --range 1..36", "pass", "start --range 1..9 --restart"):
            state(tmp_path, words)
    finally:
        os.umask(umask)
    journals = tmp_path.glob(".eggsect/journal*")
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in journals}
    assert modes == {"journal.jsonl": 0o600, "journal-1.jsonl": 0o600}


def test_a_new_journals_folders_are_synced_before_the_first_trial(tmp_path, monkeypatch):
    path, fsync, synced = tmp_path / JOURNAL, os.fsync, set()

    def watch(descriptor):
        fsync(descriptor)
        # A sync from before the journal had its name would not save that name.
        if path.exists() and not (tmp_path / "tried").exists():
            synced.add(os.fstat(descriptor).st_ino)

    monkeypatch.setattr(os, "fsync", watch)
    assert state(tmp_path, "run --range 1..1", "--", "touch", "tried")["status"] == "all_pass"
    assert synced >= {each.stat().st_ino for each in (path, path.parent, tmp_path)}


@pytest.mark.parametrize(
    ("rebooted", "lead", "seconds"),
    [(True, 600, pytest.approx(600, abs=2)), (True, -600, None), (False, 600, None)],
    ids=["reboot", "reboot with the clock set back", "no reboot"],
)
def test_a_crash_is_charged_the_time_until_the_reboot(tmp_path, rebooted, lead, seconds):
    edits = {"time": psutil.boot_time() - lead} | ({"boot": ANOTHER_BOOT} if rebooted else {})
    crash(tmp_path, "--range 1..1", "exit 1", before="end", **edits)
    state(tmp_path, "resume --on-crash fail")
    [end] = events(read_journal(tmp_path), "end")
    assert (end["outcome"], end["seconds"]) == ("fail", seconds)


def test_a_recovery_that_rebooted_is_charged_that_time_and_not_run_again(tmp_path):
    edits = {"time": psutil.boot_time() - 600, "boot": ANOTHER_BOOT}
    crash(tmp_path, f"--range 1..1 {RECOVER}", "exit 1", before="recovered", **edits)
    state(tmp_path, "resume")
    [recovered] = events(read_journal(tmp_path), "recovered")
    assert (recovered["ok"], recovered["seconds"]) == (True, pytest.approx(600, abs=2))
    assert not (tmp_path / "recovered").exists()


@pytest.mark.parametrize("by_hand", [True, False])
def test_whoever_tells_a_failure_by_hand_has_also_recovered_from_it(tmp_path, by_hand):
    records = crash(tmp_path, f"--range 1..36 {RECOVER}", "test {} -le 3", before="end")
    if by_hand:
        state(tmp_path, "fail")
    assert bounds(state(tmp_path, "resume --on-crash fail")) == ("found", "3", "4")
    ends = events(read_journal(tmp_path), "end")
    crashed, *later = [end["value"] for end in ends if end["outcome"] == "fail"]
    assert crashed == records[-1]["value"]
    assert (tmp_path / "recovered").read_text().split() == (later if by_hand else [crashed, *later])


@pytest.mark.parametrize("hooks", [".git/hooks", "configured"])
def test_the_repositorys_hooks_do_not_run_in_worktrees(tmp_path, hooks):
    parents, ran = histories.linear(4), tmp_path / "ran"
    hashes = histories.build(tmp_path, parents)
    (tmp_path / hooks).mkdir(exist_ok=True)
    if hooks == "configured":
        histories.git(tmp_path, "config", "core.hooksPath", str(tmp_path / hooks))
    for name in ("post-checkout", "post-index-change", "reference-transaction"):
        (tmp_path / hooks / name).write_text(f"#!/bin/sh\necho {name} >> '{ran}'\n")
        (tmp_path / hooks / name).chmod(0o755)
    result = state(tmp_path, "run --git good..main", "--", "sh", "-c", "test $(cat n) -lt 3")
    assert result["first_fail"] == hashes[3]
    assert not ran.exists()
    # The hooks do work, for the user's own checkout.
    histories.git(tmp_path, "checkout", "-q", "good")
    assert "post-checkout" in ran.read_text()
