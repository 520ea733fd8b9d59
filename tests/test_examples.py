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
