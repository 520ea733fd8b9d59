"""A result that other rules judged is judged again from its log, or run again, or not believed."""

import shutil

import pytest

from support import SH, bounds

WARNS = (*SH, "echo {} >>tried; test {} -le 30 || echo WARN; test {} -le 80")
SHARE = ("--measure", ".+", "--at-most", "150% of first")
PLUS_50 = (*SH, "echo $(({} + 50))")


@pytest.mark.parametrize("has_logs", [True, False])
@pytest.mark.parametrize("flags", ["", "--confidence 95", "--setup true"])
def test_a_new_forbid_moves_the_answer(shell, flags, has_logs):
    before = shell.json(f"run --range 1..100 {flags}", *WARNS)
    if not has_logs:
        shutil.rmtree(shell.folder / ".eggsect/logs")
    (shell.folder / "tried").unlink()
    result = shell.json("resume --forbid WARN")
    assert (*bounds(result), result["warnings"]) == ("found", "30", "31", [])
    if has_logs and "--setup" not in flags:
        assert "81" not in shell.lines("tried")
    history = shell.json("log")["history"]
    assert len(history) == before["trials"] + before["checks"] + len(shell.lines("tried"))
    assert result["trials"] + result["checks"] == len(history)
    assert result["failures"] == sum(it["outcome"] == "fail" for it in history)


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("--measure a(.+)", "--measure b(.+)"),
        ("--measure [ab](.+) --take first", "--take last"),
    ],
)
def test_a_new_way_to_read_the_number_moves_a_weighed_answer(shell, first, then):
    script = "echo a{}; echo b$((2 * {}))"
    shell(f"run --range 1..100 --confidence 95 --at-most 60 {first}", *SH, script)
    assert bounds(shell.json(f"resume {then}")) == ("found", "30", "31")


def test_a_new_fail_on_takes_back_the_failures_that_lack_it(shell):
    shell("run --range 36..46 --confidence 95 -- test {} -le 40")
    assert shell.json("resume --fail-on crash", code=1)["first_fail"] is None


def test_without_a_log_or_an_egg_the_search_is_inconclusive(shell):
    shell("run --range 75..90 --eggs 1", *WARNS)
    shutil.rmtree(shell.folder / ".eggsect/logs")
    done = shell("resume --forbid WARN", code=1)
    assert bounds(shell.json("status", code=1)) == ("inconclusive", None, None)
    assert "Last pass" not in shell.follow(done.stdout, code=1).stdout


def test_judging_again_never_records_more_failures_than_eggs(shell):
    shell("run --range 25..90 --eggs 1", *WARNS)
    result = shell.json("resume --forbid WARN", code=1)
    assert (result["last_pass"], result["failures"], result["reason"]) == ("30", 1, "no_eggs")
    assert bounds(shell.json("resume --eggs 2")) == ("found", "30", "31")


def test_a_new_first_value_is_a_new_baseline(shell):
    assert shell.json("run --range 50..120 --eggs 1", *SHARE, *PLUS_50)["last_pass"] == "100"
    assert bounds(shell.json("resume --range 10..120", code=1)) == ("inconclusive", None, None)
    assert bounds(shell.json("resume --eggs 9")) == ("found", "40", "41")


@pytest.mark.parametrize("limit", ["150% of first", "225% of {}"])
def test_a_share_that_resume_adds_is_applied(shell, limit):
    shell("run --range 10..120 --measure .+", *SH, "echo $(({} < 41 ? {} + 10 : 300))", code=1)
    result = shell.json("resume --at-most", limit)
    assert result["last_pass"] == ("20" if "first" in limit else "40")


@pytest.mark.parametrize(("code", "flags"), [(125, ""), (1, ""), (1, "--confidence 95")])
def test_a_first_value_that_gave_no_number_is_run_again(shell, code, flags):
    script = f"test -e warm || {{ touch warm; exit {code}; }}; {PLUS_50[-1]}"
    done = shell(f"run --range 10..120 {flags}", *SHARE, *SH, script, code=3 if code == 125 else 0)
    assert code == 1 or "the first value was skipped" in done.stderr
    assert bounds(shell.json("resume")) == ("found", "40", "41")


@pytest.mark.parametrize("flags", ["", "--no-check", "--confidence 95"])
def test_a_first_value_that_always_fails_ends_the_search(shell, flags):
    result = shell.json(f"run --range 10..120 {flags}", *SHARE, "--", "false", "{}", code=1)
    assert bounds(result) == ("all_fail", None, "10")


def test_a_pass_that_was_slower_than_a_new_timeout_is_not_believed(shell):
    shell("run --range 1..8", *SH, "test {} -le 6 && { test {} -le 5 || sleep 0.6; }")
    assert bounds(shell.json("resume --timeout 0.5")) == ("found", "5", "6")


def test_a_list_with_a_new_first_value_has_a_new_baseline(shell):
    (shell.folder / "few").write_text("\n".join(map(str, range(50, 121, 10))))
    (shell.folder / "more").write_text("\n".join(map(str, range(10, 121, 10))))
    assert shell.json("run --values few", *SHARE, *PLUS_50)["last_pass"] == "100"
    assert shell.json("resume --values more")["last_pass"] == "40"
