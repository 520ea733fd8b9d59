"""A real slow-down in a git history, timed by the wall clock, on a quiet machine and a busy one.

If asv is installed, `asv find` searches the quiet ones too, and times the same command.
"""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from measure import EGGSECT, row

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import histories

COMMITS, SEARCHES = 40, 5
PROGRAM = "total = 0\nfor n in range({}):\n    total += n * n % 7\n"
LOOPS = 300_000
ASV_BENCHMARK = """import os, subprocess, sys
def time_program():
    subprocess.run([sys.executable, "-S", os.environ["ASV_ENV_DIR"] + "/program.py"], check=True)
"""


def plant(folder, size, culprit):
    histories.git(folder, "init", "-qb", "main")
    return [
        histories.commit(
            folder,
            f"Change {n}",
            **{
                "program.py": PROGRAM.format(round(LOOPS * (1 + size * (n >= culprit)))),
                "n": str(n),
            },
        )
        for n in range(COMMITS + 1)
    ]


def ours(folder, hashes):
    words = ["run", "--json", "--find-change", "--git", f"{hashes[0]}..main"]
    command = [EGGSECT, *words, "--", sys.executable, "-S", "program.py"]
    result = json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)
    return [change["after"] for change in result["changes"]], result["status"], result["trials"]


def asv_find(folder, hashes):
    settings = {
        "version": 1,
        "project": "program",
        "repo": ".",
        "branches": ["main"],
        "environment_type": "virtualenv",
        "build_command": [],
        "uninstall_command": [],
        "install_command": [
            "python -c \"import shutil; shutil.copy('{build_dir}/program.py', '{env_dir}')\""
        ],
    }
    (folder / "asv.conf.json").write_text(json.dumps(settings))
    (folder / "benchmarks").mkdir()
    (folder / "benchmarks/__init__.py").write_text(ASV_BENCHMARK)
    options = {"cwd": folder, "env": os.environ | {"HOME": str(folder)}, "capture_output": True}
    subprocess.run(["asv", "machine", "--yes"], check=True, **options)
    done = subprocess.run(["asv", "find", f"{hashes[0]}..main", "time_program"], **options)
    [named] = re.findall(r"Greatest regression found: (\w+)", done.stdout.decode()) or [None]
    if not named and b"No regression found" not in done.stdout:
        raise RuntimeError(done.stdout + done.stderr)
    return [it for it in hashes if named and it.startswith(named)]


def verdict(named, planted):
    return "right" if named == planted else "wrong" if set(named) - set(planted) else "unsure"


def cell(size, busy):
    counts, theirs, runs = Counter(), Counter(), []
    for culprit in random.Random(0).sample(range(2, COMMITS + 1), SEARCHES):
        with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
            hashes = plant(folder := Path(name), size, culprit)
            for _ in range(busy * os.cpu_count()):
                loop = stack.enter_context(subprocess.Popen(["sh", "-c", "while :; do :; done"]))
                stack.callback(loop.kill)
            named, status, used = ours(folder, hashes)
            planted = [hashes[culprit]] if size else []
            firm = status in ("no_change", "gradual")
            wrong_status = firm and (size or status == "gradual")
            unsure = status == "inconclusive"
            counts[
                "wrong" if wrong_status else "unsure" if unsure else verdict(named, planted)
            ] += 1
            runs.append(used)
            if shutil.which("asv") and not busy:
                theirs[verdict(asv_find(folder, hashes), planted)] += 1
    tallies = [
        "/".join(str(it[kind]) for kind in ("right", "unsure", "wrong")) for it in (counts, theirs)
    ]
    label = f"{size:+.0%}, {'a busy loop on every core' if busy else 'quiet'}"
    met = counts["wrong"] <= 1 and counts["wrong"] < len(runs)
    row(label, tallies[0], f"{median(runs):g}", tallies[1] if theirs else "", met)


if __name__ == "__main__":
    row("Right/unsure/wrong", "eggsect", "Median runs", "asv find", True)
    for size, busy in [(0.2, False), (0.05, False), (0, False), (0.2, True)]:
        cell(size, busy)
