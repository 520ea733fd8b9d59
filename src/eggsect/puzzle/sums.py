"""F(k, m), exactly.

Pascal's rule pairs the terms, which halves the work:
F(k, m) + 1 = C(m+1, k) + C(m+1, k-2) + C(m+1, k-4) + ...
For 2k > m the other tail is shorter: F(k, m) = 2^m - 2 - F(m-k-1, m).
"""

# Up to here plain ints are about as quick as GMP, and spare its import.
PLAIN_EGGS = 256
PLAIN_BITS = 4096


def floors_covered(eggs: int, drops: int) -> int:
    """F(eggs, drops), for any counts from 0 up."""
    mirrored = 2 * eggs > drops
    if mirrored:
        if eggs >= drops:
            return (1 << drops) - 1
        eggs = drops - eggs - 1
    if eggs > PLAIN_EGGS or eggs * drops.bit_length() > PLAIN_BITS:
        from eggsect.puzzle import big

        total = big.floors_covered(eggs, drops) + 1
    else:
        odd = eggs & 1
        total = term = drops + 1 if odd else 1
        shifted = drops + 2
        for i in range(odd + 2, eggs + 1, 2):
            rest = shifted - i
            term = term * (rest * rest + rest) // (i * i - i)
            total += term
    return (1 << drops) - 1 - total if mirrored else total - 1
