"""Costs given and costs learned, in simulated time, beside the best that any learner can do."""

import random
from functools import cache
from statistics import mean

from measure import every, row

from eggsect import Plan, Search

LARGE = 100_000


def total(case):
    """The time of one search of `size` values."""
    size, passes, fails, options, safe = case
    search, spent = Search(range(1, size + 1), **options), 0
    while not search.done:
        value = search.ask()
        seconds = passes if value <= safe else fails
        search.tell(value, value <= safe, seconds=seconds)
        spent += seconds
    return spent


def best_learner(size, ratio):
    """A lower bound on any policy's mean time, in the worse of two worlds.

    In one a failure takes `ratio` times as long as a pass, and in the other it is the reverse.
    The unit of time is unknown, so durations of one outcome alone can't tell the worlds apart,
    and a policy must try the same values in both until it has seen both outcomes. From then on
    it is granted the optimal plan. This finds the least mean of the two worlds, exactly.
    """
    # Each total is over both worlds and all n + 1 boundaries that n untried values leave.
    informed = [int(2 * optimum(n, ratio) * (n + 1)) for n in range(size + 1)]
    # After passes alone. Swapping the worlds shows that failures alone cost the same.
    blind = [0]
    for n in range(1, size + 1):
        rest = min(informed[below] + blind[n - 1 - below] for below in range(n))
        blind.append((1 + ratio) * (n + 1) + rest)
    rest = min(blind[below] + blind[size - 1 - below] for below in range(size))
    return ((1 + ratio) * (size + 1) + rest) / (2 * (size + 1))


@cache
def optimum(size, ratio):
    return Plan(None, size, fail_cost=ratio).average


def shown(times):
    return f"{mean(times):.1f} (worst {max(times)})"


def compare(size, passes, fails):
    exact = size < LARGE
    boundaries = range(size + 1) if exact else random.Random(0).sample(range(size + 1), 1000)

    def times(**options):
        return every(total, [(size, passes, fails, options, safe) for safe in boundaries])

    ratio = max(passes, fails)
    best = optimum(size, ratio)
    row(f"{size:,} values, pass {passes}, failure {fails}: bisection", "", shown(times()), "", True)
    if exact:
        given = times(pass_cost=passes, fail_cost=fails)
        met = sum(given) == best * len(given)
        row("  costs given", "", shown(given), f"optimum {float(best):.1f}", met)
    learned = times(learn_costs=True)
    over = mean(learned) / best - 1
    row("  costs learned", f"{over:+.1%}", shown(learned), "within 10%", over <= 0.1)
    if exact and ratio > 1:
        bound = best_learner(size, ratio)
        row("  bound for any learner", f"{bound / best - 1:+.1%}", f"{bound:.1f}", "", True)


if __name__ == "__main__":
    row("Simulated time", "Over optimum", "Mean", "Target", True)
    for count in (1000, 100, LARGE):
        for costs in [(1, 20), (20, 1), (1, 5), (5, 1), (1, 2), (2, 1), (1, 1)]:
            compare(count, *costs)
