"""A search of commits refuses what contradicts it, and keeps out of the user's hooks."""

import pytest

import histories
from released.driving import command, read_journal, state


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
