import subprocess
import sys

import pytest

from support import EGGSECT


@pytest.mark.parametrize(
    "given", ["--eggs 2 --floors 36", "--eggs 2 --drops 8", "--floors 36 --drops 8"]
)
def test_any_two_give_the_third(shell, given):
    assert shell.json(f"solve {given}") == {"eggs": 2, "floors": 36, "drops": 8}


def test_a_million_digits_in_and_out(shell):
    number = "1" + "0" * 1_000_000
    printed = shell("solve --json --eggs 1 --floors 10^1000000").stdout
    assert printed == f'{{"eggs": 1, "floors": {number}, "drops": {number}}}\n'


def test_plan_figures(shell):
    assert shell.json("plan --eggs 2 --floors 100") == {
        "eggs": 2,
        "floors": 100,
        "first_drop": 14,
        "worst_case": "14",
        "average": "1045/101",
    }
    assert shell.json("plan --floors 0")["first_drop"] is None


def test_plan_text(shell):
    assert "just as good" in shell("plan --floors 1000").stdout
    assert "just as good" not in shell("plan --eggs 3 --floors 1000").stdout
    assert "(shortened)" in shell("plan --eggs 2 --floors 10^18").stdout
    assert "nothing to find" in shell("plan --floors 0").stdout


def test_costs_typed_as_times_are_shown_as_times_except_in_json(shell):
    flags = "--eggs 3 --floors 100 --pass-cost 5m --fail-cost 30m"
    printed = shell(f"plan {flags}").stdout
    assert "surviving costs 5m, breaking 30m: 1h50m at worst, 1h34m30s on average." in printed
    assert "Worst time" in printed
    assert "8h45m" in printed
    in_seconds = "--eggs 3 --floors 100 --pass-cost 300 --fail-cost 1800"
    assert "cost 6600 at worst" in shell(f"plan {in_seconds}").stdout
    assert shell.json(f"plan {flags}") == shell.json(f"plan {in_seconds}")
    assert "4s at worst" in shell("plan --floors 9 --pass-cost 1s").stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("solve --eggs -2 --floors 36", "0 or more"),
        ("solve --eggs 2 --floors -1e3", "0 or more"),
        ("solve --eggs 2 --floors 3.5", "whole number"),
        ("solve --eggs 0 --floors 36", "at least 1 egg"),
        ("solve --floors 36 --drops 5", "at least 6"),
        ("solve --eggs 2 --floors 10^99999999999", "too large"),
        ("solve --eggs 1e9 --drops 1e10", "too large"),
        ("solve --eggs 2", "exactly two"),
        ("solve --eggs 2 --floors 36 --method recursion", "fast"),
        ("solve --eggs 3 --floors 36 --method two-eggs", "exactly 2"),
        ("solve --eggs 3 --floors 36 --method magic", "choose from"),
        ("plan --floors 9 --fail-cost 0", "more than 0"),
        ("plan", "--floors"),
        ("", "--help"),
    ],
)
def test_bad_input_gets_one_line(shell, words, cause):
    assert cause in shell.refused(words)


@pytest.mark.parametrize("words", ["solve --eggs 1 --floors 1e200000", "plan --floors 9", "--help"])
def test_a_closed_pipe_is_quiet(words):
    pipe = subprocess.PIPE
    with subprocess.Popen([*EGGSECT, *words.split()], stdout=pipe, stderr=pipe) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_small_solve_loads_no_heavy_library():
    code = (
        "import sys; from eggsect.cli import main; main('solve --eggs 2 --floors 36'.split());"
        "print({'gmpy2', 'rich', 'filelock', 'psutil', 'fractions'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("set()\n")
