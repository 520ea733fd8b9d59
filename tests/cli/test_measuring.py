"""Numbers as real tools print them, and every condition that a trial is judged by."""

import json
import re
import shlex
import shutil

import pytest

import histories
from released.driving import command, state
from support import ROOT, SH, bounds

SAMPLES = ROOT / "tests/data/printed"
FOUND = ("found", "40", "41")


def up_to_40(folder, good, bad):
    (folder / "good").write_text(good + "\n")
    (folder / "bad").write_text(bad + "\n")
    return (*SH, "test {} -le 40 && cat good || cat bad")


def measured(folder, flags, printed):
    """The number that one trial gives, or why the search stopped."""
    (folder / "out").write_text(printed + "\n")
    done = command(folder, f"run --restart --json --range 1..1 {flags}", *SH, "cat out # {}")
    numbers = json.loads(done.out)["measured"]
    return done.err if done.code == 3 else next(it for [it] in numbers.values() if it is not None)


@pytest.mark.parametrize(
    ("flags", "good", "bad"),
    [
        (r"'(\d+) req/s' --at-least 900", "1,499 req/s", "700 req/s"),
        (r"'(\d+) ms' --at-most 50", "41.87 ms", "60.10 ms"),
        (r"'n ([\d.]+)' --at-most 999999", "n 900000", "n 1.2e+06"),
        (r"'mean .*?(\d+)' --at-most 50", "mean \x1b[32m41\x1b[0m", "mean \x1b[31m60\x1b[0m"),
        (r"'gain (.*) dB' --at-least 0", "gain 3 dB", "gain \u22123 dB"),
        (r"'took ([\d.]+)' --at-most 900ms", "took 812 ms", "took 1.3 s"),
        (r"'time: (.*)s' --at-most 1s", "time: 20ms", "time: 1.5s"),
        (r"'op (\d+)' --at-most 50 --take max", "op 9\nop 8", "op 80\nop 9"),
        (r"'(\d+) error' --at-most 1", "1 error", "2 errors"),
        (r"'rate (.*)' --at-most 1Gflops", "rate 900 Mflops", "rate 1.2 GFLOPS"),
        (r"'ran (.*)' --at-most 1k", "ran 500 ops/s", "ran 1.5 Kops/s"),
        (r"'ran (.*)' --at-most 1k", "ran 500 Tests", "ran 1.5k Tests"),
        (r"'in (\d+)p' --at-most 1000", "in 720p", "in 1080p"),
        (r"'ran (.*)' --at-most 1", "ran 1 query", "ran 2 queries"),
        (r"'p99 (\d+) ' --at-most 50", "p99 40 ok", "p99 60 FAIL"),
        (r"'n (\d+)' --at-most 1200", "n 1,100", "n 2,500"),
        (r"'t (.*)' --at-most 1ns", "t 800 ps", "t 1.2 ns"),
        (r"'used (.*)' --at-most 1W", "used 800 mW", "used 1.2 W"),
        (r"'lost (\S+)' --at-most 0", "lost 0B", "lost 1.5MB"),
    ],
)
def test_what_was_misread_gives_the_true_boundary(tmp_path, flags, good, bad):
    result = state(
        tmp_path, f"run --range 1..100 --measure {flags}", *up_to_40(tmp_path, good, bad)
    )
    assert (bounds(result), result["warnings"]) == (FOUND, [])


@pytest.mark.parametrize(
    ("flags", "good", "bad", "limit"),
    [
        (r"'took ([\d.]+)' --at-most 900", "took 812 ms", "took 1.3 s", "900ms"),
        (r"'time: (.*)s' --at-most 1", "time: 20ms", "time: 1.5s", "1s"),
        (r"'rate (\S+)' --at-least 1000", "rate 2.62k", "rate 950.00", "1k"),
        (r"'rate (.*)' --at-most 950", "rate 900 Kops/s", "rate 1.2 Mops/s", "950k"),
        (r"'clock (\S+)' --at-most 950", "clock 900 MHz", "clock 1.2 GHz", "950MHz"),
    ],
)
def test_a_unit_that_changes_stops_the_search_until_the_limit_has_one(
    shell, flags, good, bad, limit
):
    words = shlex.split(f"--range 1..100 --measure {flags}")
    done = shell("run", *words, *up_to_40(shell.folder, good, bad), code=3)
    assert "no egg was spent" in done.stderr
    before = [it["value"] for it in shell.json("log")["history"]]
    shell("resume", words[-2], limit)
    after = shell.json("log")
    assert bounds(after) == FOUND
    assert [it["value"] for it in after["history"]][: len(before)] == before


@pytest.mark.parametrize(("good", "bad"), [("9.5it/s", "1.2s/it"), ("900 MB", "1.2 ms")])
def test_numbers_of_different_kinds_stop_the_search(tmp_path, good, bad):
    words = r"run --range 1..100 --measure '([\d.]+)' --at-least 2"
    done = command(tmp_path, words, *up_to_40(tmp_path, good, bad))
    assert (done.code, "only one kind" in done.err) == (3, True)


def test_judging_again_keeps_to_the_eggs(tmp_path):
    words = r"run --range 1..100 --eggs 4 --measure 't (\S+)' --at-most 900"
    result = state(tmp_path, words, *SH, "echo t 1.3 s # {}")
    assert result["status"] == "all_pass"
    assert "--eggs" in command(tmp_path, "resume --at-most 900ms").err
    assert "can't be compared" in command(tmp_path, "resume --at-most 900MB").err
    assert state(tmp_path, "resume --at-most 900ms --eggs 99")["status"] == "all_fail"


@pytest.mark.parametrize(
    ("flags", "printed", "number"),
    [
        (r"'(\d+)[.]' --at-most 1", "41.87", 41),
        (r"'\.(\d+)' --at-most 1", "41.87", 87),
        (r"'t .*(\d+)' --at-most 1", "t 41.87", 41.87),
        (r"'^\d+,(\d+),' --at-most 1", "7,120,300", 120),
        (r"'(\d+) dB' --at-most 1", "at -3 dB", -3),
        (r"'(\d+) ms' --at-most 1", "cpu0:41 ms", 41),
        (r"'(\d+) ms' --at-most 1", "range 5-10 ms", 10),
        (r"'(\d+)$' --at-most 1", "n 1\u202f499", 1499),
        (r"'t (\d+)' --at-most 1ms", "t 1500ns", 0.0015),
        *((r"'t (.*)' --at-most 1ms", f"t 250 {it}", 0.25) for it in ("us", "\u00b5s", "\u03bcs")),
        (r"'t (\d+)' --at-most 1min", "t 1.5 hours", 90),
        (r"'t (\d+)' --at-most 1s", "t 0:58.20", 58.2),
        (r"'t (\S+)' --at-most 1h", "t 1:30:00", 1.5),
        (r"'([\d.]+)s' --at-most 1m30s", "t 1m31.002s", 91.002),
        (r"'t (.*)' --at-most 1s", "t 1 min 30 s", 90),
        (r"'t (\d+)' --at-most 1s", "t 1 minute, 40 seconds", 100),
        (r"'(\d+) seconds' --at-most 1s", "1 hour 2 minutes and 3 seconds", 3723),
        (r"'t (.*)' --at-most 1s", "t 1 hr 2 mins 3 secs", 3723),
        (r"'(\S+)$' --at-most 1h", "2 days, 4:30:00", 52.5),
        (r"'(\d+)ms' --at-most 1ms", "up 5m, 20ms a call", 20),
        (r"'\d+m (\d+)ms' --at-most 1ms", "cpu 5m 20ms", 20),
        (r"'t (\d+)' --at-most 1min", "t 5 minutes, 6 minutes", 5),
        (r"'0m(\S+)' --at-most 1s", "t 0m3.5s", 3.5),
        (r"'m (\d+)' --at-most 1.0G", "m 512M", 0.5),
        (r"'m (.*)' --at-least 2GiB", "m 1536 MiB", 1.5),
        (r"'n (.*)' --at-least 2k", "n 1.2M", 1200),
        (r"'n (.*)' --at-least 2k", "n 950", 0.95),
        *(
            (rf"'t (\S+)' --at-most 1s --take {take}", "t 2s\nt 900ms\nt 5s\nt 3s", number)
            for take, number in [
                ("first", 2),
                ("last", 3),
                ("min", 0.9),
                ("max", 5),
                ("median", 2.5),
            ]
        ),
    ],
)
def test_the_number_that_a_match_points_at(tmp_path, flags, printed, number):
    assert measured(tmp_path, f"--measure {flags}", printed) == number


def test_a_pattern_may_spell_out_the_number_that_it_expects(tmp_path):
    flags = "run --range 1..100 --measure 'errors 0' --at-most 0"
    assert bounds(state(tmp_path, flags, *SH, "test {} -le 40 && echo errors 0")) == FOUND


@pytest.mark.parametrize(
    ("flags", "printed", "cause"),
    [
        (r"'(\d+) ms' --at-most 50", "41,87 ms", "point for decimals"),
        (r"'v (\d+)' --at-most 50", "v 1.2.3", "can't read"),
        (r"'t (.*)' --at-most 50", "t 1 of 2", "not one number"),
        (r"'\d+m([\d.]+)s' --at-most 45s", "real 2m30.000s", "leaves out the start of '2m30"),
        ("p99 --at-most 100", "p99 250", "plain text"),
        (r"'t (\d+)' --at-most 50ms", "t 41", "no unit"),
        (r"'t (\d+)' --at-most 1G", "t 900", "no unit"),
        (r"'t (\d+)' --at-most 50ms", "t 41 MB", "is in MB"),
        (r"'t (\S+)' --at-most 50 --take max", "t 900ms\nt 1s", "a limit with a unit"),
    ],
)
def test_a_number_that_cannot_be_judged_stops_the_search(tmp_path, flags, printed, cause):
    assert cause in measured(tmp_path, f"--measure {flags}", printed)


@pytest.mark.parametrize(
    ("limit", "printed", "cause", "remedy"),
    [
        ("1GiB", "1050 MB", "what MB means", "--at-most 1024MB"),
        ("1G", "900M", None, None),
        ("1G", "1010MiB", None, None),
        ("5min", "1:30", "what m:ss means", "--at-most 5:00"),
        ("5min", "1:30.00", None, None),
        ("5:00", "1:30.00", None, None),
        ("50", "80\nt 9", "--take", "--take last"),
        ("50", "8\nt 9", None, None),
    ],
)
def test_a_verdict_with_two_readings_stops_until_it_is_settled(
    tmp_path, limit, printed, cause, remedy
):
    words = rf"run --range 1..1 --measure 't (\S+)' --at-most {limit}"
    done = command(tmp_path, words, *SH, f"echo 't {printed}' # {{}}")
    if cause:
        assert (done.code, cause in done.err) == (3, True)
        assert state(tmp_path, "status")["failures"] == 0
    assert state(tmp_path, f"resume {remedy or ''}")["status"] in ("all_pass", "all_fail")
    assert bool(cause) == (done.code == 3)


@pytest.mark.parametrize("last", [100, 60])  # So that the first trial is on either side.
@pytest.mark.parametrize(
    ("flags", "good", "bad"),
    [
        (r"'^GET,(\d+)' --at-most 200", "GET,150,200", "GET,250,300"),
        (r"'lat \(.sec\): avg=(\d+)' --at-most 900", "lat (nsec): avg=800", "lat (usec): avg=2"),
        (r"'used (.*)' --at-most 900", "used 800 mV", "used 1.2 V"),
        (r"'used (.*)' --at-most 900 --take max", "used 800 mV", "used 800 mV\nused 1.2 V"),
        (r"'inv=(\S+)' --at-most 1", "inv=250u", "inv=2.5"),
        (r"'score (.*)' --at-most 5", "score \u2248 10\u207b\u2074", "score 7.5"),
        (r"'score (\d+)' --at-most 5", "score 8 \u00d7 10^-4", "score 7.5"),
        (r"'op (\d+)' --at-most 50", "op 9\nop 8", "op 80\nop 9"),
        (r"'took (.*)' --at-most 2s", "took 1,100 s", "took 2,500 s"),
        (r"'rate (\d+)' --at-least 100", "rate 500 req/s", "rate 600 req/min"),
        (
            r"'in us[\s\S]*?^b (\S+)' --at-most 9",
            "in us\na 1\n\nin ms\nb 2",
            "in us\na 1\n\nin ms\nb 10",
        ),
    ],
)
def test_output_with_two_readings_gives_no_answer(tmp_path, flags, good, bad, last):
    words = f"run --range 1..{last} --measure {flags}"
    result = state(tmp_path, words, *up_to_40(tmp_path, good, bad))
    assert (result["exit"], result["status"]) == (3, "searching")


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        ("m 100", "m 100\nm 250", "--take"),
        ("m 2048 kB", "m 2 MB", "two ways"),
        ("m 9 mV", "m 9 V", "'V'"),
    ],
)
def test_a_change_in_how_it_is_printed_is_no_change(tmp_path, good, bad, cause):
    words = "run --range 1..100 --find-change --measure 'm (.*)'"
    done = command(tmp_path, words, *up_to_40(tmp_path, good, bad))
    assert (done.code, cause in done.err) == (3, True)
    if cause == "--take":
        assert state(tmp_path, "resume --take first")["status"] == "no_change"


@pytest.mark.parametrize("braces", ["{e}", "{s}", "{i<2}", "{d}"])
def test_braces_in_a_pattern_are_plain_text_as_in_python(tmp_path, braces):
    assert measured(tmp_path, f"--measure 'x{braces}=(.+)' --at-most 9", f"x{braces}=3\ny=7") == 3


def test_an_end_that_was_judged_by_old_rules_is_run_again(tmp_path):
    script = "test {} -le 30 || echo slow; test {} -le 40"
    assert state(tmp_path, "run --range 1..100", *SH, script)["last_pass"] == "40"
    ended = state(tmp_path, "resume --forbid slow")
    assert (ended["last_pass"], ended["warnings"]) == ("30", [])


@pytest.mark.parametrize("take", ["min", "max", "median"])
def test_one_nan_among_the_matches_is_a_failure(tmp_path, take):
    words = f"run --range 39..42 --measure .+ --at-most 9 --take {take}"
    assert bounds(state(tmp_path, words, *up_to_40(tmp_path, "1", "1\n2\n3\nnan\n2"))) == FOUND


ROWS = re.findall(
    r"^\| ([\w' -]+?)(?:,.*?)? \| `(--.*)` \|$",
    (ROOT / "docs/measuring.md").read_text(),
    re.MULTILINE,
)


@pytest.mark.parametrize(("tool", "flags"), ROWS)
def test_the_manuals_patterns_judge_real_output(tmp_path, tool, flags):
    name = tool.lower().replace("'s", "").replace(" ", "-")
    good, bad = ((SAMPLES / f"{name}-{speed}.txt").read_text() for speed in ("fast", "slow"))
    result = state(tmp_path, f"run --range 39..42 {flags}", *up_to_40(tmp_path, good, bad))
    assert (bounds(result), result["warnings"]) == (FOUND, [])


def test_every_sample_has_a_pattern():
    assert len({tool for tool, _ in ROWS}) == len([*SAMPLES.glob("*-fast.txt")]) >= 5


def test_every_limit_must_hold(shell):
    limits = shlex.split(r"--measure 'err (\d+)' --at-most 0 --measure 'p99 (\d+)' --at-most 50")
    done = shell("run --range 1..100", *limits, *SH, "echo err $(({}/10)) p99 {}")
    assert "err: 1, over 0" in done.stdout
    result = shell.json("log")
    assert bounds(result) == ("found", "9", "10")
    assert result["measured"] == {"last_pass": [0, 9], "first_fail": [1, 10]}
    assert result["history"][0]["measured"] == int(result["history"][0]["value"]) // 10
    steered = shell.json(
        "run --range 1..9999", *limits, *SH, "echo err 0 p99 $(({}/3)).$(({}%3*3))"
    )
    assert (steered["last_pass"], steered["trials"] < 9) == ("150", True)
    assert "needs a --measure" in shell.refused("run --range 1..9", *limits[2:4], "--", "true")
    assert shell.json("run --range 1..2 -- test {} = 1")["measured"] is None


def test_any_fail_on_is_enough_and_a_miss_is_told_at_once(shell):
    script = "test {} -le 9 && exit; test {} -le 30 && echo oom || echo segv; exit 1"
    result = shell.json("run --range 1..200 --eggs 3 --fail-on oom --fail-on segv", *SH, script)
    assert (result["last_pass"], len(result["skipped"])) == ("9", 0)
    assert all(it["outcome"] != "skip" for it in shell.json("log")["history"])
    told = shell("run --range 1..200 --fail-on oom", *SH, script).stderr
    assert told.index("matches no --fail-on") < told.index("#2 ")


@pytest.mark.parametrize("code", [0, 125, 200])
def test_forbidden_output_fails_whatever_the_exit_code(tmp_path, code):
    script = f"test {{}} -le 40 || {{ echo 3 errors; exit {code}; }}"
    words = "run --range 1..100 --forbid nothing --forbid '[1-9] errors' --fail-on other"
    assert bounds(state(tmp_path, words, *SH, script)) == FOUND
    assert "'3 errors'" in command(tmp_path, "status").out


@pytest.mark.parametrize(
    ("expected", "safe", "code"),
    [("40", 40, 0), ("30", 40, 0), ("41", 45, 1), ("50", 40, 1), ("50", 999, 0), ("10", 0, 1)],
)
def test_expect(tmp_path, expected, safe, code):
    words = f"run --range 10..90 --step 10 --expect {expected} --max-time 1us"
    assert state(tmp_path, words, *SH, f"test {{}} -le {safe}")["exit"] == 3
    assert state(tmp_path, "resume")["exit"] == state(tmp_path, "status")["exit"] == code


def test_running_out_of_time_prints_what_is_known(shell):
    done = shell("run --range 1..99 --max-time 1us -- test {} -le 70", code=3)
    assert "Last pass:  50" in done.stdout


def test_the_log_has_each_commits_subject(shell):
    histories.build(shell.folder, histories.linear(7))
    shell("run --git good..main", *SH, "test $(cat n) -lt 5")
    assert shell("log").stdout.splitlines()[1].endswith("Change 4")


@pytest.mark.parametrize(
    ("words", "values"),
    [
        ("100ms..5s --unit ms", "100ms 101ms"),
        ("100ms..5s --step 5% --unit ms", "100ms 105ms"),
        ("1s..2s --unit us", "1000000us 2000000us"),
        ("512M..4G --step 512M --unit Mi", "512Mi 1024Mi"),
        ("1G..4G --step 10% --unit G", "1.00G 1.10G"),
        ("1h..2h --step 30min --unit min", "60min 90min"),
        ("5..9 --unit ms", "5ms 6ms"),
    ],
)
def test_values_in_a_chosen_unit(tmp_path, words, values):
    first = state(tmp_path, f"start --eggs 1 --range {words}")["next"]
    assert [first, state(tmp_path, "pass")["next"]] == values.split()


def test_a_chosen_unit_lasts_and_must_fit(tmp_path):
    state(tmp_path, "start --eggs 1 --range 100ms..5s --unit ms")
    assert state(tmp_path, "resume --range 50ms..9s")["next"] == "50ms"
    for unit in ("Mi", "parsec"):
        assert command(tmp_path, f"resume --unit {unit}").code == 2


def test_the_oldest_version_that_works(shell):
    versions = "1.10\n1.8\n2.0\n1.9\n"
    script = "test {} = 1.10 -o {} = 2.0"
    result = shell.json("run --values - --sort --find-fix --eggs 1", *SH, script, input=versions)
    assert (bounds(result), result["warnings"]) == (("found", "1.10", "1.9"), [])


def test_the_sample_of_format_3_still_opens(shell):
    shell.journal.parent.mkdir()
    shutil.copyfile(ROOT / "tests/data/journal-format-3.jsonl", shell.journal)
    result = shell.json("resume --max-trials 99")
    assert bounds(result) == ("found", "45ms", "46ms")
    assert result["measured"] == {"last_pass": [0.9, 0], "first_fail": [0.92, 0]}


@pytest.mark.parametrize(("limit", "part"), [("50MB/s", "such as /s")])
def test_a_limit_with_a_part_that_cannot_be_converted(tmp_path, limit, part):
    assert part in command(tmp_path, f"run --range 1..9 --measure . --at-most {limit} -- true").err
