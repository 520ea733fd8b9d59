"""Real searches, and what eggsect itself adds. Run it on the disk that you care about."""

import os
import random
import tempfile
from pathlib import Path
from unittest import mock

from measure import EGGSECT, best_of, row, run

from eggsect import find
from eggsect.record.observations import Cause, Observation, Outcome
from eggsect.runner.disk.folder import StateFolder
from eggsect.runner.saved.search import SavedSearch


def real_processes(folder):
    boundaries = random.Random(0).sample(range(1001), 10)

    def total(*flags):
        seconds = 0
        for safe in boundaries:
            script = f"test {{}} -le {safe} && exec sleep 0.02; sleep 0.4; false"
            command = (EGGSECT, "run", "--range", "1..1000", *flags, "--", "sh", "-c", script)
            seconds += best_of(1, run, *command, cwd=folder)
        return seconds

    plain = total("--no-check")
    row(
        f"real processes, {len(boundaries)} of 10 boundaries: bisection",
        f"{plain:.1f} s",
        "",
        "",
        True,
    )
    for label, flags in [
        ("costs given", ["--fail-cost", "20"]),
        ("costs learned", ["--learn-costs"]),
    ]:
        seconds = total("--no-check", *flags)
        row(
            f"  {label}",
            f"{seconds:.1f} s",
            f"{1 - seconds / plain:.0%} less",
            "less",
            seconds < plain,
        )


def overhead(folder):
    trials = 500
    flags = ("--range", f"1..{trials}", "--eggs", "1")
    ours = best_of(
        3, run, EGGSECT, "run", *flags, "--", "test", "{}", "-lt", str(trials), cwd=folder
    )
    bare = best_of(3, run, "sh", "-c", f"seq {trials} | xargs -n1 test 0 -lt")
    each = (ours - bare) / trials * 1000
    row(
        "overhead a trial, synced",
        f"{each:.1f} ms",
        f"{ours / bare:.1f}x xargs",
        "20 ms",
        each < 20,
    )


def replay_seconds(folder, trials):
    state = StateFolder(str(Path(folder, f"long-{trials}")))
    run(EGGSECT, "start", "--range", f"1..{trials + 1}", "--eggs", "1", "--state", state.name)
    search = SavedSearch.open(state)
    with mock.patch.object(os, "fsync"):  # Only the replay is timed.
        for index in range(trials):
            search.end(
                *search.begin([index]), Observation(Outcome.PASS, Cause.EXITED, 0, seconds=1.0)
            )
    return best_of(2, lambda: SavedSearch.open(state).finished)


def list_seconds(folder, lines):
    Path(folder, "list").write_text("".join(f"{n}\n" for n in range(lines)))
    return best_of(3, run, EGGSECT, "start", "--restart", "--values", "list", cwd=folder)


def growth(label, seconds_for):
    short, long = seconds_for(10_000), seconds_for(100_000)
    row(label, f"{long:.2f} s", f"{long / short:.1f}x a tenth", "about 10x", long < 15 * short)


if __name__ == "__main__":
    row("1,000 values", "Time", "Measured", "Floor", True)
    one, seven = (
        max(find(lambda v, s=s: v <= s, range(1, 512), jobs=jobs).rounds for s in range(512))
        for jobs in (1, 7)
    )
    row("511 values, most rounds with 7 jobs", "", f"{seven}, against {one}", "3", seven == 3)
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        real_processes(scratch)
        overhead(scratch)
        growth(
            "find, one egg, 100,000 values", lambda n: best_of(3, find, lambda _: True, range(n), 1)
        )
        growth("start on 1,000,000 lines", lambda n: list_seconds(scratch, 10 * n))
        growth("replay of 100,000 trials", lambda n: replay_seconds(scratch, n))
