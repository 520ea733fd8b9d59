import importlib
import shlex
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import dask
import distributed

from support import ROOT, wait_for


def documented(shell, name):
    """Run an example by the command in its own docstring."""
    text = (ROOT / "examples" / name).read_text().replace("\\\n", "")
    words = shlex.split(text.splitlines()[2])[2:]
    return shell.json("run --state", shell.folder, *words, cwd=ROOT)


def test_memory_cap(shell):
    result = documented(shell, "memory_cap.py")
    assert 128 < int(result["last_pass"]) < 256
    assert result["failures"] <= 3


def test_hangs(shell):
    result = documented(shell, "hangs.py")
    assert (result["last_pass"], result["first_fail"]) == ("12", "13")


def test_sqlite_limit():
    printed = subprocess.check_output(
        [sys.executable, ROOT / "examples/sqlite_limit.py"], text=True
    )
    with closing(sqlite3.connect(":memory:")) as database:
        limit = database.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER)
    assert printed.startswith(f"found: {limit} parameters")


def test_on_dask_a_dead_worker_is_exactly_one_failure(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    recipe = importlib.import_module("dask_cluster")
    tried = tmp_path / "tried"

    def logged(load):
        with tried.open("a") as log:
            print(load, file=log)
        return recipe.survives(load)

    result = recipe.search(logged, range(1, 101), eggs=4, jobs=2)
    loads = list(map(int, tried.read_text().split()))
    assert (result.last_pass, result.first_fail) == (70, 71)
    assert result.trials == len(loads) - result.checks == len(set(loads)) > result.rounds
    assert result.failures == sum(load > 70 for load in loads) <= 4


def test_on_dask_a_worker_that_retires_spends_no_egg(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    recipe = importlib.import_module("dask_cluster")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}

    def slow_once(load):
        if not (tmp_path / "began").exists():
            (tmp_path / "began").write_text(distributed.get_worker().address)
            time.sleep(3)
        return load <= 2

    with (
        dask.config.set(recipe.NO_RERUNS),
        distributed.Client(host="127.0.0.1", processes=False, protocol="tcp", **options) as client,
        recipe.OneTrialPerWorker(client, 1) as executor,
    ):
        trial = executor.submit(slow_once, 1)
        worker = wait_for(
            lambda: (tmp_path / "began").exists() and (tmp_path / "began").read_text()
        )
        client.retire_workers([worker])
        assert trial.result(timeout=60) is True


def test_race(shell):
    """The race is real, so one search in twenty may rightly end a little too high."""
    result = documented(shell, "race.py")
    assert int(result["first_fail"]) > 24
    assert result["confidence"] >= 0.95


def test_peak_memory(shell):
    result = documented(shell, "peak_memory.py")
    history = shell.json("log --state", shell.folder)["history"]
    [peak, *_] = [it["measured"] for it in history if it["value"] == result["last_pass"]]
    assert 56 < peak <= 60


def test_matrix(shell):
    words = shlex.split((ROOT / "examples/matrix.py").read_text().splitlines()[2])[2:]
    rows = shell.json("sweep --step 100 --state", shell.folder, *words, cwd=ROOT)["rows"]
    for row in rows:
        assert 128 < 8 * int(row["row"]) * int(row["last_pass"]) / 2**20 < 256
    assert rows[2]["trials"] < rows[0]["trials"]
