"""`eggsect run --git` beside real `git bisect run`, on generated repositories."""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import EGGSECT, best_of, row, run

from eggsect import Plan
from eggsect.runner.session import Memory, Session
from eggsect.search.ledger import Ledger
from eggsect.search.options import Options
from eggsect.search.outcomes import Outcome
from eggsect.search.values.base import Ancestry, Items

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import histories

GOOD_SECONDS = 0.1


def ours(folder, script, *flags):
    command = (EGGSECT, "run", "--json", "--git", "good..main", *flags, "--", "sh", "-c", script)
    return json.loads(run(*command, cwd=folder))


def typical_culprits(count):
    """Even quantiles of what bisection pays. Evenly spaced commits would alias with its halving."""
    halving = Plan(None, 999)

    def cost(culprit):
        return sum(20 if commit >= culprit else 1 for commit in halving.drops(culprit - 1))

    return sorted(range(1, 1001), key=cost)[500 // count :: 1000 // count]


def wall_time(folder):
    theirs = mine = 0
    for culprit in typical_culprits(20):
        good, bad = f"sleep {GOOD_SECONDS}", f"sleep {20 * GOOD_SECONDS}"
        script = f"test $(cat n) -lt {culprit} && exec {good}; {bad}; false"
        theirs += best_of(1, histories.git_bisect, folder, "sh", "-c", script)
        mine += best_of(1, ours, folder, script, "--fail-cost", "20")
    saved = 1 - mine / theirs
    row(
        "1,000 commits, bad 20x as slow, 20 culprits",
        f"{mine:.0f} s",
        f"{saved:.0%} less than git",
        "30% less",
        saved >= 0.3,
    )


def trials(label, folder, parents, hashes):
    log = folder / ".git/trials"
    theirs, mine = [], []
    for culprit in random.Random(0).sample(range(2, 1000), 60):
        bad = "|".join(map(str, histories.descendants(parents, culprit)))
        script = f"echo >>{log}; case $(cat n) in {bad}) exit 1;; esac"
        log.write_text("")
        assert histories.git_bisect(folder, "sh", "-c", script) == hashes[culprit]
        theirs.append(len(log.read_text()))
        result = ours(folder, script)
        assert result["first_fail"] == hashes[culprit]
        mine.append(result["trials"])
    mean_and_most = [
        f"{statistics.mean(counts):.2f}, most {max(counts)}" for counts in (mine, theirs)
    ]
    row(
        f"trials, {label}, 60 culprits",
        "",
        mean_and_most[0],
        f"git {mean_and_most[1]}",
        max(mine) <= max(theirs),
    )


def first_trial(folder):
    """The trial notes the time and eggsect's peak memory so far."""
    script = "date +%s.%N >$0; grep VmHWM /proc/$PPID/status >>$0"
    note = folder / ".git/note"
    command = ("run", "--git", "good..main", "--max-trials", "1", "--", "sh", "-c", script, note)
    started = time.time()
    subprocess.run([EGGSECT, *command], cwd=folder, capture_output=True)
    reached, _, kilobytes, _ = note.read_text().split()
    seconds, megabytes = float(reached) - started, int(kilobytes) / 1024
    row(
        "100,000 commits with merges, to the first trial",
        f"{seconds:.1f} s",
        f"{megabytes:.0f} MB",
        "5 s, 500 MB",
        seconds < 5 and megabytes < 500,
    )


def one_egg(count):
    """Planning alone: every commit passes in turn."""
    values = Items(range(count + 1))
    values.ancestry = Ancestry(histories.merged(count, random.Random(0)))

    def search():
        session = Session(Ledger(Options(eggs=1)), Memory(), values)
        while commits := session.policy.next_round():
            session.end(*session.begin(commits), Outcome.PASS, "")

    return best_of(2, search)


if __name__ == "__main__":
    row("Git history", "Time", "Measured", "Target", True)
    shapes = {"linear": histories.linear(1000), "merges": histories.merged(1000, random.Random(0))}
    for name, shape in shapes.items():
        with tempfile.TemporaryDirectory() as scratch:
            trials(name, Path(scratch), shape, histories.build(Path(scratch), shape))
            if name == "linear":
                wall_time(Path(scratch))
    with tempfile.TemporaryDirectory() as scratch:
        histories.build(Path(scratch), histories.merged(100_000, random.Random(0)))
        first_trial(Path(scratch))
    short, long = one_egg(10_000), one_egg(100_000)
    ratio = f"{long / short:.1f}x a tenth"
    row("one egg, 100,000 commits", f"{long:.1f} s", ratio, "about 10x", long < 15 * short)
