"""F(k, m), exactly.

Pascal's rule pairs the terms, which halves the work:
F(k, m) + 1 = C(m+1, k) + C(m+1, k-2) + C(m+1, k-4) + ...
"""

# Up to here plain ints are about as quick as GMP, and spare its import.
PLAIN_EGGS = 256
PLAIN_BITS = 4096


def floors_covered(eggs: int, drops: int) -> int:
    """F(eggs, drops), for any counts from 0 up."""
    if 2 * eggs > drops:
        if eggs >= drops:
            return (1 << drops) - 1
        return (1 << drops) - 2 - floors_covered(drops - eggs - 1, drops)
    if eggs > PLAIN_EGGS or eggs * drops.bit_length() > PLAIN_BITS:
        from eggsect.puzzle import big

        return big.floors_covered(eggs, drops)
    odd = eggs & 1
    total = term = drops + 1 if odd else 1
    rest = drops + 1 - odd
    for i in range(odd + 2, eggs + 1, 2):
        term = term * (rest * (rest - 1)) // (i * i - i)
        total += term
        rest -= 2
    return total - 1
