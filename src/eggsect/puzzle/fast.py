"""The `fast` method: a closed form where there is one, or else a guess that is checked exactly."""

from collections.abc import Callable
from math import cbrt, comb, isqrt

from .estimates import guess_drops, guess_eggs
from .solvers import Note, ignore
from .sums import floors_covered, surely_fewest

# Up to this many bits of floors, summing in plain ints beats bounding the sum with GMP.
PLAIN_FLOOR_BITS = 400
_FLOAT_CUBE_BITS = 120


def fewest_drops(eggs: int, floors: int, note: Note | None = None) -> int:
    """D(eggs, floors), for checked counts. With a `note`, the guess is checked step by step."""
    bits = floors.bit_length()
    if eggs >= bits:
        if note:
            note("plenty", bits)
        return bits
    if eggs == 2:
        if bits <= PLAIN_FLOOR_BITS:
            root = isqrt(8 * floors)
        else:
            import gmpy2

            root = int(gmpy2.isqrt(8 * floors))
        if note:
            note("root", root)
        return (root + 1) >> 1
    if eggs == 3 and bits <= _FLOAT_CUBE_BITS:
        # F(3, m) = (m^3 + 5m) / 6. The cube root guesses, and the loops decide.
        target = 6 * floors
        drops = int(cbrt(target))
        while drops * (drops * drops + 5) >= target:
            drops -= 1
        drops += 1
        while drops * (drops * drops + 5) < target:
            drops += 1
        if note:
            note("cube", drops)
        return drops
    if eggs == 1:
        if note:
            note("one egg")
        return floors
    if 2 * eggs >= bits:
        # F(k, m) + 1 >= 2^(m-1) while m <= 2k + 1, so one drop more than bisection always does.
        enough = covers(eggs, bits, floors)
        if note:
            note("nearly plenty", bits, enough)
        return bits if enough else bits + 1

    drops = guess_drops(eggs, floors)
    if note:
        note("guess", drops)
    if bits > PLAIN_FLOOR_BITS:
        from . import big

        top = big.binomial(drops + 1, eggs)
        # The quick check multiplies plain ints, which is slow once `drops` is long.
        if not note and drops < 2**64 and surely_fewest(eggs, floors, drops, top):
            return drops
        return big.settle_drops(eggs, floors, drops, top, note or ignore)
    if not note and surely_fewest(eggs, floors, drops, comb(drops + 1, eggs)):
        return drops
    return _walk(eggs, floors, drops, note or ignore)


def _walk(eggs: int, floors: int, guess: int, note: Note) -> int:
    def is_enough(drops: int) -> bool:
        covered = floors_covered(eggs, drops)
        note("sum", drops, covered)
        return covered >= floors

    return _least_near(guess, is_enough)


def _least_near(guess: int, holds: Callable[[int], bool]) -> int:
    """The least number that `holds`, where all larger ones do, by single steps from `guess`."""
    if holds(guess):
        while holds(guess - 1):
            guess -= 1
        return guess
    while not holds(guess + 1):
        guess += 1
    return guess + 1


def fewest_eggs(floors: int, drops: int) -> int:
    """The least k with F(k, drops) >= floors, for floors < 2^drops."""
    if drops >= floors:
        return min(floors, 1)
    if drops == floors.bit_length():
        # By the symmetry of the binomials, ask instead how many floors can be spared.
        return drops - fewest_eggs((1 << drops) - 1 - floors, drops)
    return _least_near(guess_eggs(floors, drops), lambda eggs: covers(eggs, drops, floors))


def covers(eggs: int, drops: int, floors: int) -> bool:
    """Whether F(eggs, drops) >= floors."""
    if drops <= PLAIN_FLOOR_BITS or eggs >= drops or eggs <= 8:
        return floors_covered(eggs, drops) >= floors
    if 2 * eggs > drops:
        return not covers(drops - eggs - 1, drops, (1 << drops) - 1 - floors)
    from . import big

    return big.covers(eggs, drops, floors)
