"""F(k, m), exactly.

Pascal's rule pairs the terms, which halves the work:
F(k, m) + 1 = C(m+1, k) + C(m+1, k-2) + C(m+1, k-4) + ...
For 2k > m the other tail is shorter: F(k, m) = 2^m - 2 - F(m-k-1, m).
"""

from itertools import accumulate
from operator import mul

# Up to here plain ints are about as quick as GMP, and spare its import.
PLAIN_EGGS = 256
PLAIN_BITS = 4096

# k! / i! for i = k-2, k-4, ..., by k. With these the sum needs one division, not one a term.
_SCALES: dict[int, list[int]] = {}


def floors_covered(eggs: int, drops: int) -> int:
    """F(eggs, drops), for any counts from 0 up."""
    mirrored = 2 * eggs > drops
    if mirrored:
        if eggs >= drops:
            return (1 << drops) - 1
        eggs = drops - eggs - 1
    if eggs > PLAIN_EGGS or eggs * drops.bit_length() > PLAIN_BITS:
        from . import big

        total = big.floors_covered(eggs, drops) + 1
    else:
        scales = _SCALES.get(eggs)
        if scales is None:
            scales = _SCALES[eggs] = [*accumulate([i * i - i for i in range(eggs, 1, -2)], mul)]
        # Horner's rule, from the top term down. The last scale is k!.
        total = scale = 1
        rest = drops + 2 - eggs
        for scale in scales:
            total = total * (rest * rest + rest) + scale
            rest += 2
        total = (total * (drops + 1) if eggs & 1 else total) // scale
    return (1 << drops) - 1 - total if mirrored else total - 1


def surely_fewest(eggs: int, floors: int, drops: int, top: int) -> bool:
    """True only if D(eggs, floors) is `drops`. `top` is C(drops+1, eggs), and nothing is summed.

    F + 1 is at least its top term. With one drop fewer, it is at most the geometric series
    that starts with its top two terms. This misses about one case in drops / eggs.
    """
    rest = drops + 1 - eggs
    pair = rest * rest + rest
    margin = (drops + 1) * (pair - eggs * eggs + eggs)
    return top > floors and top * (rest * pair) < floors * margin
