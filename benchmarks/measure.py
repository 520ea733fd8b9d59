"""What the benchmarks share. `make bench` runs every script in this folder.

A script draws its cases through `sample`, and prints each figure with `row`. It holds a figure from
a sample to its floor with `share_is_at_least` or `mean_is_at_most`.
"""

import atexit
import math
import os
import subprocess
import sys
import sysconfig
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import mean, stdev

EGGSECT = Path(sysconfig.get_path("scripts"), "eggsect")

# The share of each sample that is run. The published figures are from whole samples.
SHARE = 1 if os.environ.get("EGGSECT_FULL_BENCH") else 1 / 15
# With some hundred rows, a smaller allowance would often fail one of them by chance.
_STANDARD_ERRORS = 0 if SHARE == 1 else 3

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # The cases run side by side already.

_missed = []


def sample(cases):
    """As many of the first cases as this run has time for, and two so that they have a spread."""
    return cases[: max(2, math.ceil(SHARE * len(cases)))]


def mean_is_at_most(results, most):
    """Whether their mean is, allowing for the luck of a sample that is not whole.

    If they are true or false, their spread is that of a share which just meets the floor.
    """
    is_share = all(isinstance(it, bool) for it in results)
    spread = math.sqrt(most * (1 - most)) if is_share else stdev(results)
    return mean(results) <= most + _STANDARD_ERRORS * spread / math.sqrt(len(results))


def share_is_at_least(results, least):
    """The same for the share of them that are true."""
    return mean_is_at_most([not it for it in results], round(1 - least, 9))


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
