"""`--find-change` with real processes and real git. The numbers are exact."""

import shlex
import shutil
from collections import Counter
from xml.etree import ElementTree

import pytest

import histories
from released.driving import command, read_journal, state
from support import SH, bounds

pytestmark = pytest.mark.usefixtures("seeded_coin")
STEP = "test {} -le 6 && echo took 812 ms || echo took 1.3 s"
CHANGE = r"run --find-change --measure 'took (\S+)'"


def afters(result):
    return [change["after"] for change in result["changes"]]


def test_a_printed_number_in_changing_units(tmp_path):
    result = state(tmp_path, f"{CHANGE} --range 1..20 --setup 'echo >>setups'", *SH, STEP)
    assert (bounds(result), result["exit"], result["warnings"]) == (("found", "6", "7"), 0, [])
    [change] = result["changes"]
    assert [*change] == ["before", "after", "ratio", "low", "high"]
    assert change["low"] < change["ratio"] == pytest.approx(1300 / 812)
    assert result["measured"] == {"last_pass": [812], "first_fail": [1300]}
    assert len((tmp_path / "setups").read_text()) == result["trials"]
    assert "from 812ms to 1300ms" in command(tmp_path, "status").out
    assert state(tmp_path, "run --range 1..3", *SH, "test {} = 1")["changes"] == []


def test_the_time_is_that_of_the_command_alone(tmp_path):
    state(
        tmp_path,
        "run --find-change --range 1..2 --max-trials 2 --setup 'sleep 0.2'",
        *SH,
        "sleep 0.0{}",
    )
    for place, run in enumerate(state(tmp_path, "log")["history"], 1):
        assert place / 100 <= run["measured"] <= run["seconds"] - 0.2


def test_no_change_exits_1_and_a_creep_exits_0(tmp_path):
    flat = state(tmp_path, f"{CHANGE} --range 1..20", *SH, "echo took 500 # {}")
    creep = state(tmp_path, f"{CHANGE} --range 1000..1100", *SH, "echo took {}")
    assert [(it["status"], it["exit"]) for it in (flat, creep)] == [
        ("no_change", 1),
        ("gradual", 0),
    ]
    assert "+10.0%" in command(tmp_path, "status").out


def test_a_failure_is_a_skip_that_is_reported_and_recovered_from(tmp_path):
    words = f"{CHANGE} --range 1..20 --recover 'echo >>recoveries'"
    result = state(tmp_path, words, *SH, f"test {{}} = 10 && exit 1; {STEP}")
    assert (afters(result), result["skipped"], result["failures"]) == (["7"], ["10"], 0)
    assert "1 run, counted as skipped" in command(tmp_path, "status").out
    assert (tmp_path / "recoveries").read_text() == "\n"
    result = state(tmp_path, f"{CHANGE} --range 1..20", *SH, f"test {{}} = 7 && exit 125; {STEP}")
    assert (result["status"], result["reason"], result["warnings"]) == ("inconclusive", "skips", [])
    assert "hide a change in 7 to 8" in command(tmp_path, "status").out


@pytest.mark.parametrize(
    ("flags", "failure"),
    [("", "exit 1"), ("--timeout 0.3", "sleep 9"), ("--setup 'test $EGGSECT_VALUE -lt 19'", ":")],
)
def test_runs_that_fail_from_some_value_onwards_lead_the_result(tmp_path, flags, failure):
    script = f"test {{}} -ge 19 && {failure}; {STEP}"
    result = state(tmp_path, f"{CHANGE} --range 1..20 {flags}", *SH, script)
    assert (bounds(result), result["exit"]) == (("inconclusive", None, None), 1)
    assert (result["reason"], afters(result)) == ("failures", ["7"])
    assert "fail or time out" in command(tmp_path, "status").out.splitlines()[0]


def test_one_chance_failure_of_the_last_value_does_not(tmp_path):
    script = f"test {{}} = 20 && mkdir once && exit 1; {STEP}"
    result = state(tmp_path, f"{CHANGE} --range 1..20", *SH, script)
    assert (bounds(result), result["skipped"]) == (("found", "6", "7"), [])


@pytest.mark.parametrize(
    ("printed", "cause"), [("0", "above 0"), ("-4", "above 0"), ("3 MB", "in MB")]
)
def test_a_number_that_cannot_be_compared_stops_it(tmp_path, printed, cause):
    script = f"test {{}} = 1 && echo took 3 ms || echo took {printed}"
    done = command(tmp_path, f"{CHANGE} --range 1..9", *SH, script)
    assert (done.code, cause in done.err, state(tmp_path, "status")["trials"]) == (3, True, 1)


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("--range 1..9 --jobs 2", "disturb"),
        ("--range 1..9 --eggs 2", "no --eggs"),
        ("--range 1..9 --at-most 2", "no --at-most"),
        ("--range 1..9 --guess 2", "no last pass"),
        ("--range 1..9 --measure b", "one number"),
        ("--range 1..9 --min-change 2", "percentage"),
        ("--range 1..9 --max-trials 1e6", "at most 1,000"),
        ("--range 1..", "an end"),
    ],
)
def test_what_makes_no_sense_is_refused_with_the_reason(tmp_path, flags, reason):
    done = command(tmp_path, f"{CHANGE} {flags} -- true")
    assert (done.code, reason in done.err) == (2, True)
    assert not (tmp_path / ".eggsect/journal.jsonl").exists()


def test_it_goes_on_after_a_limit_a_kill_and_each_max_time(shell):
    kills = "echo >>runs; test $(wc -l <runs) = 9 && kill -9 $PPID"
    line = [
        *shlex.split(CHANGE)[1:],
        "--range",
        "1..20",
        "--on-crash",
        "retry",
        *SH,
        f"{kills}; {STEP}",
    ]
    stopped = shell("run --continue --max-trials 4", *line, code=1)
    assert ("suspect" in stopped.stderr, "Suspect:" in stopped.stdout) == (True, True)
    assert "needs numbers" in shell.refused("pass 3")
    assert "--restart" in shell.refused("resume --measure other")
    shell("resume --max-trials 99", code=-9)
    while (result := state(shell.folder, "run --continue --max-time 1us", *line))["exit"] == 3:
        assert result["changes"] == []
    assert (afters(result), result["trials"]) == (
        ["7"],
        len((shell.folder / "runs").read_text()) - 1,
    )
    # The bets are all in the journal, so a higher confidence just asks for more of them.
    assert state(shell.folder, "resume --confidence 99.99")["trials"] > result["trials"]


def history(folder, parents, slow):
    hashes = histories.build(folder, parents, {"slow": slow})
    return hashes, (*SH, "echo took $(cat built)")


NOTE = 'echo $(cat n) >>"$HOME/setups"'
BUILD = shlex.quote(f"{NOTE}; echo $((100 + 30 * $(tr -cd 0-9 <slow | wc -c))) >built")


def test_a_commit_in_a_merged_branch_is_built_once_and_named(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    parents = [[], [0], [1], [1], [3], [4], [2], [6, 5], [7]]
    hashes, bench = history(tmp_path, parents, [4])
    words = f"{CHANGE} --git good..main --setup {BUILD} --continue --max-time 1us"
    while (result := state(tmp_path, words, *bench))["exit"] == 3:
        pass
    assert (result["last_pass"], afters(result)) == (hashes[3], [hashes[4]])
    assert set(Counter((tmp_path / "setups").read_text().split()).values()) == {1}
    assert "Change 4" in command(tmp_path, "status").out
    assert len(histories.git(tmp_path, "worktree", "list").splitlines()) == 1
    command(tmp_path, "log -o search.svg")
    picture = ElementTree.parse(tmp_path / "search.svg").getroot()
    kinds = Counter(it.get("class") for it in picture.iter())
    assert (kinds["pass"], kinds["flag"], kinds["typical"]) == (
        result["trials"] + 1,
        1,
        2,
    )  # With the key.
    first_parent = state(
        tmp_path, f"{CHANGE} --git good..main --first-parent --setup {BUILD}", *bench
    )
    assert afters(first_parent) == [hashes[7]]
    by_path = state(tmp_path, f"{CHANGE} --git good..main --path slow --setup {BUILD}", *bench)
    assert afters(by_path) == [hashes[4]]


@pytest.mark.parametrize("culprit", [3, 4, 6, 7])
def test_a_branch_from_before_good_is_not_blamed_for_what_it_lacks(tmp_path, monkeypatch, culprit):
    monkeypatch.setenv("HOME", str(tmp_path))
    parents = [[], [0], [1], [0], [3], [4], [2], [6, 5], [7]]
    hashes, bench = history(tmp_path, parents, [1, culprit])
    result = state(tmp_path, f"{CHANGE} --git {hashes[2]}..main --setup {BUILD}", *bench)
    assert (result["last_pass"], afters(result)) == (hashes[parents[culprit][0]], [hashes[culprit]])
    assert result["trials"] < 40


def test_only_the_latest_builds_are_kept(tmp_path, monkeypatch):
    for module in ("runner.git.worktrees", "policies.changes.policy"):
        monkeypatch.setattr(f"eggsect.{module}.KEPT_BUILDS", 2)
    hashes = histories.build(tmp_path, histories.linear(16), {"slow": [1]})
    words = f"{CHANGE} --git good..main --setup 'touch cold'"
    script = "rm cold && echo cold; ls ..; echo took $(wc -c <slow)"
    assert afters(state(tmp_path, words, *SH, script)) == [hashes[1]]
    logs = {int(it.stem): it.read_text() for it in tmp_path.glob(".eggsect/logs/*/*.log")}
    bets = [record["trial"] for record in read_journal(tmp_path) if "bet" in record]
    assert len(bets) >= 5
    assert not any("cold\n" in logs[trial] + logs[trial + 1] for trial in bets)
    assert max(log.count("at-") for log in logs.values()) == 2


def test_a_kept_build_is_made_again_for_a_new_setup_or_if_it_is_gone(tmp_path):
    hashes = histories.build(tmp_path, histories.linear(1), {"slow": [1]})
    script = "test -e built && echo took $(wc -c <slow)"
    words = f"{CHANGE} --git good..main --setup 'touch built' --max-trials 3"
    state(tmp_path, words, *SH, script)
    assert state(tmp_path, "resume --max-time 1us --max-trials 99")["exit"] == 3
    builds = [it.parent for it in tmp_path.glob(".eggsect/worktrees/**/built")]
    assert builds
    for tree in builds:
        shutil.rmtree(tree)
    for _ in range(2):
        assert state(tmp_path, "resume --max-time 1us")["skipped"] == []
    result = state(tmp_path, f"resume --setup 'touch built; echo built >>{tmp_path}/again'")
    assert (afters(result), len((tmp_path / "again").read_text().split())) == ([hashes[1]], 2)


def test_matches_in_several_units_are_compared_by_size(tmp_path):
    script = "echo took 900 ms; echo took 1.{} s"
    result = state(tmp_path, f"{CHANGE} --range 1..2 --take max", *SH, script)
    assert result["changes"][0]["ratio"] == pytest.approx(1.2 / 1.1)


@pytest.mark.parametrize(
    ("before", "after", "status", "warning"),
    [
        ("1200 Mflops", "1.2 Gflops", "no_change", ""),
        ("2 s", "2 s", "inconclusive", ""),
        ("0.08 s", "0.08 s", "inconclusive", ""),
        ("40 ms", "40 ms", "inconclusive", ""),
        ("200", "200", "no_change", ""),
        ("2.01 s", "2.01 s", "no_change", ""),
    ],
)
def test_what_the_printing_does_to_a_number(tmp_path, before, after, status, warning):
    script = f"test {{}} -le 2 && echo took {before} || echo took {after}"
    result = state(tmp_path, f"{CHANGE} --range 1..4", *SH, script)
    assert (result["status"], len(result["warnings"])) == (status, bool(warning))
    assert warning in "".join(result["warnings"])
