"""The solver against two plain-integer baselines. Every figure is a ratio from this one run."""

import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

import gmpy2
from measure import EGGSECT, best_of, row, run

from eggsect import Plan, max_floors, min_drops


def baseline_min_drops(eggs, floors):
    """Bisection on the binomial sum, which stops as soon as it is large enough."""
    low, high = 0, floors
    while low < high:
        drops = (low + high) >> 1
        total, term = 0, 1
        for i in range(eggs):
            term = term * (drops - i) // (i + 1)
            total += term
            if total >= floors:
                high = drops
                break
        else:
            low = drops + 1
    return low


def baseline_max_floors(eggs, drops):
    """A running binomial over the shorter tail."""
    if eggs >= drops:
        return (1 << drops) - 1
    mirrored = 2 * eggs > drops
    total, term = 0, 1
    for i in range(drops - eggs - 1 if mirrored else eggs):
        term = term * (drops - i) // (i + 1)
        total += term
    return (1 << drops) - 2 - total if mirrored else total


def seconds_per_call(function, inputs):
    started = time.perf_counter()
    for first, second in inputs:
        function(first, second)
    return (time.perf_counter() - started) / len(inputs)


def against_baseline(label, ours, baseline, inputs, target):
    """Rounds alternate, so that a noisy moment hits both sides. A slow baseline runs once."""
    started = time.perf_counter()
    expected = baseline(*inputs[0])
    theirs = time.perf_counter() - started
    assert ours(*inputs[0]) == expected
    sample = inputs[: max(1, int(0.05 / theirs))]
    mine = float("inf")
    for _ in range(25):
        mine = min(mine, seconds_per_call(ours, inputs))
        if theirs < 0.1:
            theirs = min(theirs, seconds_per_call(baseline, sample))
    row(
        label,
        f"{mine * 1e6:,.2f} us",
        f"{theirs / mine:,.1f}x",
        f"{target:,}x",
        theirs / mine >= target,
    )


def small_and_medium():
    for eggs, text, floors, target in [
        (2, "100", 100, 3),
        (3, "1000", 1000, 2),
        (10, "10^18", 10**18, 8),
        (50, "10^100", 10**100, 15),
        (500, "10^1000", 10**1000, 200),
        (1000, "10^10000", 10**10000, 10_000),
    ]:
        inputs = [(eggs, floors + i * (floors // 1000 + 1)) for i in range(40)]
        label = f"min_drops({eggs}, {text})"
        against_baseline(label, min_drops, baseline_min_drops, inputs, target)
    for eggs, drops, target in [(477, 500, 1), (3000, 10_000, 3), (30_000, 100_000, 15)]:
        inputs = [(eggs + i, drops + i) for i in range(40 if eggs < 1000 else 4)]
        label = f"max_floors({eggs}, {drops})"
        against_baseline(label, max_floors, baseline_max_floors, inputs, target)


def million_digits(eggs, tie):
    """Runs in a process of its own, so that its peak memory is this case's alone."""
    floors = int(gmpy2.mpz(10) ** 1_000_000)
    left, right = gmpy2.mpz(floors) // 3, gmpy2.mpz(floors) // 7
    multiply = best_of(20, lambda: left * right)
    # Exactly F(k, m) floors is the slowest input: no bound can decide it.
    drops = min_drops(eggs, floors)
    inputs = [max_floors(eggs, drops + i) if tie else floors + i for i in range(3)]
    seconds = min(best_of(1, min_drops, eggs, n) for n in inputs)
    status = Path("/proc/self/status").read_text()
    megabytes = int(status.split("VmHWM:")[1].split()[0]) / 1024
    ratio = seconds / multiply
    row(
        f"min_drops({eggs}, 10^1000000)" + (", at a tie" if tie else ""),
        f"{seconds * 1e3:,.0f} ms",
        f"{ratio:.0f} mults, {megabytes:.0f} MB",
        "150 mults, 300 MB",
        ratio <= 150 and megabytes < 300,
    )


def start_up():
    bare = best_of(30, run, sys.executable, "-c", "")
    ours = best_of(30, run, EGGSECT, "solve", "--eggs", "2", "--floors", "36")
    ratio = ours / bare
    row(
        "eggsect solve, whole process",
        f"{ours * 1e3:.0f} ms",
        f"{ratio:.1f}x python",
        "5x",
        ratio <= 5,
    )


def plans():
    def figures(eggs, a, b):
        plan = Plan(eggs, 10**18, pass_cost=a, fail_cost=b)
        return plan.worst_case, plan.average, plan.first_drop

    ratios = [(1, 1), (2, 3), (1, 20), (1, 10_000), (9999, 10_000), (1, 1234.5678901234)]
    cases = [
        (eggs, *costs)
        for eggs in (1, 2, 3, 5, 10, 30, 59, 100, 1000, 10**4, 10**5, 2 * 10**9, None)
        for pair in ratios
        for costs in (pair, pair[::-1])
    ]
    slowest = max(best_of(1, figures, *case) for case in cases)
    tracemalloc.start()
    for case in cases:
        figures(*case)
    peak = tracemalloc.get_traced_memory()[1]
    label = f"slowest of {len(cases)} plans for 10^18 floors"
    row(label, f"{slowest * 1e3:.1f} ms", f"{peak / 1024:.0f} KB", "1 s", slowest < 1)


if __name__ == "__main__":
    if len(sys.argv) == 3:
        million_digits(int(sys.argv[1]), sys.argv[2] == "tie")
    else:
        row("Call", "Time", "Measured", "Target", True)
        small_and_medium()
        for kind in ("plain", "tie"):
            for egg_count in (3, 1000, 10**5, 10**6):
                subprocess.run([sys.executable, __file__, str(egg_count), kind], check=True)
        start_up()
        plans()
