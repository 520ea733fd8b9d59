"""The simple exact methods that the solver is compared with: plain ints, and no input checks."""

from itertools import repeat
from math import comb, exp, isqrt, lgamma, log


def _running_sum(eggs, drops):
    total, term = 0, 1
    for i in range(eggs):
        term = term * (drops - i) // (i + 1)
        total += term
    return total, term


def formula(eggs, floors):
    """The fewest drops for two eggs."""
    return (isqrt(8 * floors) + 1) >> 1


def counting(eggs, floors):
    """The fewest drops, by adding one at a time."""
    covered, drops = [0] * (eggs + 1), 0
    while covered[eggs] < floors:
        for k in range(eggs, 0, -1):
            covered[k] += covered[k - 1] + 1
        drops += 1
    return drops


def doubling(eggs, floors):
    """The fewest drops, by doubling and then bisecting. Each sum stops once it is enough."""

    def enough(drops):
        total, term = 0, 1
        for i in range(eggs):
            term = term * (drops - i) // (i + 1)
            total += term
            if total >= floors:
                return True
        return False

    low, high = 0, 1
    while not enough(high):
        low, high = high + 1, 2 * high
    while low < high:
        middle = (low + high) >> 1
        low, high = (low, middle) if enough(middle) else (middle + 1, high)
    return low


def root_guess(eggs, floors):
    """The fewest drops, by a k-th root, one sum, and steps by Pascal's rule."""
    drops = int(exp((log(floors) + lgamma(eggs + 1)) / eggs) + (eggs - 1) / 2)
    total, term = _running_sum(eggs, drops)
    if total < floors:
        while total < floors:
            total, drops = 2 * total - term + 1, drops + 1
            term = term * drops // (drops - eggs)
        return drops
    while total >= floors:
        term, drops = term * (drops - eggs) // drops, drops - 1
        total = (total + term - 1) >> 1
    return drops + 1


def symmetry(eggs, drops):
    """The most floors, by a running binomial over the shorter tail."""
    if 2 * eggs > drops:
        return (1 << drops) - 2 - _running_sum(drops - eggs - 1, drops)[0]
    return _running_sum(eggs, drops)[0]


def binomials(eggs, drops):
    """The most floors, by `math.comb` over the upper tail."""
    return (1 << drops) - 1 - sum(map(comb, repeat(drops), range(drops - eggs)))
