"""Exact maths, with no I/O.

D(k, n) is the fewest drops that settle n floors with k eggs.
F(k, m) = C(m, 1) + ... + C(m, k) is the most floors that k eggs and m drops settle.
"""
