"""A real server under ab: the most connections with p99 in a limit, and whether that is safe."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from measure import EGGSECT, row, run, share_is_at_least

SERVER = Path(__file__).resolve().parent.parent / "examples/server.py"
SEARCHES, RERUNS = 3, 20
HOG = """
import random, time
while True:
    if random.Random(int(time.time() / 1.5)).random() > 1 / 3:
        time.sleep(0.02)
"""
P99, LIMIT = r"99% +(\d+)", 150


@contextmanager
def server(folder):
    """The address of a new server."""
    run(sys.executable, SERVER, cwd=folder)
    try:
        yield (folder / "server.url").read_text().strip()
    finally:
        os.kill(int((folder / "server.pid").read_text()), signal.SIGTERM)


@contextmanager
def bursts(is_on):
    """Another program that takes every core for a third of the time."""
    hogs = [
        subprocess.Popen([sys.executable, "-c", HOG]) for _ in range(2 * os.cpu_count() * is_on)
    ]
    try:
        yield
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


def load(url, connections):
    """The command for one second of load. The server can't answer 1,000 requests in that."""
    return ["ab", "-t", "1", "-n", "1000", "-c", connections, url]


def search(folder, url):
    words = ["run", "--json", "--range", "1..200", "--measure", P99, "--at-most", str(LIMIT)]
    command = [EGGSECT, *words, "--", *load(url, "{}")]
    return json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)


def keeps_to_limit(url, connections):
    return int(re.search(P99, run(*load(url, connections)))[1]) <= LIMIT


def report(is_busy):
    with tempfile.TemporaryDirectory() as name, server(Path(name)) as url, bursts(is_busy):
        result = search(name, url)
        last_pass, crossing = result["last_pass"], result["crossing"]
        passes = [bool(last_pass) and keeps_to_limit(url, last_pass) for _ in range(RERUNS)]
    bounds = ", crossing {value} ({low} to {high})".format(**crossing) if crossing else ""
    cost = f"{result['trials']}, {result['failures']}"
    met = result["status"] in ("found", "gradual") and share_is_at_least(passes, 0.75)
    row(result["status"] + bounds, last_pass or "none", f"{sum(passes)} of {RERUNS}", cost, met)


if __name__ == "__main__":
    if shutil.which("ab"):
        for is_busy, title in enumerate(["A real server", "The same, with bursts of other work"]):
            row(title, "Last pass", "Its reruns that pass", "Runs, failures", True)
            for _ in range(SEARCHES):
                report(is_busy)
    else:
        print("Skipped the real server, which needs ab (Debian's apache2-utils).")
