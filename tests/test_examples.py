import importlib
import sqlite3
import subprocess
import sys
from contextlib import closing

from support import ROOT


def documented(shell, name):
    """Run an example by the command in its own docstring."""
    command = (ROOT / "examples" / name).read_text().splitlines()[2]
    return shell.json(command.replace("eggsect run", f"run --state {shell.folder}"), cwd=ROOT)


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
    assert result.trials == len(loads) == len(set(loads)) > result.rounds
    assert result.failures == sum(load > 70 for load in loads) <= 4
