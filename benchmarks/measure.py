"""What the benchmarks share. A script prints each figure with `row`, which holds it to its floor.

Samples are seeded and always run whole, so a floor needs no allowance for luck.
"""

import atexit
import os
import subprocess
import sys
import sysconfig
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import mean

EGGSECT = Path(sysconfig.get_path("scripts"), "eggsect")

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # The cases run side by side already.

_missed = []


def mean_is_at_most(results, most):
    return mean(results) <= most


def share_is_at_least(results, least):
    """Of those that are true."""
    return sum(map(bool, results)) / len(results) >= least


def best_of(repeats, function, *arguments, **keywords):
    """The least seconds that a call took."""

    def once():
        started = time.perf_counter()
        function(*arguments, **keywords)
        return time.perf_counter() - started

    return min(once() for _ in range(repeats))


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def every(function, cases):
    """`function` of each case, on every core."""
    cases = list(cases)
    with ProcessPoolExecutor() as pool:
        return list(pool.map(function, cases, chunksize=1 + len(cases) // 100))


def row(*cells):
    """Four columns, and whether the figure is as good as it must be. If not, the script fails."""
    *texts, met = cells
    print("{:<48}{:>16}{:>22}{:>20}".format(*texts), "" if met else " WORSE", flush=True)
    if not met:
        _missed.append(texts[0])


@atexit.register
def _fail_if_missed():
    if _missed:
        sys.stdout.flush()
        print(
            f"Figures that got worse, or broke a promise: {len(_missed)}",
            file=sys.stderr,
            flush=True,
        )
        os._exit(1)  # Python ignores sys.exit in an exit handler.
