"""`eggsect sweep`, with real processes."""

import csv
import re
import shlex
from xml.etree import ElementTree

import pytest

import histories
from released.driving import command, state
from support import SH

FITS = (*SH, "echo {n}:{} >>tried; test $(({n} * {})) -le 900")


def limits(result):
    return {row["row"]: row["last_pass"] for row in result["rows"]}


def test_a_table_with_rows_that_all_pass_or_all_fail(shell):
    done = shell("sweep --for n=1,10,20,1000 --range 1..200 --eggs 4 --margin 10%", *FITS)
    assert [line.split("  ")[0] for line in done.stdout.splitlines()] == [
        "n",
        "1",
        "10",
        "20",
        "1000",
    ]
    assert re.search(r"\n20 +45 +46 +40 +2 +1\n", done.stdout)
    assert ("every value passed" in done.stdout, "every value failed" in done.stdout) == (
        True,
        True,
    )
    [most] = re.findall(r"4 rows of n: at most (\d+) trials, 4 checks and 16 failures", done.stderr)
    assert len(shell.lines("tried")) <= int(most)
    result = shell.json("status")
    assert (result["name"], [*result]) == ("n", ["name", "rows"])
    one = shell.json("status --state .eggsect/rows/10")
    assert result["rows"][1] == {"row": "10", **one}
    assert "Outcome" in shell.follow(shell("log").stdout, "log").stdout
    assert "repeat the sweep" in shell.refused("resume")


def test_it_goes_on_after_a_kill_and_keeps_its_rows_when_one_is_added(shell):
    script = "test {n} = 30 -a ! -e once && { touch once; kill -9 $PPID; exit; }; " + FITS[-1]
    shell("sweep --for n=10,30 --range 1..200", *SH, script, code=-9)
    assert [row["status"] for row in shell.json("status")["rows"]] == ["found", "searching"]
    assert (
        "with --on-crash" in shell("sweep --for n=10,30 --range 1..200", *SH, script, code=3).stderr
    )
    words = "sweep --for n=10,20,30 --range 1..200 --on-crash retry --max-time 1us"
    while (result := state(shell.folder, words, *SH, script))["exit"] == 3:
        assert len(result["rows"]) == 3
    assert limits(result) == {"10": "90", "20": "45", "30": "30"}
    assert (
        len(set(tried := shell.lines("tried")))
        == len(tried)
        == sum(it["trials"] for it in result["rows"])
    )


def test_an_added_row_is_guessed_from_the_saved_ones(tmp_path):
    state(tmp_path, "sweep --for n=10,30 --range 1..200", *SH, "test {} -le 77 # {n}")
    result = state(tmp_path, "sweep --for n=10,30,50 --range 1..200", *SH, "test {} -le 77 # {n}")
    assert result["rows"][2]["trials"] == 2


def test_the_opening_line_allows_for_a_bad_guess_in_every_row(tmp_path):
    done = command(tmp_path, "sweep --for n=10,20 --range 1..255", *FITS)
    assert f"at most {2 * (8 + 2)} trials" in done.err


def test_the_time_limit_is_for_the_whole_table(tmp_path):
    """Each row is a single trial, and no row alone would reach the limit."""
    words = "sweep --for n=1,2,3,4,5,6 --range 1..1 --max-time 0.5"
    result = state(tmp_path, words, *SH, "sleep 0.2 # {n} {}")
    assert (result["exit"], result["rows"][-1]["trials"]) == (3, 0)


def test_a_table_can_be_widened_row_by_row(tmp_path):
    state(tmp_path, "sweep --for n=5,6 --range 1..99", *FITS)
    for row in (5, 6):
        state(tmp_path, f"resume --state .eggsect/rows/{row} --range 1..400")
    result = state(tmp_path, "sweep --for n=5,6,3 --range 1..400", *FITS)
    assert limits(result) == {"5": "180", "6": "150", "3": "300"}


def test_a_run_in_the_same_folder_keeps_the_rows(tmp_path):
    words = "sweep --for n=10,20 --range 1..99"
    state(tmp_path, f"{words} --max-time 1us", *FITS)
    state(tmp_path, "run --range 1..9", *SH, "test {} -le 4")
    trials = sum(row["trials"] for row in state(tmp_path, words, *FITS)["rows"])
    assert trials == len((tmp_path / "tried").read_text().split())


def test_a_stop_says_that_the_file_was_not_written(tmp_path):
    done = command(tmp_path, "sweep --for n=10,20 --range 1..99 --max-time 1us -o t.csv", *FITS)
    assert (done.code, "t.csv was not written" in done.err) == (3, True)


@pytest.mark.parametrize(("rows", "told"), [("1000,2000", True), ("100,2000", False)])
def test_a_table_in_which_nothing_passed_says_how_to_search_again(tmp_path, rows, told):
    done = command(tmp_path, f"sweep --for n={rows} --range 1..9", *FITS)
    assert ("--restart" in done.out) == told


def test_another_table_or_search_is_never_mixed_in(tmp_path):
    state(tmp_path, "run --range 1..99 --max-time 1us", *SH, "true {}")
    assert "unfinished" in command(tmp_path, "sweep --for n=10 --range 1..99", *FITS).err
    assert limits(state(tmp_path, "sweep --for n=10 --range 1..99 --restart", *FITS)) == {
        "10": "90"
    }
    done = command(tmp_path, "sweep --for n=20,10 --range 1..50", *FITS)
    assert (done.code, "1..99, not 1..50" in done.err) == (2, True)
    assert limits(state(tmp_path, "sweep --for n=20,10 --range 1..99", *FITS))["20"] == "45"
    assert limits(state(tmp_path, "sweep --for n=10 --range 1..50 --restart", *FITS)) == {
        "10": "50"
    }
    assert (tmp_path / ".eggsect/rows-1/20/journal.jsonl").exists()


def test_a_row_that_runs_short_says_how_to_finish_it(shell):
    line = ("sweep --for n=10,1 --range 1..200 --max-trials 3", *FITS)
    shell.follow(shell(*line, code=1).stdout, code=1)
    assert limits(shell.json("sweep --for n=10,1 --range 1..200 --max-trials 50", *FITS)) == {
        "10": "90",
        "1": "200",
    }
    shell("sweep --for n=10,1 --range 1..200 --expect 91", *FITS, code=1)


@pytest.mark.parametrize(
    ("flags", "limit"),
    [
        ("--range 1..200 --measure '.+' --at-most 900", "90"),
        ("--range 1..200 --forbid '^(9[1-9].|9.[1-9]|....)$' --jobs 3 --timeout 1m", "90"),
        ("--range 1..200 --measure '.+' --at-most 900 --confidence 90", "90"),
        ("--range 1..256 --measure '.+' --at-most 900 --step x2", "64"),
    ],
)
def test_the_options_of_run_hold_for_each_row(tmp_path, flags, limit):
    hook = shlex.quote('echo "$EGGSECT_ROW" >row')
    words = f"sweep --for n=5,10 {flags} --setup {hook}"
    script = "grep -q . row || sleep 1; echo $((EGGSECT_ROW * {}))"
    assert limits(state(tmp_path, words, *SH, script))["10"] == limit
    assert (tmp_path / "row").read_text() == "10\n"


def test_commits_and_a_script_that_reads_the_variable(tmp_path):
    hashes = histories.build(tmp_path, histories.linear(9))
    (tmp_path / "check").write_text('test "$(cat n)" -le "$EGGSECT_ROW"')
    result = state(tmp_path, "sweep --for most=3,6 --git good..main", "--", "sh", "check")
    assert limits(result) == {"3": hashes[3], "6": hashes[6]}
    assert len(histories.git(tmp_path, "worktree", "list").splitlines()) == 1


def test_odd_names_stay_text_in_a_folder_a_spreadsheet_and_a_picture(tmp_path):
    names = ["=1+1", "a, b", "../up", "<b>é</b>", "A", "a", "-5", "@x"]
    listed = ",".join(f'"{name}"' for name in names)
    words = f"sweep --range 1..3 -o t.csv --for 'model={listed}'"
    result = state(tmp_path, words, *SH, "test $1 -le 2", "{model}", "{}")
    assert [*limits(result)] == names
    assert len([*(tmp_path / ".eggsect/rows").glob("*/journal.jsonl")]) == len(names)
    with open(tmp_path / "t.csv", encoding="utf-8-sig", newline="") as file:
        rows = [*csv.DictReader(file)]
    assert [row["model"] for row in rows] == ["'=1+1", *names[1:-1], "'@x"]
    assert {(row["status"], row["last_pass"], row["first_fail"]) for row in rows} == {
        ("found", "2", "3")
    }
    command(tmp_path, "log -o t.svg")
    assert set(names) <= set(ElementTree.parse(tmp_path / "t.svg").getroot().itertext())


@pytest.mark.parametrize(("rows", "logs"), [("5,50,500", 2), ("10,11,12", 0)])
def test_axes_are_logarithmic_where_the_numbers_call_for_it(tmp_path, rows, logs):
    command(tmp_path, f"sweep --for n={rows} --range 1..200 -o t.svg", *FITS)
    assert (tmp_path / "t.svg").read_text().count("log scale") == logs


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--for n=1,2,1", "listed twice"),
        ("--for n=", "0 rows"),
        ("--for n=1,,2", "empty row"),
        ("--for n=512,1,024", "one row or two"),
        ("--for n=1..4", "no range"),
        ("--for 1,2", "seq=128"),
        ("--for seq=1,2", "never mentions {seq}"),
        ("--for n=1 --placeholder {n}", "clashes"),
        ("--for n=a{}", "holds the placeholder"),
        ("--for n=1 --find-change", "finds none"),
        ("--for n=1 -o t.png", ".csv or .svg"),
        ("--for n=1 -o no/t.csv", "folder"),
    ],
)
def test_refusals_come_before_any_trial(tmp_path, flags, cause):
    done = command(tmp_path, f"sweep --range 1..9 {flags}", *FITS)
    assert (done.code, cause in done.err, [*tmp_path.iterdir()]) == (2, True, [])


def test_a_shell_variable_of_the_same_name_is_left_alone(tmp_path):
    result = state(tmp_path, "sweep --for n=14 --range 1..20", *SH, 'n={n}; test {} -le "${n}"')
    assert limits(result) == {"14": "14"}
