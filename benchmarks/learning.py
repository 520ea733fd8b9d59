"""Costs given and costs learned, in simulated time, beside the best that any learner can do."""

import random
from functools import cache
from statistics import mean

from measure import every, mean_is_at_most, row

from eggsect import Plan, Search

LARGE = 100_000
# The published excess over the optimum, rounded up: by size, and then by the ratio of the costs.
MOST_OVER = {
    100: {20: 0.28, 5: 0.13, 2: 0.07, 1: 0.05},
    1000: {20: 0.19, 5: 0.09, 2: 0.05, 1: 0.05},
    LARGE: {20: 0.12, 5: 0.06, 2: 0.03, 1: 0.03},
}


def total(case):
    """The time of one search of `size` values."""
    size, passes, fails, options, safe = case
    search, spent = Search(range(1, size + 1), check=False, **options), 0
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
    boundaries = range(size + 1)
    if not exact:
        boundaries = random.Random(0).sample(boundaries, 1000)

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
    over, most = mean(learned) / best - 1, MOST_OVER[size][ratio]
    met = over <= most if exact else mean_is_at_most(learned, (1 + most) * best)
    row("  costs learned", f"{over:+.1%}", shown(learned), f"{most:+.0%}", met)
    if exact and ratio > 1:
        bound = best_learner(size, ratio)
        row("  bound for any learner", f"{bound / best - 1:+.1%}", f"{bound:.1f}", "", True)


def growing_costs(sizes, power):
    """Bisection against the best plans, where trying the value v costs v to this power."""

    def plans(choices):
        @cache
        def best(low, high):
            """The least total over all boundaries, and the least worst case, of low to high."""
            if low > high:
                return 0, 0
            options = [(v**power, best(low, v - 1), best(v + 1, high)) for v in choices(low, high)]
            total = min(cost * (high - low + 2) + a[0] + b[0] for cost, a, b in options)
            return total, min(cost + max(a[1], b[1]) for cost, a, b in options)

        return [best(1, size) for size in sizes]

    halving = plans(lambda low, high: [(low + high) // 2])
    optimal = plans(lambda low, high: range(low, high + 1))
    pairs = [*zip(halving, optimal, strict=True)]
    over = [max(ours[part] / best[part] - 1 for ours, best in pairs) for part in (0, 1)]
    label = f"{sizes[0]} to {sizes[-1]} values that cost v^{power}: bisection"
    row(label, f"mean {over[0]:+.1%}", f"worst {over[1]:+.1%}", "", True)


if __name__ == "__main__":
    row("Simulated time", "Over optimum", "Mean", "Floor", True)
    for count in (1000, 100, LARGE):
        for costs in [(1, 20), (20, 1), (1, 5), (5, 1), (1, 2), (2, 1), (1, 1)]:
            compare(count, *costs)
    for exponent in (1, 2):
        growing_costs(range(30, 251), exponent)
