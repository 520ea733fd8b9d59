"""A step back fails the benchmark, but only once everything has been measured."""

import subprocess
import sys

import pytest

from support import ROOT


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


@pytest.mark.parametrize(("met", "status"), [(True, 0), (False, 1)])
def test_a_script_fails_after_its_last_row(met, status):
    script = f"from measure import row; row(*'abcd', {met}); row('last', *'bcd', True)"
    done = run(sys.executable, "-c", script, cwd=ROOT / "benchmarks")
    assert done.returncode == status
    assert ("WORSE" in done.stdout) != met
    assert "last" in done.stdout


def test_a_floor_allows_nothing_for_luck():
    script = """from measure import *
right = [n % 10 > 0 for n in range(400)]
print(share_is_at_least(right, 0.9), share_is_at_least(right, 0.91))"""
    assert run(sys.executable, "-c", script, cwd=ROOT / "benchmarks").stdout.strip() == "True False"


@pytest.mark.parametrize("missing", ["nothing", "advice"])
def test_make_fails_after_its_last_script(tmp_path, missing):
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\necho "$1"\ntest "$1" != benchmarks/{missing}.py\n')
    python.chmod(0o755)
    done = run("make", "-s", "-o", ".venv/has-eggsect", "bench", f"BIN={tmp_path}", cwd=ROOT)
    assert (done.returncode == 0) == (missing == "nothing")
    assert "benchmarks/solver.py" in done.stdout
