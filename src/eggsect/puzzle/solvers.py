"""The textbook methods, each as its recurrence reads.

Each needs at least one egg. docs/methods.md gives their costs. A method shows its working by
calling `note(event, *numbers)`, for `eggsect explain`; skip those calls as you read.
"""

from collections.abc import Callable
from math import isqrt

Note = Callable[..., object]


def ignore(*_: object) -> None:
    """The note that nobody reads."""


def recursion(eggs: int, floors: int, note: Note) -> int:
    """Try every floor, assume the worse outcome, and remember nothing."""
    note("call", eggs, floors)
    if eggs == 1 or floors == 0:
        drops = floors
    else:
        drops = 1 + min(
            max(recursion(eggs - 1, x - 1, note), recursion(eggs, floors - x, note))
            for x in range(1, floors + 1)
        )
    note("return", drops)
    return drops


def table(eggs: int, floors: int, note: Note) -> int:
    """The same recurrence from the bottom up, a row for each egg."""
    drops = {1: list(range(floors + 1))}
    for k in range(2, eggs + 1):
        drops[k] = [0]
        for n in range(1, floors + 1):
            outcomes = [(drops[k - 1][x - 1], drops[k][n - x]) for x in range(1, n + 1)]
            drops[k].append(1 + min(max(breaks, survives) for breaks, survives in outcomes))
            note("candidates", outcomes)
    note("table", drops)
    return drops[eggs][floors]


def memo(eggs: int, floors: int, note: Note) -> int:
    """The same recurrence from the top down, each subproblem worked out once.

    Trying the highest floor first meets the small buildings first, so the stack is about k deep.
    Lowest first, it would be n deep and pass Python's limit.
    """
    known: dict[tuple[int, int], int] = {}

    def drops(k: int, n: int) -> int:
        note("look up")
        if (k, n) not in known:
            if k == 1 or n == 0:
                known[k, n] = n
            else:
                known[k, n] = 1 + min(
                    max(drops(k - 1, x - 1), drops(k, n - x)) for x in range(n, 0, -1)
                )
            note("cell", k, n)
        return known[k, n]

    return drops(eggs, floors)


def moves(eggs: int, floors: int, note: Note) -> int:
    """Ask how many floors m drops cover, and add drops until that is enough."""
    covered = [[0] * (eggs + 1)]
    while covered[-1][eggs] < floors:
        before = covered[-1]
        covered.append([0] + [1 + before[k - 1] + before[k] for k in range(1, eggs + 1)])
        note("row", covered[-1])
    return len(covered) - 1


def moves_1d(eggs: int, floors: int, note: Note) -> int:
    """`moves` in one array, updated from the right so that covered[k - 1] is a drop behind."""
    covered = [0] * (eggs + 1)
    drops = 0
    while covered[eggs] < floors:
        for k in range(eggs, 0, -1):
            covered[k] += 1 + covered[k - 1]
        drops += 1
        note("row", covered)
    return drops


def binomial(eggs: int, floors: int, note: Note) -> int:
    """Bisect for the least m with C(m, 1) + ... + C(m, k) >= n."""
    low, high = 0, floors
    while low < high:
        drops = (low + high) // 2
        covered, term = 0, 1
        for k in range(1, eggs + 1):
            term = term * (drops - k + 1) // k
            covered += term
            if covered >= floors:
                break
        note("step", low, high, drops, k, covered)
        if covered >= floors:
            high = drops
        else:
            low = drops + 1
    return low


def two_eggs(eggs: int, floors: int, note: Note) -> int:
    """The least m with m (m + 1) / 2 >= n, by an integer square root. For two eggs only."""
    drops = (isqrt(8 * floors + 1) - 1) // 2
    triangle = drops * (drops + 1) // 2
    note("triangle", drops, triangle)
    return drops if triangle >= floors else drops + 1
